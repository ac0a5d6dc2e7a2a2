libmla_a_SOURCES += src/analyze/analyze.c src/analyze/analyze.h src/analyze/question.c \
  src/analyze/question.h src/analyze/results.c src/analyze/results.h src/analyze/schedule.c \
  src/analyze/schedule.h
