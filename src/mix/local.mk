libmla_a_SOURCES += src/mix/flow.c src/mix/interpret.c src/mix/layout.c src/mix/lines.c \
  src/mix/machine.c src/mix/mix.c src/mix/operand.c src/mix/operation.c src/mix/parse.c \
  src/mix/placement.c src/mix/rules.c src/mix/symbols.c src/mix/flow.h src/mix/interpret.h \
  src/mix/layout.h src/mix/lines.h src/mix/machine.h src/mix/mix.h src/mix/operation.h \
  src/mix/parser.h src/mix/placement.h src/mix/program.h src/mix/semantics.h src/mix/word.h
