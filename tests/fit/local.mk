check_PROGRAMS += tests/fit/exact tests/fit/formulas tests/fit/intervals tests/fit/many \
  tests/fit/rare tests/fit/slow tests/fit/trust
TRAININGS = tests/fit/trainings.c tests/fit/trainings.h
tests_fit_formulas_SOURCES = tests/fit/formulas.c $(TRAININGS)
tests_fit_intervals_SOURCES = tests/fit/intervals.c $(TRAININGS)
tests_fit_trust_SOURCES = tests/fit/trust.c $(TRAININGS)
