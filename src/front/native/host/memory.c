/* malloc and its kin, on the program's heap. */
#include "front/native/host/hooks.h"
#include "front/native/host/running.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

void *memory_take(size_t size, size_t alignment, bool zeroed) {
  void *block = heap_allocate(host_running->heap, size, alignment, zeroed);
  if (!block)
    guard_stop("the program passed its limit of %zu MB when it asked for %zu more bytes; if it "
               "needs them, raise 'memory' in the program",
               host_running->program.memory_limit >> 20, size);
  return block;
}

char *memory_copy_text(const char *text, size_t length) {
  char *copy = memory_take(length + 1, 0, false);
  copy[length] = '\0';
  return memcpy(copy, text, length);
}

static void *allocate_aligned(size_t alignment, size_t size) {
  meter_add(METER_ALLOCATED, size);
  return alignment & (alignment - 1) ? nullptr : memory_take(size, alignment, false);
}

static void *allocate(size_t size) { return allocate_aligned(0, size); }

static void *new_aligned(size_t size, size_t alignment) {
  return allocate_aligned(alignment, size);
}

static int allocate_into(void **block, size_t alignment, size_t size) {
  *block = allocate_aligned(alignment, size);
  return *block ? 0 : EINVAL;
}

static size_t product(size_t count, size_t size) {
  size_t bytes = 0;
  return g_size_checked_mul(&bytes, count, size) ? bytes : SIZE_MAX;
}

static void *allocate_zeroed(size_t count, size_t size) {
  size_t bytes = product(count, size);
  meter_add(METER_ALLOCATED, bytes);
  meter_add(METER_COPIED, bytes);
  return memory_take(bytes, 0, true);
}

static size_t room_of(const void *block) {
  size_t room = heap_room(host_running->heap, block);
  if (!room)
    guard_stop("the program freed a block twice, or one that malloc did not give, or wrote past "
               "the end of the block before it");
  return room;
}

/* What the C library allocated for the program, as asprintf does, goes back to it. */
static void release(void *block) {
  if (host_running && heap_contains(host_running->heap, block) && room_of(block))
    heap_release(host_running->heap, block);
  else
    free(block);
}

static void *reallocate(void *block, size_t size) {
  meter_add(METER_ALLOCATED, size);
  if (block && !heap_contains(host_running->heap, block))
    return realloc(block, size);
  size_t room = block ? room_of(block) : 0;
  if (block && size <= room)
    return block;
  void *moved = memory_take(size, 0, false);
  meter_add(METER_COPIED, room);
  if (block) {
    memcpy(moved, block, room);
    heap_release(host_running->heap, block);
  }
  return moved;
}

static void *reallocate_array(void *block, size_t count, size_t size) {
  return reallocate(block, product(count, size));
}

static char *duplicate_at_most(const char *text, size_t most) {
  size_t length = strnlen(text, most);
  meter_add(METER_ALLOCATED, length + 1);
  meter_add(METER_COPIED, length + 1);
  return memory_copy_text(text, length);
}

static char *duplicate(const char *text) { return duplicate_at_most(text, PTRDIFF_MAX); }

/* The C library would grow the program's buffer with its own realloc. */
static ssize_t read_until(char **line, size_t *room, int delimiter, FILE *stream) {
  char *own = nullptr;
  size_t own_room = 0;
  ssize_t length = getdelim(&own, &own_room, delimiter, stream);
  if (length >= 0) {
    if (!*line || *room <= (size_t)length)
      *line = reallocate(*line, *room = (size_t)length + 1);
    memcpy(*line, own, (size_t)length + 1);
  }
  free(own);
  return length;
}

static ssize_t read_line(char **line, size_t *room, FILE *stream) {
  return read_until(line, room, '\n', stream);
}

/* The C++ library grows and frees strings that the program made, and the reverse. So these replace
 * `new` and `delete` in the whole process, and are plain malloc and free outside a run. */
static void *new_object(size_t size) {
  return host_running ? allocate(size) : g_malloc(MAX(size, 1));
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define REPLACE(Result, name, symbol, parameters, body)                                            \
  Result name parameters __asm__(symbol);                                                          \
  Result name parameters { body; }
// NOLINTEND(bugprone-macro-parentheses)
REPLACE(void *, cxx_new, "_Znwm", (size_t size), return new_object(size))
REPLACE(void *, cxx_new_array, "_Znam", (size_t size), return new_object(size))
REPLACE(void *, cxx_try_new, "_ZnwmRKSt9nothrow_t", (size_t size), return new_object(size))
REPLACE(void *, cxx_try_new_array, "_ZnamRKSt9nothrow_t", (size_t size), return new_object(size))
REPLACE(void, cxx_delete, "_ZdlPv", (void *block), release(block))
REPLACE(void, cxx_delete_array, "_ZdaPv", (void *block), release(block))
REPLACE(void, cxx_delete_sized, "_ZdlPvm", (void *block), release(block))
REPLACE(void, cxx_delete_sized_array, "_ZdaPvm", (void *block), release(block))

const Hook memory_hooks[] = {
    HOOK("malloc", allocate, HOOK_ALLOCATES),
    HOOK("calloc", allocate_zeroed, HOOK_ALLOCATES | HOOK_COPIES),
    HOOK("realloc", reallocate, HOOK_ALLOCATES | HOOK_COPIES),
    HOOK("reallocarray", reallocate_array, HOOK_ALLOCATES | HOOK_COPIES),
    HOOK("aligned_alloc", allocate_aligned, HOOK_ALLOCATES),
    HOOK("memalign", allocate_aligned, HOOK_ALLOCATES),
    HOOK("posix_memalign", allocate_into, HOOK_ALLOCATES),
    HOOK("strdup", duplicate, HOOK_ALLOCATES | HOOK_COPIES),
    HOOK("strndup", duplicate_at_most, HOOK_ALLOCATES | HOOK_COPIES),
    HOOK("getline", read_line, HOOK_ALLOCATES | HOOK_COPIES | HOOK_UNCOSTED),
    HOOK("getdelim", read_until, HOOK_ALLOCATES | HOOK_COPIES | HOOK_UNCOSTED),
    HOOK("__getdelim", read_until, HOOK_ALLOCATES | HOOK_COPIES | HOOK_UNCOSTED),
    HOOK("free", release, 0),
    HOOK("_Znwm", allocate, HOOK_ALLOCATES),
    HOOK("_Znam", allocate, HOOK_ALLOCATES),
    HOOK("_ZnwmRKSt9nothrow_t", allocate, HOOK_ALLOCATES),
    HOOK("_ZnamRKSt9nothrow_t", allocate, HOOK_ALLOCATES),
    HOOK("_ZnwmSt11align_val_t", new_aligned, HOOK_ALLOCATES),
    HOOK("_ZnamSt11align_val_t", new_aligned, HOOK_ALLOCATES),
    HOOK("_ZdlPv*", release, 0),
    HOOK("_ZdaPv*", release, 0),
    {},
};
