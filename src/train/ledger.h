/* What is known of a round: which runs are summed into its batches, and the first that failed.
 *
 * All that it learns comes as records, whether from a worker, from another rank or from a
 * checkpoint. They may come in any order. */
#ifndef MLA_TRAIN_LEDGER_H
#define MLA_TRAIN_LEDGER_H

#include "train/chunk.h"

/* These append a record. `sums` holds those of the chunk's runs. */
void record_sums(GByteArray *out, Chunk chunk, const Batch *sums);
void record_failure(GByteArray *out, const Failure *failure, size_t rank);

typedef struct Ledger Ledger;

/* Gives the batches the sums of no runs, in `arena`. The ledger itself lives in `scratch`. */
Ledger *ledger_new(Arena *scratch, Arena *arena, Batch *batches, size_t count, size_t rank);
void ledger_absorb(Ledger *ledger, const GByteArray *records);
/* Replaces `out` with records that would bring a new ledger this far, but for the failure. */
void ledger_write(const Ledger *ledger, GByteArray *out);

/* The runs that are not summed yet, in order. */
Chunk *ledger_gaps(Arena *arena, const Ledger *ledger, size_t *count);
/* The batch of the first such run; the number of batches if there is none before the failure. */
size_t ledger_first_open(const Ledger *ledger);
/* null if no run has failed. */
const Failure *ledger_failure(const Ledger *ledger);
/* A guess at how much of the round is done, from 0 to 1. */
double ledger_progress(const Ledger *ledger);

#endif
