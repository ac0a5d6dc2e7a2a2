libmla_a_SOURCES += src/entropy/entropy.c src/entropy/entropy.h
