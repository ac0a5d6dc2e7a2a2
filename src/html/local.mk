libmla_a_SOURCES += src/html/costs.c src/html/document.c src/html/document.h src/html/files.c \
  src/html/html.h src/html/markup.c src/html/markup.h src/html/mathml.c src/html/mathml.h \
  src/html/page.c src/html/plot.c src/html/plot.h src/html/shapes.c src/html/study.c \
  src/html/style.c src/html/tree.c
