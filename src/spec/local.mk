libmla_a_SOURCES += \
  src/spec/analysis.c src/spec/analysis.h \
  src/spec/draft.c src/spec/draft.h \
  src/spec/encoding.c \
  src/spec/entropy.c src/spec/entropy.h \
  src/spec/expect.c src/spec/expect.h \
  src/spec/ir_program.c \
  src/spec/mix_program.c \
  src/spec/parts.c src/spec/parts.h \
  src/spec/plan.c src/spec/plan.h \
  src/spec/program.c src/spec/program.h \
  src/spec/rules.c src/spec/rules.h \
  src/spec/scope.c src/spec/scope.h \
  src/spec/shape.c src/spec/shape.h \
  src/spec/sizes.c src/spec/sizes.h \
  src/spec/suggest_ir.c \
  src/spec/suggest_mix.c
