libmla_a_SOURCES += src/words/counter.h src/words/encoding.h src/words/subject.c \
  src/words/subject.h \
  src/words/table.c src/words/table.h
libmla_a_SOURCES += src/words/counter.c src/words/dotted.c src/words/dotted.h src/words/earley.c \
  src/words/earley.h src/words/forest.c src/words/forest.h
libmla_a_SOURCES += src/words/alphabet.c src/words/alphabet.h src/words/blocks.c \
  src/words/blocks.h src/words/corpus.c src/words/corpus.h
libmla_a_SOURCES += src/words/ambiguity.c src/words/ambiguity.h src/words/direct.c \
  src/words/direct.h src/words/finite.c src/words/finite.h src/words/lr.c src/words/lr.h \
  src/words/regular.c src/words/regular.h
libmla_a_SOURCES += src/words/depths.c src/words/depths.h
