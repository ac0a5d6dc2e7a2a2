libmla_a_SOURCES += \
  src/answer/recover/exact.c src/answer/recover/exact.h \
  src/answer/recover/families.c src/answer/recover/families.h \
  src/answer/recover/sparse.c src/answer/recover/sparse.h
