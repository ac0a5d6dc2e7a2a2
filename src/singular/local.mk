libmla_a_SOURCES += src/singular/closed.c src/singular/closed.h src/singular/coefficients.c \
  src/singular/coefficients.h src/singular/constant.c src/singular/constant.h \
  src/singular/curve.c src/singular/curve.h src/singular/expansion.c src/singular/expansion.h \
  src/singular/number.c src/singular/number.h src/singular/point.c src/singular/point.h \
  src/singular/polynomial.c src/singular/polynomial.h src/singular/sized.c src/singular/sized.h \
  src/singular/weighted.c src/singular/weighted.h
libmla_a_SOURCES += src/singular/remainder.c src/singular/remainder.h
libmla_a_SOURCES += src/singular/algebraic.c src/singular/algebraic.h src/singular/ball.c \
  src/singular/ball.h src/singular/extension.c src/singular/extension.h src/singular/far.c \
  src/singular/far.h src/singular/fourier.c src/singular/fourier.h src/singular/matrix.c \
  src/singular/matrix.h
