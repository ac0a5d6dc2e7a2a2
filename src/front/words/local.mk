libmla_a_SOURCES += \
  src/front/words/alphabet.c src/front/words/alphabet.h \
  src/front/words/ambiguity.c src/front/words/ambiguity.h \
  src/front/words/blocks.c src/front/words/blocks.h \
  src/front/words/corpus.c src/front/words/corpus.h \
  src/front/words/counter.c src/front/words/counter.h \
  src/front/words/depths.c src/front/words/depths.h \
  src/front/words/direct.c src/front/words/direct.h \
  src/front/words/dotted.c src/front/words/dotted.h \
  src/front/words/earley.c src/front/words/earley.h \
  src/front/words/encoding.h \
  src/front/words/finite.c src/front/words/finite.h \
  src/front/words/forest.c src/front/words/forest.h \
  src/front/words/lr.c src/front/words/lr.h \
  src/front/words/regular.c src/front/words/regular.h \
  src/front/words/subject.c src/front/words/subject.h \
  src/front/words/table.c src/front/words/table.h
