libmla_a_SOURCES += \
  src/answer/algebra/assume.c src/answer/algebra/assume.h \
  src/answer/algebra/compact.c src/answer/algebra/compact.h \
  src/answer/algebra/condition.c src/answer/algebra/condition.h \
  src/answer/algebra/derivation.c src/answer/algebra/derivation.h \
  src/answer/algebra/field.c src/answer/algebra/field.h \
  src/answer/algebra/floor.c src/answer/algebra/floor.h \
  src/answer/algebra/functions.c src/answer/algebra/functions.h \
  src/answer/algebra/naming.c src/answer/algebra/naming.h \
  src/answer/algebra/profile.c src/answer/algebra/profile.h \
  src/answer/algebra/skeleton.c src/answer/algebra/skeleton.h \
  src/answer/algebra/solve.c src/answer/algebra/solve.h \
  src/answer/algebra/system.c src/answer/algebra/system.h
