libmla_a_SOURCES += \
  src/front/jit/inlining.c src/front/jit/inlining.h \
  src/front/jit/jit.c src/front/jit/jit.h
