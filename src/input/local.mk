libmla_a_SOURCES += src/input/arithmetic.c src/input/chance.c src/input/column.c \
  src/input/data.h src/input/definition.h src/input/fraction.c src/input/fraction.h \
  src/input/input.c src/input/input.h src/input/instance.c src/input/order.c src/input/outcomes.c \
  src/input/outcomes.h src/input/random.c src/input/random.h src/input/sampler.c src/input/sort.c \
  src/input/sort.h src/input/step.c src/input/step.h
