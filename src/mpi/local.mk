if WITH_MPI
bin_PROGRAMS += mla-mpi
mla_mpi_SOURCES = src/mpi/relay.c
mla_mpi_LDADD = $(MPI_LIBS)
mla_mpi_DEPENDENCIES =
endif
