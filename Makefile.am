# One library holds everything but main(), so that tests link to the real code.
# Each folder lists its own files in its local.mk.

AM_CPPFLAGS = -include config.h -I$(srcdir)/src -I$(srcdir) -I$(builddir)/src $(DEPS_CPPFLAGS) \
  $(MPI_CPPFLAGS) \
  -DMLA_STDLIB='"$(pkgdatadir)/stdlib"' -DMLA_CLANG='"$(CLANG)"'
WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
  -Wmissing-prototypes -Wold-style-definition -Wformat=2 -Wvla -Wwrite-strings $(WERROR)
# Fused multiply-adds would make the same seed give other digits on other processors.
AM_CFLAGS = -std=c11 -ffp-contract=off $(WARNINGS)
ARFLAGS = cr
PRODUCT_LIBS = libmla.a $(DEPS_LIBS) $(LLVM_LIBS) -lm
LDADD = tests/libsupport.a $(PRODUCT_LIBS)

bin_PROGRAMS =
noinst_LIBRARIES = libmla.a
libmla_a_SOURCES =
check_PROGRAMS =
EXTRA_PROGRAMS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = bootstrap docs examples

include lang/local.mk
include src/algebra/local.mk
include src/analyze/local.mk
include src/base/local.mk
include src/cli/local.mk
include src/entropy/local.mk
include src/expr/local.mk
include src/fit/local.mk
include src/grammar/local.mk
include src/host/local.mk
include src/html/local.mk
include src/input/local.mk
include src/ir/local.mk
include src/jit/local.mk
include src/mix/local.mk
include src/model/local.mk
include src/mpi/local.mk
include src/plan/local.mk
include src/report/local.mk
include src/scheme/local.mk
include src/sample/local.mk
include src/singular/local.mk
include src/subject/local.mk
include src/train/local.mk
include src/words/local.mk
include share/local.mk
include stdlib/local.mk
include tests/local.mk
include tests/accuracy/local.mk
include tests/bench/local.mk

# For clang-tidy, which then also reports clang's view of our warnings.
.PHONY: print-compile-flags
print-compile-flags:
	$(info $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(AM_CFLAGS))
