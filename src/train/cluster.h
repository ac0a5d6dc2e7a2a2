/* The ranks of an MPI job. Every rank carries out the whole plan, and runs its share of each round.
 *
 * MPI itself lives in a small program, mla-mpi, that each rank starts. So mla can fork its workers
 * freely, and a run without mpirun loads nothing of MPI. */
#ifndef MLA_TRAIN_CLUSTER_H
#define MLA_TRAIN_CLUSTER_H

#include "base/diagnostics.h"

typedef struct {
  size_t rank, size;
  FILE *to_relay, *from_relay;
  GPid relay;
} Cluster;

/* null if this process is alone, or after reporting that MPI cannot be started. */
[[nodiscard]] Cluster *cluster_join(Arena *arena, Diagnostics *diagnostics);

/* Waits for every rank to call it, and replaces the bytes with those of all, in the order of rank.
 * Returns false if the job has broken down. */
bool cluster_gather(const Cluster *cluster, GByteArray *bytes);

#endif
