/* Training so far, in a file beside the model that is to be saved.
 *
 * A round's plan depends only on the rounds before it. So the same command makes the same rounds
 * again, and the file need only hold each one's ledger. */
#ifndef MLA_TRAIN_CHECKPOINT_H
#define MLA_TRAIN_CHECKPOINT_H

#include "base/diagnostics.h"

typedef struct Checkpoint Checkpoint;

/* Gives a digest of all that the counts depend on. It is called only if there is need. */
typedef const char *Fingerprint(void *context);

/* Takes up what an earlier run left, unless its fingerprint differs. Returns null after reporting
 * that another file is in the way. */
[[nodiscard]] Checkpoint *checkpoint_open(Arena *arena, const char *model_path,
                                          Fingerprint *fingerprint, void *context,
                                          Diagnostics *diagnostics);

/* Moves on to the next round, and gives its records: those that were saved, until the caller
 * replaces them. */
GByteArray *checkpoint_next_round(Checkpoint *checkpoint);
const char *checkpoint_path(const Checkpoint *checkpoint);
/* Every few seconds, and so never for short work. */
bool checkpoint_is_due(const Checkpoint *checkpoint);
void checkpoint_write(Checkpoint *checkpoint);

/* Removes the file if the model is saved, and else brings it up to date if there is one. */
void checkpoint_close(Checkpoint *checkpoint, bool model_is_saved);

#endif
