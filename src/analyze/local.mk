libmla_a_SOURCES += src/analyze/analyze.c src/analyze/analyze.h src/analyze/compare.c \
  src/analyze/compare.h src/analyze/fingerprint.c src/analyze/fingerprint.h src/analyze/marker.c \
  src/analyze/marker.h src/analyze/numeric.c src/analyze/numeric.h src/analyze/question.c \
  src/analyze/question.h src/analyze/results.c src/analyze/results.h src/analyze/schedule.c \
  src/analyze/schedule.h src/analyze/sensitivity.c src/analyze/sensitivity.h \
  src/analyze/verdict.c src/analyze/verdict.h
