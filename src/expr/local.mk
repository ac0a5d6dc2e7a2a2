libmla_a_SOURCES += \
  src/expr/asymptote.c src/expr/asymptote.h \
  src/expr/enclose.c src/expr/enclose.h \
  src/expr/evaluate.c src/expr/evaluate.h \
  src/expr/expr.c src/expr/expr.h \
  src/expr/formula.c src/expr/formula.h \
  src/expr/growth.c src/expr/growth.h \
  src/expr/lower.c src/expr/lower.h \
  src/expr/notation.c src/expr/notation.h \
  src/expr/op.c src/expr/op.h \
  src/expr/print.c src/expr/print.h \
  src/expr/prose.c src/expr/prose.h
