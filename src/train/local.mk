libmla_a_SOURCES += src/train/chunk.c src/train/chunk.h src/train/extremes.c src/train/extremes.h \
  src/train/progress.c src/train/progress.h src/train/train.h src/train/workers.c
libmla_a_SOURCES += src/train/weighing.c src/train/weighing.h
