libmla_a_SOURCES += src/ir/blocks.c src/ir/blocks.h src/ir/calls.c src/ir/calls.h \
  src/ir/catalog.c src/ir/catalog.h src/ir/clang.c src/ir/clang.h src/ir/counters.c \
  src/ir/counters.h src/ir/debug.c src/ir/debug.h src/ir/entry.c src/ir/entry.h src/ir/flags.c \
  src/ir/flags.h src/ir/flow.c src/ir/flow.h src/ir/imports.c src/ir/imports.h src/ir/ir.c \
  src/ir/ir.h src/ir/library.c src/ir/library.h src/ir/marks.c src/ir/marks.h src/ir/places.c \
  src/ir/places.h src/ir/rules.c src/ir/rules.h src/ir/tidy.c src/ir/tidy.h src/ir/walk.h
libmla_a_SOURCES += src/ir/guess.c src/ir/guess.h src/ir/habits.c src/ir/habits.h
