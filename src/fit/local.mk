libmla_a_SOURCES += src/fit/answer.c src/fit/answer.h src/fit/basis.c src/fit/blend.c \
  src/fit/blend.h src/fit/candidates.c src/fit/candidates.h src/fit/challenge.c \
  src/fit/challenge.h src/fit/counts.c src/fit/counts.h src/fit/exact.c src/fit/exact.h \
  src/fit/expand.c src/fit/expand.h src/fit/exponent.c src/fit/families.c src/fit/families.h \
  src/fit/fit.c src/fit/fit.h src/fit/parts.c src/fit/parts.h src/fit/probability.c \
  src/fit/ranking.c src/fit/ranking.h src/fit/rare.c src/fit/rare.h src/fit/recovered.c \
  src/fit/search.c src/fit/search.h src/fit/series.c src/fit/series.h src/fit/sparse.c \
  src/fit/sparse.h src/fit/squares.c src/fit/squares.h src/fit/wording.c
