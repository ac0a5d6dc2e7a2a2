libmla_a_SOURCES += src/plan/analysis.c src/plan/analysis.h src/plan/draft.c src/plan/draft.h \
  src/plan/encoding.c src/plan/entropy.c src/plan/entropy.h src/plan/expect.c src/plan/expect.h \
  src/plan/ir_program.c src/plan/mix_program.c src/plan/parts.c src/plan/parts.h src/plan/plan.c \
  src/plan/plan.h src/plan/program.c src/plan/program.h src/plan/rules.c src/plan/rules.h \
  src/plan/scope.c src/plan/scope.h src/plan/shape.c src/plan/shape.h src/plan/sizes.c \
  src/plan/sizes.h src/plan/suggest_ir.c src/plan/suggest_mix.c
