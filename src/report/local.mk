libmla_a_SOURCES += src/report/findings.c src/report/json.c src/report/page.c src/report/page.h \
  src/report/skips.c \
  src/report/report.h src/report/stages.c src/report/table.c src/report/table.h src/report/text.c
libmla_a_SOURCES += src/report/numeric.c
