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

include tests/algebra/local.mk
include tests/cli/local.mk
include tests/core/local.mk
include tests/encodings/local.mk
include tests/fit/local.mk
include tests/fuzz/local.mk
include tests/html/local.mk
include tests/input/local.mk
include tests/ir/local.mk
include tests/mix/local.mk
include tests/sorter/local.mk
include tests/words/local.mk
include tests/singular/local.mk
include tests/sample/local.mk
