libmla_a_SOURCES += src/host/chance.c src/host/demangle.c src/host/demangle.h src/host/element.c \
  src/host/element.h \
  src/host/emit.c src/host/guard.c src/host/heap.c src/host/heap.h src/host/hooks.h \
  src/host/host.c src/host/host.h src/host/memory.c src/host/process.c src/host/region.h \
  src/host/running.h src/host/snapshot.c src/host/snapshot.h src/host/strings.c
