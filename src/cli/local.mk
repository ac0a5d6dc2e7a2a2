libmla_a_SOURCES += \
  src/cli/call.c \
  src/cli/command.h \
  src/cli/mix.c \
  src/cli/new.c \
  src/cli/output.c \
  src/cli/query.c \
  src/cli/run.c \
  src/cli/sample.c \
  src/cli/signals.c \
  src/cli/spec.c

bin_PROGRAMS += mla
mla_SOURCES = src/cli/main.c src/cli/memory.c
mla_LDADD = $(PRODUCT_LIBS)
mla_DEPENDENCIES = libmla.a
