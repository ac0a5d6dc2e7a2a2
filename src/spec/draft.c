#include "spec/draft.h"

#include "expr/print.h"
#include "grammar/selector.h"
#include "spec/plan.h"

constexpr int OFFER_LIMIT = 400;
constexpr int PRINTED_COSTS = 8;

void draft_line(GString *block, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_string_append(block, "  ");
  g_string_append_vprintf(block, format, arguments);
  g_string_append_c(block, '\n');
  va_end(arguments);
}

void draft_offer_cost(Draft *draft, const char *name, Op selector, const char *argument) {
  Arena *arena = draft->arena;
  bool is_new = draft->cost_count < OFFER_LIMIT;
  for (size_t k = 0; is_new && argument && k < draft->cost_count; k++) {
    const Expr *earlier = draft->costs[k].selector;
    is_new = earlier->op != selector || !g_str_equal(earlier->args[0]->text, argument);
  }
  const Expr *text = argument ? expr_leaf(arena, OP_TEXT, KIND_TEXT, NO_SPAN, argument) : nullptr;
  if (is_new)
    *ARENA_PUSH(arena, draft->costs, draft->cost_count) =
        (DraftCost){name, expr_apply(arena, selector, NO_SPAN, &text, text != nullptr)};
}

static const char *cost_lines(const Draft *draft, const Grammar *grammar) {
  GString *lines = g_string_new(nullptr);
  const char *last = "";
  for (size_t k = 0, printed = 0; k < draft->cost_count && printed < PRINTED_COSTS; k++) {
    DraftCost cost = draft->costs[k];
    if (!selector_bind(draft->arena, grammar, "", cost.selector,
                       diagnostics_new(draft->arena, nullptr)))
      continue;
    if (printed == 0)
      draft_line(lines, "# Costs to report in place of the default; remove the # of any:");
    const char *text = expr_text(draft->arena, cost.selector);
    if (g_str_equal(cost.name, last)) {
      g_string_append_printf(g_string_truncate(lines, lines->len - 1), " + %s\n", text);
    } else {
      draft_line(lines, "# cost %s = %s", cost.name, text);
      printed++;
    }
    last = cost.name;
  }
  return arena_take_string(draft->arena, lines);
}

static const char *quoted(Arena *arena, const char *text) {
  return expr_text(arena, expr_leaf(arena, OP_TEXT, KIND_TEXT, NO_SPAN, text));
}

static const char *spec_text(const Draft *draft, const char *costs) {
  Arena *arena = draft->arena;
  const char *name = program_name_for_path(arena, draft->sources->path), *files = "";
  for (size_t k = 0; k < draft->source_count; k++)
    files =
        arena_format(arena, "%s%s%s", files, k ? ", " : "", quoted(arena, draft->sources[k].path));
  const char *input = g_str_equal(name, "drawn") ? "random_input" : "drawn";
  bool is_usual = !draft->parts->len || g_str_equal(draft->parts->str, "  keys = permutation\n");
  return arena_format(
      arena,
      "# The settings are guesses: check them against the program.\n"
      "program %s = %s {\n%s%s}\n\n%s"
      "analyze %s {\n  inputs = %s\n  # sizes = 16..1024 times 2\n  # samples = 1000\n}\n",
      name, files, draft->settings->str, costs,
      is_usual ? "" : arena_format(arena, "input %s {\n%s}\n\n", input, draft->parts->str), name,
      is_usual ? "permutation" : input);
}

const char *plan_draft(Arena *arena, const char *const *paths, const char *flags,
                       const PlanOptions *options, Diagnostics *diagnostics) {
  g_autoptr(GString) settings = g_string_new(nullptr);
  g_autoptr(GString) parts = g_string_new(nullptr);
  Draft draft = {.arena = arena,
                 .diagnostics = diagnostics,
                 .module_folders = options->module_folders,
                 .flags = flags,
                 .settings = settings,
                 .parts = parts};
  const Language *language = nullptr;
  for (; *paths; paths++) {
    ProgramSource *source = ARENA_PUSH(arena, draft.sources, draft.source_count);
    *source = (ProgramSource){.name = *paths, .path = *paths};
    language = program_language_for_path(*paths, diagnostics);
    if (!language || !program_read_source(source, language, arena, NO_SPAN, diagnostics))
      return nullptr;
  }
  if (flags)
    draft_line(settings, "flags = %s", quoted(arena, flags));
  if (!language || !language->suggest(&draft))
    return nullptr;
  const char *text = spec_text(&draft, "");
  const Plan *plan = plan_build(arena, source_new(arena, "(new spec)", text), options, diagnostics);
  if (diagnostics->error_count)
    return text;
  return spec_text(&draft, cost_lines(&draft, plan->analyses->subjects->subject->grammar));
}
