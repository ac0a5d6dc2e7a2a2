libmla_a_SOURCES += \
  src/report/html/costs.c \
  src/report/html/document.c src/report/html/document.h \
  src/report/html/files.c \
  src/report/html/html.h \
  src/report/html/markup.c src/report/html/markup.h \
  src/report/html/mathml.c src/report/html/mathml.h \
  src/report/html/page.c \
  src/report/html/plot.c src/report/html/plot.h \
  src/report/html/shapes.c \
  src/report/html/study.c \
  src/report/html/style.c \
  src/report/html/tree.c
