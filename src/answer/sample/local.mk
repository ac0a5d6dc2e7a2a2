libmla_a_SOURCES += \
  src/answer/sample/product.c src/answer/sample/product.h \
  src/answer/sample/layout.c src/answer/sample/layout.h \
  src/answer/sample/sample.c src/answer/sample/sample.h \
  src/answer/sample/scaled.h \
  src/answer/sample/tables.c src/answer/sample/tables.h
