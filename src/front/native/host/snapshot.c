#include "front/native/host/snapshot.h"

#include "base/arena.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

constexpr int LAZY_PAGES = 4;     /* fewer are faster copied */
constexpr int MOST_PIECES = 1024; /* of a region, since a process can have only so many mappings */

typedef struct {
  Region region;
  char *copy;
} SavedRegion;

typedef struct {
  SavedRegion whole;
  size_t piece_size;
  bool *admitted;
} GuardedRegion;

struct Snapshot {
  Arena *arena;
  GuardedRegion *guarded;
  SavedRegion *saved; /* with room for all that may be admitted */
  size_t guarded_count, saved_count;
};

static void save(Snapshot *snapshot, Region region, char *copy) {
  memcpy(copy, region.start, region.size);
  snapshot->saved[snapshot->saved_count++] = (SavedRegion){region, copy};
}

static void save_now(Snapshot *snapshot, char *start, const char *end) {
  Region region = {start, (size_t)(end - start)};
  if (region.size)
    save(snapshot, region, ARENA_ARRAY(snapshot->arena, char, region.size));
}

/* The whole pages within a region, if they are worth guarding. */
static Region inner_pages(Region region, size_t page) {
  size_t skipped = -(uintptr_t)region.start % page;
  size_t pages = region.size > skipped ? (region.size - skipped) / page : 0;
  return pages < LAZY_PAGES ? (Region){region.start, 0}
                            : (Region){region.start + skipped, pages * page};
}

static void add_region(Snapshot *snapshot, Region region, bool lazy) {
  size_t page = (size_t)getpagesize();
  Region inner = lazy ? inner_pages(region, page) : (Region){region.start, 0};
  if (inner.size && mprotect(inner.start, inner.size, PROT_READ) != 0)
    inner.size = 0;
  save_now(snapshot, region.start, inner.start);
  save_now(snapshot, inner.start + inner.size, region.start + region.size);
  if (inner.size)
    *ARENA_PUSH(snapshot->arena, snapshot->guarded, snapshot->guarded_count) =
        (GuardedRegion){{inner, arena_own(snapshot->arena, g_malloc(inner.size), g_free)},
                        (inner.size / page / MOST_PIECES + 1) * page,
                        ARENA_ARRAY(snapshot->arena, bool, MOST_PIECES)};
}

Snapshot *snapshot_new(const Region *regions, size_t count, bool lazy) {
  Arena *arena = arena_new();
  Snapshot *snapshot = ARENA_NEW(arena, Snapshot);
  size_t room = 0, page = (size_t)getpagesize();
  for (size_t k = 0; k < count; k++)
    room += 2 + MIN(regions[k].size / page, MOST_PIECES);
  *snapshot = (Snapshot){.arena = arena, .saved = ARENA_ARRAY(arena, SavedRegion, room)};
  for (size_t k = 0; k < count; k++)
    add_region(snapshot, regions[k], lazy);
  return snapshot;
}

void snapshot_free(Snapshot *snapshot) {
  for (size_t k = 0; k < snapshot->guarded_count; k++) {
    Region region = snapshot->guarded[k].whole.region;
    mprotect(region.start, region.size, PROT_READ | PROT_WRITE);
  }
  arena_free(snapshot->arena);
}

void snapshot_restore(const Snapshot *snapshot) {
  for (size_t k = 0; k < snapshot->saved_count; k++) {
    const SavedRegion *piece = &snapshot->saved[k];
    memcpy(piece->region.start, piece->copy, piece->region.size);
  }
}

static bool admit_piece(Snapshot *snapshot, const GuardedRegion *guarded, size_t index) {
  size_t offset = index * guarded->piece_size;
  Region whole = guarded->whole.region;
  Region piece = {whole.start + offset, MIN(guarded->piece_size, whole.size - offset)};
  if (guarded->admitted[index] || mprotect(piece.start, piece.size, PROT_READ | PROT_WRITE) != 0)
    return false;
  guarded->admitted[index] = true;
  save(snapshot, piece, guarded->whole.copy + offset);
  return true;
}

bool snapshot_admit(Snapshot *snapshot, const void *start, size_t size) {
  bool admitted = false;
  for (size_t k = 0; k < snapshot->guarded_count; k++) {
    const GuardedRegion *guarded = &snapshot->guarded[k];
    uintptr_t base = (uintptr_t)guarded->whole.region.start;
    uintptr_t first = MAX((uintptr_t)start, base);
    uintptr_t end = MIN((uintptr_t)start + size, base + guarded->whole.region.size);
    for (size_t index = (first - base) / guarded->piece_size;
         first < end && base + index * guarded->piece_size < end; index++)
      admitted |= admit_piece(snapshot, guarded, index);
  }
  return admitted;
}
