/* A state of a program's memory that it can be set back to.
 *
 * A lazy snapshot write-protects large regions, and copies only the pages that runs then write to.
 * A table of a million entries thus costs a run no more than the part that it uses. */
#ifndef MLA_FRONT_NATIVE_HOST_SNAPSHOT_H
#define MLA_FRONT_NATIVE_HOST_SNAPSHOT_H

#include "front/native/host/region.h"

typedef struct Snapshot Snapshot;

/* No byte is in two lazy snapshots at once. */
Snapshot *snapshot_new(const Region *regions, size_t count, bool lazy);
/* Leaves the memory as it is, and writable. */
void snapshot_free(Snapshot *snapshot);
void snapshot_restore(const Snapshot *snapshot);

/* Lets the program write to these bytes, and returns whether any was protected. A signal handler
 * may call it. */
bool snapshot_admit(Snapshot *snapshot, const void *start, size_t size);

#endif
