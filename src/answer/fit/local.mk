libmla_a_SOURCES += \
  src/answer/fit/answer.c src/answer/fit/answer.h \
  src/answer/fit/basis.c \
  src/answer/fit/blend.c src/answer/fit/blend.h \
  src/answer/fit/candidates.c src/answer/fit/candidates.h \
  src/answer/fit/challenge.c src/answer/fit/challenge.h \
  src/answer/fit/counts.c src/answer/fit/counts.h \
  src/answer/fit/expand.c src/answer/fit/expand.h \
  src/answer/fit/exponent.c \
  src/answer/fit/fit.c src/answer/fit/fit.h \
  src/answer/fit/parts.c src/answer/fit/parts.h \
  src/answer/fit/probability.c \
  src/answer/fit/ranking.c src/answer/fit/ranking.h \
  src/answer/fit/rare.c src/answer/fit/rare.h \
  src/answer/fit/recovered.c \
  src/answer/fit/search.c src/answer/fit/search.h \
  src/answer/fit/series.c src/answer/fit/series.h \
  src/answer/fit/squares.c src/answer/fit/squares.h \
  src/answer/fit/wording.c
