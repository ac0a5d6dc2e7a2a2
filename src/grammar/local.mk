libmla_a_SOURCES += \
  src/grammar/cost.c src/grammar/cost.h \
  src/grammar/deduce.c src/grammar/deduce.h \
  src/grammar/depth.c src/grammar/depth.h \
  src/grammar/grammar.c src/grammar/grammar.h \
  src/grammar/kirchhoff.c src/grammar/kirchhoff.h \
  src/grammar/phrase.c src/grammar/phrase.h \
  src/grammar/precedence.c src/grammar/precedence.h \
  src/grammar/print.c src/grammar/print.h \
  src/grammar/reduce.c src/grammar/reduce.h \
  src/grammar/selector.c src/grammar/selector.h \
  src/grammar/tokens.c src/grammar/tokens.h
