libmla_a_SOURCES += \
  src/answer/compare.c src/answer/compare.h \
  src/answer/marker.c src/answer/marker.h \
  src/answer/numeric.c src/answer/numeric.h \
  src/answer/question.c src/answer/question.h \
  src/answer/results.c src/answer/results.h \
  src/answer/rivals.c src/answer/rivals.h \
  src/answer/schedule.c src/answer/schedule.h \
  src/answer/sensitivity.c src/answer/sensitivity.h \
  src/answer/verdict.c src/answer/verdict.h

include src/answer/algebra/local.mk
include src/answer/depth/local.mk
include src/answer/fit/local.mk
include src/answer/recover/local.mk
include src/answer/sample/local.mk
include src/answer/series/local.mk
