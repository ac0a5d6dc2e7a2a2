/* What a study shows besides its costs: its marker, skipped words, probabilities and lines. */
#include "report/sections/parts.h"

constexpr int OCTAVES = 65;
constexpr int PROBABILITY_PLOTS = 24;

void add_marker(DocumentPart *parent, const Study *study) {
  Prose finding = {};
  if (study->marker_status == MARKER_FOUND)
    finding = PROSE(parent->arena, prose_code(expr_text(parent->arena, study->marker)),
                    " was n in every run");
  else if (study->marker_status == MARKER_IMPOSSIBLE)
    finding = prose_text("none exists, as no sum of counts is n in every run");
  else if (study->marker_status == MARKER_NOT_FOUND)
    finding = prose_text("none among the sums of up to three lines or jumps");
  if (!prose_is_empty(finding) && study->cost_count)
    PARAGRAPH(SECTION(parent, ""), "size marker: ", finding);
}

static guint octave_of(int64_t n) { return n ? g_bit_storage((gulong)n) : 0; }

/* Beside the words that were used, so that a bias by size shows. */
void add_skips(DocumentPart *parent, const Study *study) {
  const Training *training = study->training;
  if (training->skips.count == 0)
    return;
  uint64_t skipped[OCTAVES] = {}, used[OCTAVES] = {}, total = 0;
  for (size_t k = 0; k < training->skips.count; k++) {
    skipped[octave_of(training->skips.items[k].n)] += training->skips.items[k].words;
    total += training->skips.items[k].words;
  }
  for (size_t k = 0; k < training->cell_count; k++)
    used[octave_of(training->cells[k]->n)] += training->cells[k]->runs;
  DocumentPart *topic = TOPIC(SECTION(parent, ""), total, total == 1 ? " word" : " words",
                              " outside the language ", total == 1 ? "was" : "were", " skipped");
  DocumentPart *table = TABLE(topic, "rrr", "n", "skipped", "used");
  for (guint k = 0; k < OCTAVES; k++) {
    uint64_t low = k ? UINT64_C(1) << (k - 1) : 0;
    Prose range = k < 2 ? prose_count(low) : PROSE(parent->arena, low, "..", 2 * low - 1);
    if (skipped[k] || used[k])
      ROW(table, range, skipped[k], used[k]);
  }
}

static void add_trained_probability(DocumentPart *topic, const Probability *rows, size_t count,
                                    unsigned details) {
  Arena *arena = topic->arena;
  DocumentPart *table =
      TABLE(topic, "rrrrr", "n", "estimate", "95% interval", "99% interval", "the paper's 95%*");
  for (size_t k = 0; k < count; k++) {
    Probability p = rows[k];
    if (size_is_listed(details, k, count))
      ROW(table, p.n, figure(arena, p.estimate, MEAN_DIGITS),
          interval(arena, p.low95, p.high95, MEAN_DIGITS),
          interval(arena, p.low99, p.high99, MEAN_DIGITS),
          interval(arena, p.fisher_low95, p.fisher_high95, MEAN_DIGITS));
  }
}

/* Whether every run that came to the branch went the same way. */
static bool is_certain(const Probability *trained, size_t count) {
  bool is_never = true, is_always = true;
  for (size_t k = 0; k < count; k++) {
    is_never &= !(trained[k].estimate > 0);
    is_always &= !(trained[k].estimate < 1);
  }
  return is_never || is_always;
}

static void plot_probabilities(DocumentPart *gallery, const Study *study) {
  for (size_t k = 0; k < study->probability_count && gallery->count < PROBABILITY_PLOTS; k++) {
    const ProbabilityResult *result = &study->probabilities[k];
    if (result->trained && !is_certain(result->trained, study->training->cell_count))
      plot_probability(gallery, study, result);
  }
}

void add_probabilities(DocumentPart *parent, const Study *study, unsigned details) {
  Arena *arena = parent->arena;
  DocumentPart *section = SECTION(parent, study_title(arena, "probabilities", study));
  bool is_page = details & DETAIL_PAGE;
  size_t count =
      is_page ? MIN(study->probability_count, PAGE_PROBABILITY_LIMIT) : study->probability_count;
  if (is_page)
    plot_probabilities(GALLERY(section), study);
  for (const ProbabilityResult *p = study->probabilities; p < study->probabilities + count; p++) {
    DocumentPart *topic =
        TOPIC(section, expr_symbol(arena, p->name), ", for ", prose_code(p->rule));
    if (p->trained) /* The page's plots have the other sizes. */
      add_trained_probability(topic, p->trained, study->training->cell_count,
                              is_page ? 0 : details);
    else
      DISPLAY(topic, p->assumed, p->assumed ? "" : "never reached");
  }
  if (count == 0)
    PARAGRAPH(section, "there is no branch");
  else if (!study->assumed && !study->given)
    NOTE(section, "* For comparison only. The paper's Fisher-information interval takes the "
                  "branches within a run as independent, so it can be far too narrow or too wide.");
  if (is_page && count == PAGE_PROBABILITY_LIMIT)
    NOTE(section, "These are the first; '--show probabilities' prints them all.");
}

static Prose frequency_of(Arena *arena, const Training *training, const Formula *frequency) {
  if (!frequency)
    return (Prose){};
  const char *caveat = frequency->misfits ? "misfits" : nullptr;
  if (frequency->status == FORMULA_UNRESOLVED && frequency->term_count == 0)
    return prose_tag(PROSE_TAG_DOUBTFUL, "unresolved");
  if (frequency->status == FORMULA_UNRESOLVED)
    caveat = arena_format(arena, "up to n = %" G_GINT64_FORMAT,
                          training->cells[training->cell_count - 1]->n);
  return PROSE(arena, formula_expr(arena, frequency), prose_tag(PROSE_TAG_DOUBTFUL, caveat));
}

void add_listing(DocumentPart *parent, const Study *study) {
  Arena *arena = parent->arena;
  DocumentPart *section = SECTION(parent, study_title(arena, "mean count of each line", study));
  DocumentPart *table = TABLE(section, "rll", "");
  for (const LineResult *line = study->lines; line < study->lines + study->line_count; line++) {
    if (line->number == 1)
      ROW(table, "", line->file, "");
    ROW(table, line->number, prose_code(line->text),
        frequency_of(arena, study->training, line->frequency));
  }
  if (study->has_more_lines)
    NOTE(section, "The rest is left out; '--show listing' prints it.");
}
