libmla_a_SOURCES += src/jit/jit.c src/jit/jit.h
