/* The formulas of a report, as LaTeX to include in a document. */
#include "report/notation.h"
#include "report/page.h"
#include "report/report.h"

/* Inline, because TeX breaks a long formula there and not in a display. */
static const char *math(Arena *arena, const char *formula) {
  const char *latex = notation_latex(arena, formula);
  return latex ? arena_format(arena, "$\\displaystyle %s$", latex)
               : notation_latex_text(arena, formula);
}

static void print_item(const Page *page, const char *label, const char *body) {
  fprintf(page->out, "\\item[{%s}] %s\n", notation_latex_text(page->arena, label), body);
}

static void print_formula(const Page *page, const char *label, const Formula *formula) {
  Arena *arena = page->arena;
  const char *body = formula_standing(formula);
  if (formula->status != FORMULA_UNRESOLVED)
    body = arena_format(arena, "%s (%s%s)", math(arena, formula_with_error(arena, formula)), body,
                        formula->misfits ? ", but it \\textbf{misfits}" : "");
  print_item(page, label, body);
  if (formula->reason)
    fprintf(page->out, "\n  %s\n", notation_latex_text(arena, formula->reason));
}

static void print_equations(const Page *page, const char *label, const char *text) {
  if (!text)
    return;
  Arena *arena = page->arena;
  print_item(page, label, "");
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (char **line = lines; *line && **line; line++) {
    g_auto(GStrv) sides = g_strsplit(*line, " = ", 2);
    fprintf(page->out, "%s  %s%s%s\n", line == lines ? "" : "\n", math(arena, sides[0]),
            sides[1] ? " $=$ " : "", sides[1] ? math(arena, sides[1]) : "");
  }
}

static void print_derivation(const Page *page, const Derivation *derivation) {
  const char *given = derivation->conditioned ? "at size n" : "over all sizes";
  print_equations(page, "equations", derivation->equations);
  print_equations(page, "generating function", derivation->generating_function);
  print_equations(page, arena_format(page->arena, "the grammar's mean %s", given),
                  derivation->mean);
  print_equations(page, arena_format(page->arena, "the grammar's variance %s", given),
                  derivation->variance);
  if (derivation->reason)
    print_item(page, "note", notation_latex_text(page->arena, derivation->reason));
}

static void begin_section(const Page *page, const char *topic, const Study *study) {
  fprintf(page->out, "\n\\noindent\\textbf{%s}\n\\begin{description}\n",
          notation_latex_text(page->arena, study_title(page->arena, topic, study)));
}

static void end_section(const Page *page) { fputs("\\end{description}\n", page->out); }

static void print_cost(const Page *page, const Study *study, const CostResult *cost) {
  begin_section(page, cost->name, study);
  print_formula(page, "mean", &cost->estimate.mean);
  print_formula(page, "variance", &cost->estimate.variance);
  g_autofree char *uncosted = g_strjoinv(", ", (char **)cost->uncosted);
  if (*uncosted)
    print_item(page, "without the work inside", notation_latex_text(page->arena, uncosted));
  if (cost->derivation)
    print_derivation(page, cost->derivation);
  end_section(page);
}

static void print_listing(const Page *page, const Study *study) {
  bool begun = false;
  for (const LineResult *line = study->lines; line < study->lines + study->line_count; line++) {
    if (!line->frequency)
      continue;
    if (!begun)
      begin_section(page, "mean count of each line", study);
    begun = true;
    print_formula(page, arena_format(page->arena, "%s:%zu", line->file, line->number),
                  line->frequency);
  }
  if (begun)
    end_section(page);
}

void report_latex(FILE *out, const Results *results) {
  fputs("% Made by mla. It needs no package.\n", out);
  for (const Study *study = results->studies; study < results->studies + results->study_count;
       study++) {
    g_autoptr(Arena) scratch = arena_new();
    Page page = {out, scratch, results->details};
    for (size_t k = 0; k < study->cost_count; k++)
      print_cost(&page, study, &study->costs[k]);
    print_listing(&page, study);
  }
}
