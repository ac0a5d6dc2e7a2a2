check_PROGRAMS += tests/mix/counting tests/mix/mistakes tests/mix/random tests/mix/sorting \
  tests/mix/tables tests/mix/floating tests/mix/whole
MIX_HARNESS = tests/mix/harness.c tests/mix/harness.h
MIX_TWINS = $(MIX_HARNESS) tests/mix/twins.c tests/mix/twins.h
tests_mix_counting_SOURCES = tests/mix/counting.c $(MIX_TWINS)
tests_mix_mistakes_SOURCES = tests/mix/mistakes.c $(MIX_HARNESS)
tests_mix_random_SOURCES = tests/mix/random.c $(MIX_TWINS)
tests_mix_sorting_SOURCES = tests/mix/sorting.c $(MIX_HARNESS)
tests_mix_tables_SOURCES = tests/mix/tables.c $(MIX_TWINS)
tests_mix_whole_SOURCES = tests/mix/whole.c $(MIX_TWINS)
EXTRA_DIST += tests/mix/cases tests/mix/forms tests/mix/programs
