#include "front/native/host/heap.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

constexpr int GRAIN = 16;
constexpr int EXACT_CLASSES =
    64; /* of 1 to 64 grains; larger ones grow by a quarter of an octave */
constexpr int EXACT_OCTAVES = 10;
constexpr int CLASSES = EXACT_CLASSES + 4 * 64;
constexpr int IN_USE = 0x6d6c6121;
constexpr int OVERRUN = 256; /* past the last block, a careless program may have written this far */
constexpr int RETURNED_BYTES =
    64 << 20; /* so much is faster given back than zeroed, if it was never touched */

/* Far from where systems and sanitizers put things. */
static const uintptr_t first_address = (uintptr_t)1 << 45, address_step = (uintptr_t)1 << 32;

typedef struct {
  uint32_t class, state;
} AllocationHeader;

struct Heap {
  size_t limit, used;
  void *released[CLASSES];
};

static size_t class_of(size_t bytes) {
  if (bytes <= EXACT_CLASSES * GRAIN)
    return (bytes - 1) / GRAIN;
  size_t octave = MAX(g_bit_storage(bytes - 1) - 1, EXACT_OCTAVES);
  return EXACT_CLASSES + 4 * (octave - EXACT_OCTAVES) + ((bytes - 1) >> (octave - 2) & 3);
}

static size_t class_bytes(size_t class) {
  if (class < EXACT_CLASSES)
    return (class + 1) * GRAIN;
  class -= EXACT_CLASSES;
  return (5 + class % 4) << (class / 4 + EXACT_OCTAVES - 2);
}

static size_t round_up(size_t value, size_t step) { return (value + step - 1) & ~(step - 1); }

static void unmap(void *heap) { munmap(heap, ((Heap *)heap)->limit + OVERRUN); }

Heap *heap_new(Arena *arena, size_t limit) {
  limit += sizeof(Heap);
  for (uintptr_t wish = first_address;; wish += address_step) {
    Heap *heap = mmap((void *)wish, limit + OVERRUN, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (heap == MAP_FAILED)
      return nullptr;
    heap->limit = limit;
    heap->used = sizeof(Heap);
    if ((uintptr_t)heap == wish || wish > first_address + first_address / 2)
      return arena_own(arena, heap, unmap);
    unmap(heap);
  }
}

void *heap_allocate(Heap *heap, size_t size, size_t alignment, bool zeroed) {
  if (size > heap->limit || alignment > heap->limit)
    return nullptr;
  size_t class = class_of(size + sizeof(AllocationHeader));
  char *block = heap->released[class];
  if (block && (!alignment || (uintptr_t)block % alignment == 0)) {
    memcpy(&heap->released[class], block, sizeof(void *));
    if (zeroed)
      memset(block, 0, size);
  } else {
    size_t start = round_up(heap->used + sizeof(AllocationHeader), MAX(alignment, GRAIN));
    size_t end = start - sizeof(AllocationHeader) + class_bytes(class);
    if (end > heap->limit)
      return nullptr;
    heap->used = end;
    block = (char *)heap + start;
  }
  ((AllocationHeader *)block)[-1] = (AllocationHeader){(uint32_t)class, IN_USE};
  return block;
}

bool heap_contains(const Heap *heap, const void *address) {
  return (uintptr_t)address - (uintptr_t)heap < heap->limit;
}

size_t heap_room(const Heap *heap, const void *block) {
  if (!heap_contains(heap, block) || (uintptr_t)block % GRAIN)
    return 0;
  AllocationHeader header = ((const AllocationHeader *)block)[-1];
  return header.state == IN_USE && header.class < CLASSES
             ? class_bytes(header.class) - sizeof(AllocationHeader)
             : 0;
}

void heap_release(Heap *heap, void *block) {
  AllocationHeader *header = (AllocationHeader *)block - 1;
  header->state = 0;
  memcpy(block, &heap->released[header->class], sizeof(void *));
  heap->released[header->class] = block;
}

Region heap_used(Heap *heap) { return (Region){(char *)heap, heap->used}; }

void heap_cut_back(Heap *heap, size_t size) {
  size_t end = heap->used + OVERRUN;
  if (end - size > RETURNED_BYTES) {
    size_t kept = round_up(size, (size_t)getpagesize());
    if (madvise((char *)heap + kept, end - kept, MADV_DONTNEED) == 0)
      end = kept;
  }
  memset((char *)heap + size, 0, end - size);
}

void heap_empty(Heap *heap) {
  heap_cut_back(heap, sizeof(Heap));
  *heap = (Heap){.limit = heap->limit, .used = sizeof(Heap)};
}
