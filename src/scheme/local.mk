libmla_a_SOURCES += src/scheme/extrapolate.c src/scheme/extrapolate.h src/scheme/outline.c \
  src/scheme/outline.h src/scheme/scheme.c src/scheme/scheme.h src/scheme/unroll.c \
  src/scheme/unroll.h
