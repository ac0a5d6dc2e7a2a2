#include "base/arena.h"

#include <string.h>

typedef struct {
  void *object;
  GDestroyNotify release;
} Owned;

struct Arena {
  GArray *owned;
};

typedef struct {
  size_t count;
  __mpq_struct values[];
} Rationals;

Arena *arena_new(void) {
  Arena *arena = g_new(Arena, 1);
  arena->owned = g_array_new(FALSE, FALSE, sizeof(Owned));
  return arena;
}

void arena_free(Arena *arena) {
  for (guint k = arena->owned->len; k-- > 0;) {
    Owned owned = g_array_index(arena->owned, Owned, k);
    owned.release(owned.object);
  }
  g_array_unref(arena->owned);
  g_free(arena);
}

void *arena_own(Arena *arena, void *object, GDestroyNotify release) {
  Owned owned = {object, release};
  if (object)
    g_array_append_val(arena->owned, owned);
  return object;
}

void *arena_allocate(Arena *arena, size_t count, size_t size) {
  return arena_own(arena, g_malloc0_n(MAX(count, 1), size), g_free);
}

void *arena_grow(Arena *arena, void *array, size_t count, size_t size) {
  /* The capacity is the next power of two, so it need not be stored. */
  if (count & (count - 1))
    return array;
  void *grown = arena_allocate(arena, 2 * count, size);
  return count ? memcpy(grown, array, count * size) : grown;
}

char *arena_text(Arena *arena, const char *text) {
  return arena_own(arena, g_strdup(text), g_free);
}

char *arena_format(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return arena_own(arena, text, g_free);
}

char *arena_take_string(Arena *arena, GString *string) {
  return arena_own(arena, g_string_free(string, FALSE), g_free);
}

static void release_rationals(void *object) {
  Rationals *rationals = object;
  for (size_t k = 0; k < rationals->count; k++)
    mpq_clear(rationals->values + k);
  g_free(rationals);
}

mpq_ptr arena_rationals(Arena *arena, size_t count) {
  Rationals *rationals = g_malloc(sizeof *rationals + count * sizeof(mpq_t));
  rationals->count = count;
  for (size_t k = 0; k < count; k++)
    mpq_init(rationals->values + k);
  arena_own(arena, rationals, release_rationals);
  return rationals->values;
}
