check_PROGRAMS += tests/accuracy/accuracy tests/accuracy/generated tests/accuracy/truths
GENERATOR_FILES = tests/accuracy/generator.c tests/accuracy/generator.h \
  tests/accuracy/parts.c tests/accuracy/parts.h
tests_accuracy_generated_SOURCES = tests/accuracy/generated.c $(GENERATOR_FILES)
tests_accuracy_truths_SOURCES = tests/accuracy/truths.c $(GENERATOR_FILES)
EXTRA_DIST += tests/accuracy/cases.tsv tests/accuracy/growth tests/accuracy/programs

# `make accuracy` scores PROGRAMS generated programs, from the seed FIRST on. KEEP names a folder
# for them, whose models are not trained again. Then it runs the known cases, or those in CASES,
# with SEEDS seeds each. A count of 0 skips that half.
# Automake has a PROGRAMS of its own, so ours counts only on the command line.
GENERATED = $(if $(filter command,$(origin PROGRAMS)),$(PROGRAMS),100)
FIRST = 1
SEEDS = 3
.PHONY: accuracy
accuracy:
	$(MAKE) $(AM_MAKEFLAGS) PROGRAMS='$(bin_PROGRAMS)' all
	$(MAKE) $(AM_MAKEFLAGS) tests/accuracy/accuracy$(EXEEXT) tests/accuracy/generated$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) status=0; \
	test $(GENERATED) = 0 || tests/accuracy/generated $(GENERATED) $(FIRST) $(KEEP) || status=1; \
	test $(SEEDS) = 0 || tests/accuracy/accuracy $(SEEDS) $(CASES) || status=1; \
	exit $$status
