libmla_a_SOURCES += \
  src/base/arena.c src/base/arena.h \
  src/base/diagnostics.c src/base/diagnostics.h \
  src/base/file.c src/base/file.h \
  src/base/hash.h \
  src/base/partition.h \
  src/base/source.c src/base/source.h \
  src/base/spelling.c src/base/spelling.h
