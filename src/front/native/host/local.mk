libmla_a_SOURCES += \
  src/front/native/host/chance.c \
  src/front/native/host/demangle.c src/front/native/host/demangle.h \
  src/front/native/host/element.c src/front/native/host/element.h \
  src/front/native/host/emit.c \
  src/front/native/host/guard.c \
  src/front/native/host/heap.c src/front/native/host/heap.h \
  src/front/native/host/hooks.h \
  src/front/native/host/host.c src/front/native/host/host.h \
  src/front/native/host/memory.c \
  src/front/native/host/process.c \
  src/front/native/host/region.h \
  src/front/native/host/running.h \
  src/front/native/host/snapshot.c src/front/native/host/snapshot.h \
  src/front/native/host/strings.c
