check_PROGRAMS += tests/accuracy/accuracy
EXTRA_DIST += tests/accuracy/cases.tsv tests/accuracy/growth tests/accuracy/programs

# `make accuracy SEEDS=5 CASES="euclid sieve"` runs fewer. Without SEEDS, as a test, it runs a part.
SEEDS = 30
.PHONY: accuracy
accuracy: all
	$(MAKE) $(AM_MAKEFLAGS) tests/accuracy/accuracy$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) tests/accuracy/accuracy $(SEEDS) $(CASES)
