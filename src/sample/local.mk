libmla_a_SOURCES += src/sample/product.c src/sample/product.h src/sample/recipe.c \
  src/sample/recipe.h src/sample/sample.c src/sample/sample.h src/sample/scaled.h \
  src/sample/tables.c src/sample/tables.h
