/* The heap of an analyzed program. It is one reserved range that holds its own bookkeeping, so a
 * copy of its used part is its whole state, and a run's leaks vanish when it is cut back.
 *
 * Addresses and fresh contents are the same in every process, so even a program that orders
 * pointers, or reads what it never wrote, counts the same on any number of workers. */
#ifndef MLA_FRONT_NATIVE_HOST_HEAP_H
#define MLA_FRONT_NATIVE_HOST_HEAP_H

#include "base/arena.h"
#include "front/native/host/region.h"

typedef struct Heap Heap;

/* Returns null if the range cannot be reserved. */
Heap *heap_new(Arena *arena, size_t limit);

/* null past the limit. `alignment` is a power of two, or 0 for that of malloc. */
void *heap_allocate(Heap *heap, size_t size, size_t alignment, bool zeroed);
bool heap_contains(const Heap *heap, const void *address);
/* The room in a block, or 0 if `block` is none that is in use. */
size_t heap_room(const Heap *heap, const void *block);
/* `block` has room. */
void heap_release(Heap *heap, void *block);

Region heap_used(Heap *heap);
/* Zeroes what was used past the first `size` bytes, which the caller must then restore. */
void heap_cut_back(Heap *heap, size_t size);
void heap_empty(Heap *heap);

#endif
