libmla_a_SOURCES += \
  src/input/definition.h \
  src/input/entropy.c src/input/entropy.h \
  src/input/input.c src/input/input.h \
  src/input/instance.c \
  src/input/keys.h \
  src/input/random.c src/input/random.h \
  src/input/sort.c src/input/sort.h \
  src/input/specimen.c

include src/input/data/local.mk
include src/input/generate/local.mk
