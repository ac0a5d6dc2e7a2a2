libmla_a_SOURCES += src/input/arithmetic.c src/input/cells.c src/input/cells.h src/input/chance.c \
  src/input/column.c src/input/data.h src/input/date.c src/input/date.h src/input/definition.h \
  src/input/files.c src/input/fraction.c src/input/fraction.h src/input/input.c src/input/input.h \
  src/input/instance.c src/input/interpret.c src/input/layout.c src/input/layout.h \
  src/input/numeral.c src/input/numeral.h src/input/order.c src/input/outcomes.c \
  src/input/outcomes.h src/input/random.c src/input/random.h src/input/rows.c src/input/sampler.c \
  src/input/sheet.c src/input/sheet.h src/input/sort.c src/input/sort.h src/input/step.c \
  src/input/step.h src/input/words.c src/input/words.h
libmla_a_SOURCES += src/input/specimen.c
