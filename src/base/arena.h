/* Arenas own data that dies together: a syntax tree, a plan, a set of results.
 *
 * Memory is zeroed. Like all of GLib, allocation aborts instead of failing, so callers check sizes
 * that come from users against a limit first. */
#ifndef MLA_BASE_ARENA_H
#define MLA_BASE_ARENA_H

#include <glib.h>
#include <stdarg.h>
#include <stdio.h> /* before gmp.h, which then declares its stream functions */

#include <gmp.h>

typedef struct Arena Arena;

Arena *arena_new(void);
/* Releases everything, newest first. */
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

/* Has `release(object)` called when the arena is freed. Returns `object`. */
void *arena_own(Arena *arena, void *object, GDestroyNotify release);

void *arena_allocate(Arena *arena, size_t count, size_t size) G_GNUC_MALLOC;
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type)))
#define ARENA_NEW(arena, Type) ARENA_ARRAY(arena, Type, 1)

/* Appends a zeroed element to an array that only this macro has grown, and gives its address.
 * Earlier elements may move. */
#define ARENA_PUSH(arena, array, count)                                                            \
  ((array) = arena_grow(arena, array, count, sizeof *(array)), &(array)[(count)++])
void *arena_grow(Arena *arena, void *array, size_t count, size_t size);

/* Copies `text`; null stays null. */
char *arena_text(Arena *arena, const char *text);
char *arena_format(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Takes over the characters of `string` and frees the rest of it. */
char *arena_take_string(Arena *arena, GString *string);

/* `count` consecutive rationals, all zero. Element k is `result + k`. */
mpq_ptr arena_rationals(Arena *arena, size_t count);

#endif
