/* The guesses of `mla new` for a MIXAL program. They come from its text, since it cannot be
 * assembled until its open symbols have a meaning. */
#include "front/mix/lines.h"
#include "spec/draft.h"

#include <string.h>

typedef struct {
  const char *name;
  const char *definition; /* the operation that it labels, or null */
  bool indexed, read, written, jumped_to;
  bool as_number; /* outside the address of a cell, or added to one */
  size_t weight;  /* of the signs that it holds the keys */
} Use;

typedef struct {
  Draft *draft;
  GHashTable *by_name;
  GPtrArray *uses; /* in the order of the text */
  bool divides;
} Survey;

static Use *use_of(Survey *survey, char *name) {
  Use *use = g_hash_table_lookup(survey->by_name, name);
  if (!use) {
    use = ARENA_NEW(survey->draft->arena, Use);
    use->name = name;
    g_hash_table_insert(survey->by_name, name, use);
    g_ptr_array_add(survey->uses, use);
  }
  return use;
}

static void note_line(Survey *survey, MixSourceLine line) {
  Arena *arena = survey->draft->arena;
  const char *name = mix_capitals(arena, line.operation);
  MixEffect effect = mix_operation_named(name).effect;
  if (!span_is_empty(line.label))
    use_of(survey, g_strdelimit(mix_capitals(arena, line.label), ":", '\0'))->definition = name;
  survey->divides |= g_str_equal(name, "DIV") || g_str_equal(name, "SRB");
  if (!*name || g_str_equal(name, "ALF") ||
      (effect != MIX_INVALID && !mix_operation_named(name).needs_operand))
    return;
  const char *operand = mix_capitals(arena, mix_take_token(&line.rest));
  for (const char *at = operand; *at;) {
    size_t length = strspn(at, G_CSET_A_2_Z G_CSET_DIGITS "_");
    char *symbol = arena_format(arena, "%.*s", (int)length, at);
    bool leads = at == operand, is_cell = leads && mix_names_cell(effect);
    at += MAX(length, 1);
    if (!length || g_regex_match_simple("^(\\d+|\\d[BFH])$", symbol, 0, 0))
      continue;
    Use *use = use_of(survey, symbol);
    use->jumped_to |= leads && mix_is_jump(effect);
    use->as_number |= !is_cell && !(leads && mix_is_jump(effect));
    use->indexed |= is_cell && strchr(operand, ',');
    use->read |= is_cell && effect != MIX_WRITES;
    use->written |= is_cell && effect == MIX_WRITES;
    use->weight += !is_cell ? 0 : g_str_has_prefix(name, "CMP") ? 4 : effect != MIX_WRITES;
  }
}

static bool is_defined_by(const Use *use, const char *operation) {
  return g_strcmp0(use->definition, operation) == 0;
}

static bool is_array(const Use *use) { return use->indexed && use->read; }

static bool is_constant(const Use *use) {
  return use->as_number && !use->read && !use->written && !use->jumped_to &&
         (!use->definition || is_defined_by(use, "EQU"));
}

/* A cell whose value must come from outside. */
static bool is_given(const Use *use) {
  return use->read && !use->written && !use->indexed &&
         (!use->definition || is_defined_by(use, "EQU") ||
          (is_defined_by(use, "CON") && g_regex_match_simple("^(K|KEY|TARGET)$", use->name, 0, 0)));
}

static size_t as_keys(const Use *use) {
  return is_array(use) ? use->weight + (g_str_equal(use->name, "INPUT") ? 100U : 0U) : 0;
}

static size_t as_size(const Use *use) {
  bool is_named = g_regex_match_simple("^(N|NN|NUM|LEN|LENGTH|SIZE|COUNT)$", use->name, 0, 0);
  if (is_named && (is_constant(use) || (use->read && !use->indexed)))
    return 3 + g_str_equal(use->name, "N");
  return is_constant(use) ? 1 + !use->definition : 0;
}

static const Use *likeliest(const Survey *survey, size_t (*score)(const Use *use)) {
  const Use *best = nullptr;
  for (guint k = 0; k < survey->uses->len; k++)
    if (score(survey->uses->pdata[k]) > (best ? score(best) : 0))
      best = survey->uses->pdata[k];
  return best;
}

/* Returns whether it is a key to look for. */
static bool write_other(const Draft *draft, const Use *use, bool has_target) {
  GString *out = draft->settings;
  if (is_array(use)) {
    draft_line(out, "%sstore \"%s+1\" = keys   # another array that the program reads",
               use->definition || use->written ? "# " : "", use->name);
  } else if (is_given(use)) {
    draft_line(out, "store \"%s\" = %s   # read, but never written: %s", use->name,
               has_target ? "1" : "target", has_target ? "give it its value" : "a key to look for");
    return true;
  } else if (is_constant(use)) {
    draft_line(out,
               use->definition ? "# define \"%s\" = n   # if this is the size"
                               : "define \"%s\" = 1   # never defined: give it its value",
               use->name);
  }
  return false;
}

static void write_settings(const Survey *survey, const Use *keys, const Use *size) {
  Draft *draft = survey->draft;
  GString *out = draft->settings;
  if (!size)
    draft_line(out, "# No symbol looks like the size; set one with: define SYMBOL = n");
  else
    draft_line(out, "%s \"%s\" = n   # the size", size->read ? "store" : "define", size->name);
  if (keys)
    draft_line(out, "store \"%s+1\" = keys   # write \"%s\" if the program counts from 0",
               keys->name, keys->name);
  else
    draft_line(out, "store \"3999\" = 0   # no array is read by name; store any keys here instead");
  bool has_target = false;
  for (guint k = 0; k < survey->uses->len; k++)
    if (survey->uses->pdata[k] != keys && survey->uses->pdata[k] != size)
      has_target |= write_other(draft, survey->uses->pdata[k], has_target);
  if (keys && keys->written)
    draft_line(out, "# check = sorted   # fails unless a run leaves the keys in ascending order");
  draft_line(draft->parts, "keys = %s",
             has_target && survey->divides ? "each(i)   # a search that halves needs them in order"
                                           : "permutation");
  if (has_target)
    draft_line(draft->parts, "target = integer(1, n)");
}

bool suggest_mix(Draft *draft) {
  size_t count = 0;
  const MixSourceLine *lines =
      mix_split_lines(draft->arena, draft->sources->code, &count, draft->diagnostics);
  if (draft->diagnostics->error_count)
    return false;
  g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GPtrArray) uses = g_ptr_array_new();
  Survey survey = {draft, by_name, uses, false};
  for (size_t k = 0; k < count; k++)
    note_line(&survey, lines[k]);
  write_settings(&survey, likeliest(&survey, as_keys), likeliest(&survey, as_size));
  draft_offer_cost(draft, "comparisons", OP_OP, "CMP*");
  draft_offer_cost(draft, "stores", OP_OP, "ST*");
  draft_offer_cost(draft, "jumps", OP_OP, "J*");
  return true;
}
