/* Worker processes. Each takes the next chunk from a shared counter, and sends records up a pipe.
 */
#ifndef MLA_TRAIN_WORKERS_H
#define MLA_TRAIN_WORKERS_H

#include "train/chunk.h"

typedef struct Workers Workers;

/* Freeing the arena ends them, whatever they are doing. */
Workers *workers_start(Arena *arena, const Batch *batches, const Chunk *chunks, size_t count,
                       const TrainOptions *options);

/* Waits a moment, and appends the records that have come. Returns false once no more can come. */
bool workers_collect(Workers *workers, GByteArray *records);
/* No chunk after this failure will be started. */
void workers_stop_at(Workers *workers, const Failure *failure);

#endif
