libmla_a_SOURCES += \
  src/front/native/blocks.c src/front/native/blocks.h \
  src/front/native/calls.c src/front/native/calls.h \
  src/front/native/catalog.c src/front/native/catalog.h \
  src/front/native/clang.c src/front/native/clang.h \
  src/front/native/counters.c src/front/native/counters.h \
  src/front/native/debug.c src/front/native/debug.h \
  src/front/native/entry.c src/front/native/entry.h \
  src/front/native/flags.c src/front/native/flags.h \
  src/front/native/flow.c src/front/native/flow.h \
  src/front/native/guess.c src/front/native/guess.h \
  src/front/native/hints.c src/front/native/hints.h \
  src/front/native/imports.c src/front/native/imports.h \
  src/front/native/ir.c src/front/native/ir.h \
  src/front/native/library.c src/front/native/library.h \
  src/front/native/marks.c src/front/native/marks.h \
  src/front/native/places.c src/front/native/places.h \
  src/front/native/ranges.c src/front/native/ranges.h \
  src/front/native/rules.c src/front/native/rules.h \
  src/front/native/syntax_tree.c src/front/native/syntax_tree.h \
  src/front/native/tidy.c src/front/native/tidy.h \
  src/front/native/walk.h

include src/front/native/host/local.mk
