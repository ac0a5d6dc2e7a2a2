check_PROGRAMS += tests/front/words/large tests/front/words/parsers
check_PROGRAMS += tests/front/native/comparisons tests/front/native/counts \
  tests/front/native/lines tests/front/native/faults
check_PROGRAMS += tests/front/mix/counting tests/front/mix/mistakes tests/front/mix/random \
  tests/front/mix/sorting tests/front/mix/tables tests/front/mix/floating tests/front/mix/whole
MIX_HARNESS = tests/front/mix/harness.c tests/front/mix/harness.h
MIX_TWINS = $(MIX_HARNESS) tests/front/mix/twins.c tests/front/mix/twins.h
tests_front_mix_counting_SOURCES = tests/front/mix/counting.c $(MIX_TWINS)
tests_front_mix_mistakes_SOURCES = tests/front/mix/mistakes.c $(MIX_HARNESS)
tests_front_mix_random_SOURCES = tests/front/mix/random.c $(MIX_TWINS)
tests_front_mix_sorting_SOURCES = tests/front/mix/sorting.c $(MIX_HARNESS)
tests_front_mix_tables_SOURCES = tests/front/mix/tables.c $(MIX_TWINS)
tests_front_mix_whole_SOURCES = tests/front/mix/whole.c $(MIX_TWINS)
tests_front_words_parsers_SOURCES = tests/front/words/parsers.c tests/front/words/derived.c \
  tests/front/words/derived.h
EXTRA_DIST += tests/front/native/cases
EXTRA_DIST += tests/front/mix/cases
EXTRA_DIST += tests/front/mix/forms
EXTRA_DIST += tests/front/mix/programs
