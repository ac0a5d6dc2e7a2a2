check_PROGRAMS += tests/mix/sorting
MIX_HARNESS = tests/mix/harness.c tests/mix/harness.h
tests_mix_sorting_SOURCES = tests/mix/sorting.c $(MIX_HARNESS)
EXTRA_DIST += tests/mix/cases tests/mix/forms tests/mix/programs
