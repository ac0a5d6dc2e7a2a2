libmla_a_SOURCES += \
  src/answer/fit/basis.c \
  src/answer/fit/counts.c src/answer/fit/counts.h \
  src/answer/fit/design.c src/answer/fit/design.h \
  src/answer/fit/evidence.c src/answer/fit/evidence.h \
  src/answer/fit/expand.c src/answer/fit/expand.h \
  src/answer/fit/fit.c src/answer/fit/fit.h \
  src/answer/fit/kernel.c src/answer/fit/kernel.h \
  src/answer/fit/parts.c src/answer/fit/parts.h \
  src/answer/fit/portable.h \
  src/answer/fit/posterior.c src/answer/fit/posterior.h \
  src/answer/fit/probability.c \
  src/answer/fit/rare.c src/answer/fit/rare.h \
  src/answer/fit/search.c src/answer/fit/search.h \
  src/answer/fit/series.c src/answer/fit/series.h \
  src/answer/fit/single.c src/answer/fit/single.h \
  src/answer/fit/steep.c src/answer/fit/steep.h \
  src/answer/fit/wording.c src/answer/fit/wording.h
