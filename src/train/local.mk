libmla_a_SOURCES += \
  src/train/analysis.c src/train/analysis.h \
  src/train/checkpoint.c src/train/checkpoint.h \
  src/train/chunk.c src/train/chunk.h \
  src/train/cluster.c src/train/cluster.h \
  src/train/extremes.c src/train/extremes.h \
  src/train/fingerprint.c src/train/fingerprint.h \
  src/train/ledger.c src/train/ledger.h \
  src/train/message.h \
  src/train/progress.c src/train/progress.h \
  src/train/round.c \
  src/train/scheduler.h \
  src/train/train.h \
  src/train/weighing.c src/train/weighing.h \
  src/train/workers.c src/train/workers.h

if WITH_MPI
bin_PROGRAMS += mla-mpi
mla_mpi_SOURCES = src/train/relay.c
mla_mpi_LDADD = $(MPI_LIBS)
mla_mpi_DEPENDENCIES =
endif
