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

include tests/expr/local.mk
include tests/grammar/local.mk
include tests/model/local.mk
include tests/input/local.mk
include tests/front/local.mk
include tests/spec/local.mk
include tests/train/local.mk
include tests/answer/local.mk
include tests/report/local.mk
include tests/cli/local.mk
include tests/stdlib/local.mk
include tests/fuzz/local.mk
