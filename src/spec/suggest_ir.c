/* The guesses of `mla new` for a C, C++ or LLVM IR program. */
#include "front/native/ir.h"
#include "spec/draft.h"

constexpr int LISTED_CALLS = 8;

#define SUBSCRIPT "\\[(?:[^][\\n]|\\[[^][\\n]*\\])*\\]"
#define OPERAND "\\w+(?:" SUBSCRIPT "|->\\w+|\\.\\w+)*"

/* Comparisons with an element of an array, a field or what a pointer points to. */
static void offer_comparisons(Draft *draft) {
  Span code = draft->sources->code;
  g_autoptr(GRegex) comparison =
      g_regex_new("(?<![\\w.>*])\\*?" OPERAND " *(?:[<>]=?|[=!]=) *\\*?" OPERAND "(?![\\w(])",
                  G_REGEX_RAW, 0, nullptr);
  g_autoptr(GMatchInfo) match = nullptr;
  for (g_regex_match(comparison, code.source ? code.source->text : "", 0, &match);
       g_match_info_matches(match); g_match_info_next(match, nullptr)) {
    const char *text = arena_own(draft->arena, g_match_info_fetch(match, 0), g_free);
    if (g_regex_match_simple("[[*]|->\\w+.*[<>=]|[<>=].*->", text, 0, 0) &&
        !g_str_has_suffix(text, "NULL"))
      draft_offer_cost(draft, "comparisons", OP_SOURCE, text);
  }
}

static void offer_costs(Draft *draft, IrGuesses guesses) {
  if (guesses.items->comparator)
    draft_offer_cost(draft, "comparisons", OP_CALLS, guesses.items->comparator);
  else
    offer_comparisons(draft);
  draft_offer_cost(draft, "bytes", OP_ALLOCATED, nullptr);
  for (size_t k = 0; k < guesses.function_count; k++)
    draft_offer_cost(draft, arena_format(draft->arena, "calls_of_%s", guesses.functions[k]),
                     OP_CALLS, guesses.functions[k]);
}

static void write_array_settings(GString *out, const IrGuess *guess) {
  if (guess->element)
    draft_line(out, "element = \"%s\"   # the parameter does not tell the keys' type",
               guess->element);
  if (guess->counts_from_one)
    draft_line(out, "origin = 1   # the keys seem to be a[1..n]; remove this for a[0..n-1]");
  else if (!guess->has_range)
    draft_line(out, "# origin = 1   # if the keys are a[1..n]");
  /* A wrong guess about the indexes would quietly leave a key out. */
  if (g_regex_match_simple("sort(?!ed)", guess->name, G_REGEX_CASELESS, 0))
    draft_line(out, "%scheck = sorted   # fails unless a run leaves the keys in ascending order",
               guess->has_range || guess->counts_from_one ? "" : "# ");
}

bool suggest_ir(Draft *draft) {
  IrSource *sources = ARENA_ARRAY(draft->arena, IrSource, draft->source_count);
  for (size_t k = 0; k < draft->source_count; k++) {
    ProgramSource file = draft->sources[k];
    sources[k] =
        (IrSource){ir_language_of(file.path, true), file.name, file.path, file.code, NO_SPAN};
  }
  IrOptions *options = ARENA_NEW(draft->arena, IrOptions);
  *options = (IrOptions){.sources = sources,
                         .source_count = draft->source_count,
                         .flags = draft->flags,
                         .header_folders = draft->module_folders};
  IrGuesses guesses = ir_suggest_calls(draft->arena, options, draft->diagnostics);
  if (guesses.count == 0)
    return false;
  const IrGuess *best = guesses.items;
  GString *out = draft->settings;
  draft_line(out, "# In %s:", best->signature);
  for (size_t k = 0; k < best->doubt_count; k++)
    draft_line(out, "#   %s", best->doubts[k]);
  draft_line(out, "run = %s", best->call);
  if (guesses.count > 1)
    draft_line(out, "# Other candidates:");
  for (size_t k = 1; k < MIN(guesses.count, LISTED_CALLS); k++) {
    draft_line(out, "# run = %s", best[k].call);
    for (size_t part = 0; part < best[k].part_count; part++)
      if (!g_str_equal(best[k].parts[part], "keys = permutation"))
        draft_line(out, "#   with the input's %s", best[k].parts[part]);
  }
  if (guesses.count > LISTED_CALLS)
    draft_line(out, "# and %zu more", guesses.count - LISTED_CALLS);
  if (guesses.unfit)
    draft_line(out, "# To count %s, add a function that builds its arguments.", guesses.unfit);
  if (best->has_keys)
    write_array_settings(out, best);
  for (size_t k = 0; k < best->part_count; k++)
    draft_line(draft->parts, "%s", best->parts[k]);
  offer_costs(draft, guesses);
  return true;
}
