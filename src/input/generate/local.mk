libmla_a_SOURCES += \
  src/input/generate/arithmetic.c \
  src/input/generate/chance.c \
  src/input/generate/fraction.c src/input/generate/fraction.h \
  src/input/generate/jumps.c \
  src/input/generate/order.c \
  src/input/generate/outcomes.c src/input/generate/outcomes.h \
  src/input/generate/sampler.c \
  src/input/generate/step.c src/input/generate/step.h
