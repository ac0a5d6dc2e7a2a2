/* The unit of work: consecutive runs of one batch, which merge whole or not at all. */
#ifndef MLA_TRAIN_CHUNK_H
#define MLA_TRAIN_CHUNK_H

#include "train/train.h"

typedef struct {
  size_t batch;
  uint64_t first_run, end_run;
  double share; /* a guess at its part of the round's work */
} Chunk;

/* Cuts a round into chunks, in the order of batches and runs. */
Chunk *chunks_cut(Arena *arena, const Batch *batches, size_t batch_count, size_t workers,
                  size_t *count);

typedef struct {
  Cell *cell; /* NULL after a failure */
  uint64_t keys;
  double *extremes;
  uint64_t writer_work;
  Levels levels;
} ChunkSums;

/* Sums the chunk's runs. The number of the run at hand is kept in `*current_run`, where it outlives
 * a crash. */
ChunkSums chunk_count(Arena *arena, const Batch *batches, Chunk chunk, uint64_t seed,
                      volatile uint64_t *current_run, Failure *failure);

/* Describes a sum that no longer fits, and returns false. */
bool chunk_overflowed(const Batch *batch, Failure *failure);

#endif
