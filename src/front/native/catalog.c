#include "front/native/catalog.h"

#include "base/spelling.h"
#include "front/native/walk.h"
#include "grammar/selector.h"

#include <string.h>

constexpr int LISTED_FUNCTIONS = 20;

Catalog catalog_new(Arena *arena, LLVMModuleRef module) {
  Catalog catalog = {.arena = arena};
  GHashTable *own_files = index_new(arena);
  FOR_EACH_FUNCTION (function, module) {
    if (LLVMGetIntrinsicID(function))
      continue;
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(function, &length);
    if (index_get(own_files, file) == NO_INDEX)
      index_set(own_files, file, !length || !path_is_of_system(source_path_of(arena, function)));
    const char *name = function_name(arena, function);
    bool is_generated = g_str_has_prefix(name, "__") || g_str_has_prefix(name, "_GLOBAL_");
    *ARENA_PUSH(arena, catalog.entries, catalog.count) =
        (CatalogEntry){function, name,
                       !LLVMIsDeclaration(function) && !is_generated && index_get(own_files, file)};
  }
  return catalog;
}

/* Higher is better, and 0 is no match. */
static int match(const CatalogEntry *entry, const char *name) {
  if (g_str_equal(name, symbol_of(entry->function)) || g_str_equal(name, entry->name))
    return 2 + entry->is_own;
  return entry->is_own && selector_names_function(name, entry->name);
}

bool catalog_has(const Catalog *catalog, const char *name) {
  for (size_t k = 0; k < catalog->count; k++)
    if (match(&catalog->entries[k], name))
      return true;
  return false;
}

const char *catalog_describe(const Catalog *catalog, LLVMValueRef function) {
  Signature signature = function_signature(catalog->arena, function);
  GString *out = g_string_new(function_name(catalog->arena, function));
  g_string_append_c(out, '(');
  for (size_t k = 0; k < signature.count; k++) {
    Parameter parameter = signature.parameters[k];
    const char *type = parameter.kind == PARAMETER_FUNCTION  ? "a function"
                       : parameter.kind == PARAMETER_POINTER ? "void *"
                       : parameter.kind == PARAMETER_UNFIT   ? "another type"
                                                             : element_name(parameter.element);
    g_string_append_printf(out, "%s%s%s", k ? ", " : "", type,
                           parameter.kind != PARAMETER_ARRAY        ? ""
                           : parameter.element.kind == ELEMENT_TEXT ? "*"
                                                                    : " *");
  }
  g_string_append_c(out, ')');
  return arena_take_string(catalog->arena, out);
}

static void note_list(const Catalog *catalog, const char *title, const GPtrArray *functions,
                      Diagnostics *diagnostics) {
  g_autoptr(GString) list = g_string_new(functions->len ? "" : "none");
  for (guint k = 0; k < MIN(functions->len, LISTED_FUNCTIONS); k++)
    g_string_append_printf(list, "%s%s", k ? ", " : "",
                           catalog_describe(catalog, functions->pdata[k]));
  if (functions->len > LISTED_FUNCTIONS)
    g_string_append_printf(list, ", and %u more", functions->len - LISTED_FUNCTIONS);
  diagnose_note(diagnostics, NO_SPAN, "%s: %s", title, list->str);
}

void catalog_note_functions(const Catalog *catalog, Diagnostics *diagnostics) {
  g_autoptr(GPtrArray) own = g_ptr_array_new();
  for (size_t k = 0; k < catalog->count; k++)
    if (catalog->entries[k].is_own)
      g_ptr_array_add(own, catalog->entries[k].function);
  note_list(catalog, "the program's functions are", own, diagnostics);
}

static void report_missing(const Catalog *catalog, const char *name, Span mention,
                           Diagnostics *diagnostics) {
  Spelling spelling = spelling_start(name);
  for (size_t k = 0; k < catalog->count; k++)
    if (catalog->entries[k].is_own)
      spelling_offer(&spelling, catalog->entries[k].name);
  diagnose_error(diagnostics, mention, "the program has no function '%s'%s", name, spelling.hint);
  catalog_note_functions(catalog, diagnostics);
}

LLVMValueRef catalog_find(const Catalog *catalog, const char *name, size_t arity, Span mention,
                          Diagnostics *diagnostics) {
  g_autoptr(GPtrArray) found = g_ptr_array_new();
  int best = 1;
  for (size_t k = 0; k < catalog->count; k++) {
    LLVMValueRef function = catalog->entries[k].function;
    int score = 2 * match(&catalog->entries[k], name);
    score += score && function_signature(catalog->arena, function).count == arity;
    if (score > best)
      g_ptr_array_set_size(found, 0);
    best = MAX(best, score);
    if (score == best)
      g_ptr_array_add(found, function);
  }
  if (found->len == 0) {
    report_missing(catalog, name, mention, diagnostics);
  } else if (found->len > 1) {
    diagnose_error(diagnostics, mention,
                   "the program has several functions '%s'; add one with a name of its own that "
                   "calls the one you mean",
                   name);
    note_list(catalog, "they are", found, diagnostics);
  }
  return found->len == 1 ? found->pdata[0] : nullptr;
}
