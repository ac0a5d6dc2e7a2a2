libmla_a_SOURCES += \
  src/front/subject.h \
  src/front/word.h

include src/front/jit/local.mk
include src/front/mix/local.mk
include src/front/native/local.mk
include src/front/words/local.mk
