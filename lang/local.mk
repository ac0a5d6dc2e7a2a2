AM_YFLAGS = -d -Wall -Werror -o y.tab.c
BUILT_SOURCES += lang/parser.h
libmla_a_SOURCES += lang/parser.y lang/reader.h lang/scanner.l lang/syntax.c lang/syntax.h

# Generated code is not held to our strictest warnings.
lang/parser.$(OBJEXT) lang/scanner.$(OBJEXT): WARNINGS = -Wall $(WERROR)
