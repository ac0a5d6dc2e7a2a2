libmla_a_SOURCES += src/algebra/assume.c src/algebra/assume.h src/algebra/compact.c \
  src/algebra/compact.h src/algebra/condition.c src/algebra/condition.h src/algebra/derivation.c \
  src/algebra/derivation.h src/algebra/field.c src/algebra/field.h src/algebra/floor.c \
  src/algebra/floor.h src/algebra/functions.c src/algebra/functions.h src/algebra/naming.c \
  src/algebra/naming.h src/algebra/profile.c src/algebra/profile.h src/algebra/solve.c \
  src/algebra/solve.h src/algebra/system.c src/algebra/system.h
libmla_a_SOURCES += src/algebra/skeleton.c src/algebra/skeleton.h
