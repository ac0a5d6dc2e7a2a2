# Each test program speaks TAP. Tests find the source tree and the built mla through g_test's
# variables.
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
AM_TESTS_ENVIRONMENT = export G_TEST_SRCDIR='$(abs_srcdir)' G_TEST_BUILDDIR='$(abs_builddir)';
TESTS = $(check_PROGRAMS)
AM_DEFAULT_SOURCE_EXT = .c

check_LIBRARIES = tests/libsupport.a
tests_libsupport_a_SOURCES = tests/support/messages.c tests/support/messages.h \
  tests/support/sample_grammars.c tests/support/sample_grammars.h \
  tests/support/workspace.c tests/support/workspace.h

# One runner for each stage, so that they can run side by side. Each finds its own cases.
check_PROGRAMS += tests/expr/cases tests/grammar/cases tests/model/cases tests/input/cases \
  tests/front/cases tests/spec/cases tests/train/cases tests/answer/cases tests/report/cases \
  tests/cli/cases tests/stdlib/cases
tests_expr_cases_SOURCES = tests/support/cases.c
tests_grammar_cases_SOURCES = tests/support/cases.c
tests_model_cases_SOURCES = tests/support/cases.c
tests_input_cases_SOURCES = tests/support/cases.c
tests_front_cases_SOURCES = tests/support/cases.c
tests_spec_cases_SOURCES = tests/support/cases.c
tests_train_cases_SOURCES = tests/support/cases.c
tests_answer_cases_SOURCES = tests/support/cases.c
tests_report_cases_SOURCES = tests/support/cases.c
tests_cli_cases_SOURCES = tests/support/cases.c
tests_stdlib_cases_SOURCES = tests/support/cases.c
# What CI runs again under the sanitizers, where the whole suite would take too long.
SANITIZED_TESTS = $(filter %/cases tests/model/% tests/input/% tests/grammar/%,$(check_PROGRAMS))
.PHONY: check-sanitized
check-sanitized:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(SANITIZED_TESTS)'
CASE_FOLDERS = $(sort $(shell cd $(srcdir) && find tests -name '*.expected' -printf '%h\n'))
EXTRA_DIST += tests/README.md tests/support/claims.jq $(CASE_FOLDERS)

include tests/expr/local.mk
include tests/grammar/local.mk
include tests/model/local.mk
include tests/input/local.mk
include tests/front/local.mk
include tests/spec/local.mk
include tests/answer/local.mk
include tests/report/local.mk
include tests/cli/local.mk
include tests/stdlib/local.mk
include tests/fuzz/local.mk
