# What is installed beside the program.

# Make does not notice a changed flag, so what holds one of these paths depends on this file.
CLEANFILES += paths
paths: always
	@echo '$(pkgdatadir) $(docdir) $(libdir) $(includedir) $(CLANG) $(GCC_FOLDER)' >$@.new; \
	if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi
.PHONY: always
always:
src/cli/spec.$(OBJEXT) src/front/native/clang.$(OBJEXT): paths

EXTRA_DIST += share/manual share/selfsort.pc.in
CLEANFILES += mla.1 selfsort.pc
nodist_man_MANS = mla.1
mla.1: share/manual mla$(EXEEXT) paths
	$(AM_V_GEN)$(srcdir)/share/manual ./mla$(EXEEXT) '$(docdir)' '$(pkgdatadir)' >$@.new && mv $@.new $@

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = selfsort.pc
selfsort.pc: share/selfsort.pc.in paths configure.ac
	$(AM_V_GEN)sed 's|[@]libdir@|$(libdir)|; s|[@]includedir@|$(includedir)|; s|[@]VERSION@|$(VERSION)|' \
	  $(srcdir)/share/selfsort.pc.in >$@

completionsdir = $(datadir)/bash-completion/completions
dist_completions_DATA = share/completions/mla

# The manual and the examples keep their places, so that the links between them hold.
dist_doc_DATA = CHANGELOG.md COPYING README.md
LIST_MANUAL = (cd $(srcdir) && find docs examples -type f)
install-data-local:
	$(LIST_MANUAL) | while read -r file; do \
	  $(MKDIR_P) "$(DESTDIR)$(docdir)/$${file%/*}" && \
	  $(INSTALL_DATA) "$(srcdir)/$$file" "$(DESTDIR)$(docdir)/$$file" || exit; \
	done
	chmod 755 '$(DESTDIR)$(docdir)/examples/papers/reproduce'
uninstall-local:
	$(LIST_MANUAL) | while read -r file; do rm -f "$(DESTDIR)$(docdir)/$$file"; done

EXTRA_DIST += tests/installed
installcheck-local:
	CC='$(CC)' $(srcdir)/tests/installed '$(bindir)' '$(datadir)' '$(docdir)' '$(libdir)'

.PHONY: papers
papers: all
	PATH='$(abs_builddir)':$$PATH $(srcdir)/examples/papers/reproduce papers
clean-local:
	rm -rf papers
