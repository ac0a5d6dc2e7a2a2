AM_YFLAGS = -d -Wall -Werror -o y.tab.c
BUILT_SOURCES += lang/parser.h
libmla_a_SOURCES += lang/parser.y lang/reader.h lang/scanner.l lang/syntax.c lang/syntax.h

# Generated code is not held to our strictest warnings.
lang/parser.$(OBJEXT) lang/scanner.$(OBJEXT): WARNINGS = -Wall -Wno-unused-but-set-variable $(WERROR)

vimsyntaxdir = $(datadir)/vim/vimfiles/syntax
dist_vimsyntax_DATA = lang/vim/syntax/mla.vim
vimdetectdir = $(datadir)/vim/vimfiles/ftdetect
dist_vimdetect_DATA = lang/vim/ftdetect/mla.vim
vscodedir = $(pkgdatadir)/vscode
dist_vscode_DATA = lang/vscode/configuration.json lang/vscode/mla.tmLanguage.json \
  lang/vscode/package.json
