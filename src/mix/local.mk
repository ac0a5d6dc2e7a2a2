libmla_a_SOURCES += src/mix/flow.c src/mix/flow.h src/mix/interpret.c src/mix/interpret.h \
  src/mix/layout.c src/mix/layout.h src/mix/lines.c src/mix/lines.h src/mix/machine.c \
  src/mix/machine.h src/mix/mix.c src/mix/mix.h src/mix/native.c src/mix/native.h \
  src/mix/operand.c src/mix/operation.c src/mix/operation.h src/mix/parse.c src/mix/parser.h \
  src/mix/placement.c src/mix/placement.h src/mix/program.h src/mix/rules.c src/mix/semantics.h \
  src/mix/strategy.c src/mix/strategy.h src/mix/symbols.c src/mix/translate.c src/mix/translate.h \
  src/mix/word.h src/mix/alone.c src/mix/alone.h src/mix/characters.h src/mix/devices.c \
  src/mix/devices.h src/mix/floating.h src/mix/burst.c src/mix/burst.h src/mix/translator.h

# The meaning of the instructions, as bitcode that translate.c embeds.
EXTRA_DIST += src/mix/kernel.c
BUILT_SOURCES += src/mix/kernel.inc
CLEANFILES += src/mix/kernel.bc src/mix/kernel.inc
src/mix/kernel.inc: src/mix/kernel.c src/mix/floating.h src/mix/semantics.h src/mix/word.h
	$(AM_V_GEN)$(MKDIR_P) src/mix && \
	$(CLANG) -std=c11 -O2 -ffreestanding -fno-stack-protector -fno-vectorize -fno-slp-vectorize \
	  -fno-unroll-loops -I$(srcdir)/src -emit-llvm -c $(srcdir)/src/mix/kernel.c \
	  -o src/mix/kernel.bc && \
	od -An -v -tu1 src/mix/kernel.bc | sed 's/[0-9][0-9]*/&,/g' > $@.tmp && mv $@.tmp $@
