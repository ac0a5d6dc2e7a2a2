libmla_a_SOURCES += \
  src/report/csv.c src/report/csv.h \
  src/report/document.c src/report/document.h \
  src/report/json.c \
  src/report/latex.c \
  src/report/markup.c src/report/markup.h \
  src/report/render.h \
  src/report/report.c src/report/report.h \
  src/report/stages.c \
  src/report/text.c \
  src/report/wording.c src/report/wording.h

include src/report/html/local.mk
include src/report/plot/local.mk
include src/report/sections/local.mk
