check_PROGRAMS += tests/fit/formulas tests/fit/intervals
TRAININGS = tests/fit/trainings.c tests/fit/trainings.h
tests_fit_formulas_SOURCES = tests/fit/formulas.c $(TRAININGS)
tests_fit_intervals_SOURCES = tests/fit/intervals.c $(TRAININGS)
check_PROGRAMS += tests/fit/exact
check_PROGRAMS += tests/fit/trust
tests_fit_trust_SOURCES = tests/fit/trust.c $(TRAININGS)
check_PROGRAMS += tests/fit/rare tests/fit/slow
