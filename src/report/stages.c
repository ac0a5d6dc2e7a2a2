/* What `mla compile` shows: the plan, or one stage of each subject. */
#include "answer/question.h"
#include "grammar/depth.h"
#include "grammar/print.h"
#include "grammar/reduce.h"
#include "report/render.h"
#include "report/report.h"
#include "report/wording.h"

constexpr int LISTED_SIZES = 8;

static const char *exprs_text(Arena *arena, Exprs exprs, const char *otherwise) {
  GString *out = g_string_new(exprs.count ? "" : otherwise);
  for (size_t k = 0; k < exprs.count; k++)
    g_string_append_printf(out, "%s%s", k ? ", " : "", expr_text(arena, exprs.items[k]));
  return arena_take_string(arena, out);
}

static const char *sizes_text(Arena *arena, const PlanAnalysis *plan) {
  size_t count = plan->size_count;
  GString *out = g_string_new(count ? "" : "left to mla");
  for (size_t k = 0; k < count; k++)
    if (count <= LISTED_SIZES || k < 3 || k + 1 == count)
      g_string_append_printf(out, "%s%" G_GINT64_FORMAT, k ? ", " : "", plan->sizes[k]);
    else if (k == 3)
      g_string_append(out, ", ...");
  if (count > LISTED_SIZES)
    g_string_append_printf(out, " (%zu sizes)", count);
  return arena_take_string(arena, out);
}

static void add_count_settings(DocumentPart *table, const char *label, CountSettings settings) {
  for (size_t k = 0; k < settings.count; k++)
    ROW(table, label,
        arena_format(table->arena, "%s = %s", expr_text(table->arena, settings.items[k].count),
                     exprs_text(table->arena, settings.items[k].values, "")));
}

static void add_subject(DocumentPart *table, const ModelSubject *subject, const Subject *compiled) {
  Arena *arena = table->arena;
  ROW(table, "program",
      arena_format(arena, "%s: %s; %zu rules, %zu independent counts", subject->name,
                   compiled->summary, grammar_declared(compiled->grammar)->rule_count,
                   subject->kirchhoff->free_count));
  if (subject->marker)
    ROW(table, "  z", expr_text(arena, subject->marker));
  for (size_t k = 0; k < subject->costs.count; k++) {
    NamedCost cost = subject->costs.items[k];
    const char *text = expr_text(arena, cost.expr);
    ROW(table, "  cost",
        g_str_equal(text, cost.name) ? text : arena_format(arena, "%s = %s", cost.name, text));
  }
  for (size_t k = 0; k < subject->profiles.count; k++)
    ROW(table, "  profile", subject->profiles.items[k].name);
  add_count_settings(table, "  fit", subject->fits);
  add_count_settings(table, "  assume", subject->assumptions);
}

static void print_plan(FILE *out, Arena *arena, const ModelAnalysis *model,
                       const PlanAnalysis *plan) {
  static const char *const origins[] = {[ORIGIN_RANDOM] = "sampled",
                                        [ORIGIN_EXHAUSTIVE] = "every outcome",
                                        [ORIGIN_DATA] = "from files"};
  DocumentPart *document = document_new(arena, (Prose){});
  DocumentPart *table = TABLE(SECTION(document, span_text(arena, model->span)), "ll", "");
  for (size_t k = 0; k < model->subject_count; k++)
    add_subject(table, &model->subjects[k], plan->subjects[k].subject);
  if (model->subjects[0].assumptions.count == 0) {
    for (size_t k = 0; k < model->input_count; k++)
      ROW(table, "input",
          arena_format(arena, "%s: %s", model->inputs[k],
                       origins[input_origin(plan->subjects[0].pairs[k].input)]));
    ROW(table, "sizes", sizes_text(arena, plan));
    ROW(table, "samples", plan->samples ? prose_count(plan->samples) : prose_text("left to mla"));
    ROW(table, "basis", exprs_text(arena, model->basis, "left to mla"));
    if (model->variance_basis.count)
      ROW(table, "variance_basis", exprs_text(arena, model->variance_basis, ""));
    if (plan->budget != 1)
      ROW(table, "budget", arena_format(arena, "%g", plan->budget));
  }
  if (model->at.count)
    ROW(table, "at", exprs_text(arena, model->at, ""));
  render_text(out, document);
}

static void print_equations(FILE *out, Arena *arena, const ModelAnalysis *model,
                            const ModelSubject *subject, Diagnostics *diagnostics) {
  const Question *question = question_bind(arena, model, subject, diagnostics);
  for (size_t k = 0; question && k < subject->costs.count; k++) {
    const char *equations =
        subject->kirchhoff->grammar->scheme
            ? nullptr
            : equation_lines(arena, derive_equations(arena, question->costs[k], question->marker));
    fprintf(out, "# %s of %s\n%s", printable(arena, subject->costs.items[k].name),
            printable(arena, subject->name), equations ? equations : "# there are none to show\n");
  }
}

static void print_subject(FILE *out, Arena *arena, Stage stage, const ModelAnalysis *model,
                          size_t index, Subject *compiled, Diagnostics *diagnostics) {
  const ModelSubject *subject = &model->subjects[index];
  switch (stage) {
  case STAGE_PLAN:
    break;
  case STAGE_GRAMMAR:
    fprintf(out, "# %s, without chain rules\n", printable(arena, subject->name));
    fputs(grammar_text(arena, grammar_reduce(arena, subject->kirchhoff)), out);
    break;
  case STAGE_EQUATIONS:
    print_equations(out, arena, model, subject, diagnostics);
    break;
  case STAGE_LLVM:
    fprintf(out, "; %s\n", printable(arena, subject->name));
    compiled->methods->emit_llvm(compiled, out, diagnostics);
    break;
  case STAGE_DOT:
    grammar_print_dot(out, grammar_reduce(arena, subject->kirchhoff), subject->name);
    break;
  }
}

void report_stage(FILE *out, const Plan *plan, Stage stage, Diagnostics *diagnostics) {
  for (size_t a = 0; a < plan->model.analysis_count; a++) {
    g_autoptr(Arena) scratch = arena_new();
    const ModelAnalysis *model = &plan->model.analyses[a];
    size_t count = stage == STAGE_PLAN ? 1 : model->subject_count;
    for (size_t s = 0; s < count; s++) {
      if (a || s)
        fputc('\n', out);
      if (stage == STAGE_PLAN)
        print_plan(out, scratch, model, &plan->analyses[a]);
      print_subject(out, scratch, stage, model, s, plan->analyses[a].subjects[s].subject,
                    diagnostics);
    }
  }
  for (size_t k = 0; stage == STAGE_PLAN && k < plan->entropy_count; k++) {
    g_autoptr(Arena) scratch = arena_new();
    fprintf(out, "entropy of %s at n = %" G_GINT64_FORMAT "\n",
            printable(scratch, plan->entropies[k].name), plan->entropies[k].n);
  }
}
