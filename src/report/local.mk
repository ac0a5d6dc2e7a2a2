libmla_a_SOURCES += \
  src/report/csv.c src/report/csv.h \
  src/report/entropy.c src/report/entropy.h \
  src/report/findings.c \
  src/report/json.c \
  src/report/latex.c \
  src/report/notation.c src/report/notation.h \
  src/report/numeric.c \
  src/report/outline.c src/report/outline.h \
  src/report/page.c src/report/page.h \
  src/report/report.h \
  src/report/skips.c \
  src/report/stages.c \
  src/report/table.c src/report/table.h \
  src/report/text.c

include src/report/html/local.mk
