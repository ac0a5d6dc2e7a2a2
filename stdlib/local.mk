stdlibdir = $(pkgdatadir)/stdlib
dist_stdlib_DATA = stdlib/distributions.mla stdlib/sorting.mla stdlib/bubble.mixal \
  stdlib/heapsort.mixal stdlib/insertion.mixal stdlib/mla.h stdlib/paths.c stdlib/paths.mla \
  stdlib/rna.mla stdlib/runs.c stdlib/runs.mla stdlib/trees.c stdlib/trees.mla stdlib/tries.c \
  stdlib/tries.mla

# An mla that is not installed finds the library beside itself.
BUILT_SOURCES += modules
CLEANFILES += modules
modules:
	$(AM_V_GEN)$(LN_S) '$(abs_srcdir)/stdlib' $@
