libmla_a_SOURCES += \
  src/expr/evaluate.c \
  src/expr/expr.c src/expr/expr.h \
  src/expr/formula.c src/expr/formula.h \
  src/expr/growth.c src/expr/growth.h \
  src/expr/lower.c src/expr/lower.h \
  src/expr/print.c
