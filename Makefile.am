# One library holds everything but main(), so that tests link to the real code.
# Each folder lists its own files in its local.mk.

AM_CPPFLAGS = -include config.h -I$(srcdir)/src -I$(srcdir) --embed-dir=$(builddir)/src --embed-dir=$(srcdir)/src \
  $(DEPS_CPPFLAGS) $(MPI_CPPFLAGS) \
  -DMLA_STDLIB='"$(pkgdatadir)/stdlib"' -DMLA_CLANG='"$(CLANG)"' \
  -DMLA_GCC_FOLDER='"$(GCC_FOLDER)"'
WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
  -Wmissing-prototypes -Wold-style-definition -Wformat=2 -Wvla -Wwrite-strings $(WERROR)
# Fused multiply-adds would make the same seed give other digits on other processors.
AM_CFLAGS = -std=gnu23 -ffp-contract=off $(WARNINGS)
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
include src/base/local.mk
include src/expr/local.mk
include src/grammar/local.mk
include src/model/local.mk
include src/input/local.mk
include src/front/local.mk
include src/spec/local.mk
include src/train/local.mk
include src/answer/local.mk
include src/report/local.mk
include src/cli/local.mk
include share/local.mk
include stdlib/local.mk
include tests/local.mk
include tests/accuracy/local.mk
include tests/bench/local.mk

# For clang-tidy, which then also reports clang's view of our warnings.
.PHONY: print-compile-flags
print-compile-flags:
	$(info $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(AM_CFLAGS))
