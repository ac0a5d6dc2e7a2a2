#include "ir/guess.h"

#include "ir/walk.h"

#include <string.h>

/* The arguments of a call on keys of size n, or NULL if they cannot be guessed. */
static const char *likely_arguments(Signature signature) {
  g_autoptr(GString) shape = g_string_new(NULL);
  for (size_t k = 0; k < signature.count; k++) {
    Parameter parameter = signature.parameters[k];
    bool counts =
        parameter.element.kind == ELEMENT_SIGNED || parameter.element.kind == ELEMENT_UNSIGNED;
    g_string_append_c(shape, parameter.kind == PARAMETER_ARRAY              ? 'a'
                             : parameter.kind == PARAMETER_NUMBER && counts ? 'n'
                                                                            : '?');
  }
  bool takes_string = g_str_equal(shape->str, "a") && signature.parameters->element.size == 1;
  return g_str_equal(shape->str, "an")   ? "keys, n"
         : g_str_equal(shape->str, "na") ? "n, keys"
         : g_str_equal(shape->str, "n")  ? "n"
         : takes_string                  ? "keys"
                                         : NULL;
}

static bool is_called_by_another(LLVMValueRef function) {
  FOR_EACH_USE (use, function) {
    LLVMValueRef call = LLVMIsAInstruction(LLVMGetUser(use));
    LLVMValueRef caller = call ? LLVMGetBasicBlockParent(LLVMGetInstructionParent(call)) : function;
    if (caller != function && !g_str_has_prefix(symbol_of(caller), "main"))
      return true;
  }
  return false;
}

/* A function that changes its keys is likelier to be the point than one that only prints them. */
static bool prints(LLVMValueRef function) {
  FOR_EACH_BLOCK (block, function)
    FOR_EACH_INSTRUCTION (instruction, block)
      if (calls_symbol(instruction, "printf") || calls_symbol(instruction, "put") ||
          calls_symbol(instruction, "_ZNSolsE"))
        return true;
  return false;
}

typedef struct {
  const char *text;
  int likelihood;
} Suggestion;

static gint likelier_first(gconstpointer a, gconstpointer b) {
  return ((const Suggestion *)b)->likelihood - ((const Suggestion *)a)->likelihood;
}

const char *const *guess_run(const Catalog *catalog, bool *clear) {
  g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Suggestion));
  for (size_t k = 0; k < catalog->count; k++) {
    const CatalogEntry *entry = &catalog->entries[k];
    const char *arguments =
        entry->is_own && !g_str_equal(entry->name, "main")
            ? likely_arguments(function_signature(catalog->arena, entry->function))
            : NULL;
    const char *colon = strrchr(entry->name, ':'), *name = colon ? colon + 1 : entry->name;
    if (!arguments || g_str_has_prefix(name, "operator"))
      continue;
    Suggestion suggestion = {arena_format(catalog->arena, "%s(%s)", name, arguments),
                             8 * g_str_equal(name, "run") +
                                 4 * !is_called_by_another(entry->function) +
                                 2 * (strchr(arguments, 'k') != NULL) + !prints(entry->function)};
    g_array_append_val(found, suggestion);
  }
  g_array_sort(found, likelier_first);
  const Suggestion *sorted = (const Suggestion *)found->data;
  const char **texts = ARENA_ARRAY(catalog->arena, const char *, found->len + 1);
  for (guint k = 0; k < found->len; k++)
    texts[k] = sorted[k].text;
  *clear = found->len && sorted[0].likelihood >= 4 &&
           (found->len == 1 || sorted[0].likelihood > sorted[1].likelihood);
  return texts;
}
