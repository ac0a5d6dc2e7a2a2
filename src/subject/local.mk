libmla_a_SOURCES += src/subject/keys.h src/subject/subject.h src/subject/word.h
