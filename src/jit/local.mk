libmla_a_SOURCES += src/jit/inlining.c src/jit/inlining.h src/jit/jit.c src/jit/jit.h
