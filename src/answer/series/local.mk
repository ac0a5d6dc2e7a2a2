libmla_a_SOURCES += \
  src/answer/series/algebraic.c src/answer/series/algebraic.h \
  src/answer/series/ball.c src/answer/series/ball.h \
  src/answer/series/closed.c src/answer/series/closed.h \
  src/answer/series/coefficients.c src/answer/series/coefficients.h \
  src/answer/series/constant.c src/answer/series/constant.h \
  src/answer/series/curve.c src/answer/series/curve.h \
  src/answer/series/elimination.c src/answer/series/elimination.h \
  src/answer/series/expansion.c src/answer/series/expansion.h \
  src/answer/series/extension.c src/answer/series/extension.h \
  src/answer/series/far.c src/answer/series/far.h \
  src/answer/series/fourier.c src/answer/series/fourier.h \
  src/answer/series/moments.c src/answer/series/moments.h \
  src/answer/series/number.c src/answer/series/number.h \
  src/answer/series/point.c src/answer/series/point.h \
  src/answer/series/polynomial.c src/answer/series/polynomial.h \
  src/answer/series/recurrence.h \
  src/answer/series/remainder.c src/answer/series/remainder.h \
  src/answer/series/sized.c src/answer/series/sized.h \
  src/answer/series/quadratic.c src/answer/series/quadratic.h
