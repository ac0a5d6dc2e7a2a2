libmla_a_SOURCES += src/report/json.c src/report/report.h src/report/stages.c src/report/table.c \
  src/report/table.h src/report/text.c
