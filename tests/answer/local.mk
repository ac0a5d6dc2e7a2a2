check_PROGRAMS += tests/answer/algebra/assume tests/answer/algebra/derivation \
  tests/answer/algebra/series
check_PROGRAMS += tests/answer/ratios tests/answer/sorts
check_PROGRAMS += tests/answer/recover/exact
check_PROGRAMS += tests/answer/fit/formulas tests/answer/fit/intervals tests/answer/fit/many \
  tests/answer/fit/rare tests/answer/fit/shapes tests/answer/fit/slow tests/answer/fit/trust
check_PROGRAMS += tests/answer/sample/distribution
check_PROGRAMS += tests/answer/series/large tests/answer/series/numerics \
  tests/answer/series/random
tests_answer_algebra_derivation_SOURCES = tests/answer/algebra/derivation.c \
  tests/answer/algebra/reading.c tests/answer/algebra/reading.h
tests_answer_algebra_series_SOURCES = tests/answer/algebra/series.c \
  tests/answer/algebra/reading.c tests/answer/algebra/reading.h
TRAININGS = tests/answer/fit/trainings.c tests/answer/fit/trainings.h
tests_answer_ratios_SOURCES = tests/answer/ratios.c $(TRAININGS)
tests_answer_fit_formulas_SOURCES = tests/answer/fit/formulas.c $(TRAININGS)
tests_answer_fit_intervals_SOURCES = tests/answer/fit/intervals.c $(TRAININGS)
tests_answer_fit_trust_SOURCES = tests/answer/fit/trust.c $(TRAININGS)
EXTRA_DIST += tests/answer/sample/grammars.mla
EXTRA_DIST += tests/answer/series/grammars.mla
