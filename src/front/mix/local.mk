libmla_a_SOURCES += \
  src/front/mix/alone.c src/front/mix/alone.h \
  src/front/mix/burst.c src/front/mix/burst.h \
  src/front/mix/characters.h \
  src/front/mix/devices.c src/front/mix/devices.h \
  src/front/mix/floating.h \
  src/front/mix/flow.c src/front/mix/flow.h \
  src/front/mix/interpret.c src/front/mix/interpret.h \
  src/front/mix/layout.c src/front/mix/layout.h \
  src/front/mix/lines.c src/front/mix/lines.h \
  src/front/mix/machine.c src/front/mix/machine.h \
  src/front/mix/mix.c src/front/mix/mix.h \
  src/front/mix/native.c src/front/mix/native.h \
  src/front/mix/operand.c \
  src/front/mix/operation.c src/front/mix/operation.h \
  src/front/mix/parse.c \
  src/front/mix/parser.h \
  src/front/mix/placement.c src/front/mix/placement.h \
  src/front/mix/program.h \
  src/front/mix/rules.c \
  src/front/mix/semantics.h \
  src/front/mix/strategy.c src/front/mix/strategy.h \
  src/front/mix/symbols.c \
  src/front/mix/translate.c src/front/mix/translate.h \
  src/front/mix/translator.h \
  src/front/mix/word.h

# The meaning of the instructions, as bitcode that translate.c embeds.
EXTRA_DIST += src/front/mix/kernel.c
BUILT_SOURCES += src/front/mix/kernel.bc
CLEANFILES += src/front/mix/kernel.bc
src/front/mix/kernel.bc: src/front/mix/kernel.c src/front/mix/floating.h \
  src/front/mix/semantics.h src/front/mix/word.h
	$(AM_V_GEN)$(MKDIR_P) src/front/mix && \
	$(CLANG) -std=gnu23 -O2 -ffreestanding -fno-stack-protector -fno-vectorize -fno-slp-vectorize \
	  -fno-unroll-loops -I$(srcdir)/src -emit-llvm -c $(srcdir)/src/front/mix/kernel.c -o $@
src/front/mix/translate.$(OBJEXT): src/front/mix/kernel.bc
