/* The unit of work: consecutive runs of one batch, which merge whole or not at all. */
#ifndef MLA_TRAIN_CHUNK_H
#define MLA_TRAIN_CHUNK_H

#include "train/train.h"

typedef struct {
  size_t batch;
  uint64_t first_run, end_run;
} Chunk;

/* A guess, in no unit. */
static inline double chunk_work(const Batch *batches, Chunk chunk) {
  return (double)batches[chunk.batch].n * (double)(chunk.end_run - chunk.first_run);
}

static inline bool chunk_is_before(Chunk chunk, const Failure *failure) {
  return chunk.batch < failure->batch ||
         (chunk.batch == failure->batch && chunk.first_run < failure->first_run);
}

/* Cuts long chunks into enough for that many workers, and keeps their order. */
Chunk *chunks_cut(Arena *arena, const Batch *batches, const Chunk *wholes, size_t whole_count,
                  size_t workers, size_t *count);

/* Gives a batch the sums of no runs. */
void batch_clear(Batch *batch, Arena *arena);

/* Sums the chunk's runs in a copy of its batch. If that takes over a second, it cuts the chunk
 * short. The number of the run at hand is kept in `*current_run`, where it outlives a crash. */
[[nodiscard]] bool chunk_count(Arena *arena, Batch *batch, Chunk *chunk, uint64_t seed,
                               volatile uint64_t *current_run, Failure *failure);

/* Describes a sum that no longer fits, and returns false. */
[[nodiscard]] bool chunk_overflowed(const Batch *batch, Failure *failure);

#endif
