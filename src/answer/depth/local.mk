libmla_a_SOURCES += \
  src/answer/depth/extrapolate.c src/answer/depth/extrapolate.h \
  src/answer/depth/outline.c src/answer/depth/outline.h \
  src/answer/depth/scheme.c src/answer/depth/scheme.h \
  src/answer/depth/unroll.c src/answer/depth/unroll.h
