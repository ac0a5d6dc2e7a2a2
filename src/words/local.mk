libmla_a_SOURCES += src/words/counter.h src/words/encoding.h src/words/subject.c \
  src/words/subject.h
