stdlibdir = $(pkgdatadir)/stdlib
dist_stdlib_DATA = stdlib/distributions.mla stdlib/sorting.mla stdlib/bubble.mixal \
  stdlib/heapsort.mixal stdlib/insertion.mixal stdlib/mla.h stdlib/paths.c stdlib/paths.mla \
  stdlib/rna.mla stdlib/runs.c stdlib/runs.mla stdlib/trees.c stdlib/trees.mla stdlib/tries.c \
  stdlib/tries.mla
dist_stdlib_DATA += stdlib/self_improving.mla stdlib/self_improving.c $(SELFSORT_SOURCES)

# The sorter is also a library of its own.
SELFSORT_SOURCES = stdlib/selfsort.c stdlib/selfsort.h stdlib/selfsort_trees.c \
  stdlib/selfsort_trees.h
lib_LIBRARIES = libselfsort.a
libselfsort_a_SOURCES = $(SELFSORT_SOURCES)
include_HEADERS = stdlib/mla.h stdlib/selfsort.h

# An mla that is not installed finds the library beside itself.
BUILT_SOURCES += modules
CLEANFILES += modules
modules:
	$(AM_V_GEN)$(LN_S) '$(abs_srcdir)/stdlib' $@
