/* A module's functions by the names that a spec uses. */
#ifndef MLA_FRONT_NATIVE_CATALOG_H
#define MLA_FRONT_NATIVE_CATALOG_H

#include "front/native/debug.h"

typedef struct {
  LLVMValueRef function;
  const char *name;
  bool is_own; /* defined by the user, and not in a system header */
} CatalogEntry;

typedef struct {
  Arena *arena;
  CatalogEntry *entries;
  size_t count;
} Catalog;

constexpr size_t ANY_ARITY = SIZE_MAX;

Catalog catalog_new(Arena *arena, LLVMModuleRef module);
bool catalog_has(const Catalog *catalog, const char *name);
/* The one function of that name and, if it is overloaded, arity. null after a message that lists
 * the candidates. */
[[nodiscard]] LLVMValueRef catalog_find(const Catalog *catalog, const char *name, size_t arity,
                                        Span mention, Diagnostics *diagnostics);

/* As in "sort(long *, long)". */
const char *catalog_describe(const Catalog *catalog, LLVMValueRef function);
/* Adds a note that lists the user's functions. */
void catalog_note_functions(const Catalog *catalog, Diagnostics *diagnostics);

#endif
