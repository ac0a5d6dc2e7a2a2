#include "report/sections/sections.h"

#include "report/sections/parts.h"

constexpr int NAMED_SUBJECTS = 3;

static Prose title_of(Arena *arena, const Results *results) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (size_t k = 0; k < results->study_count; k++)
    if (!g_ptr_array_find_with_equal_func(names, results->studies[k].subject, g_str_equal, nullptr))
      g_ptr_array_add(names, (gpointer)results->studies[k].subject);
  size_t count = names->len;
  Prose title = prose_text(count ? "Average-case analysis of " : "Entropy of inputs");
  for (size_t k = 0; k < MIN(count, NAMED_SUBJECTS); k++)
    title = PROSE(arena, title,
                  k == 0           ? ""
                  : k + 1 == count ? " and "
                                   : ", ",
                  (char *)names->pdata[k]);
  return count > NAMED_SUBJECTS ? PROSE(arena, title, " and ", count - NAMED_SUBJECTS, " more")
                                : title;
}

static void add_study(DocumentPart *document, const Study *study, uint64_t seed, unsigned details) {
  DocumentPart *sections = STUDY(document, study_title(document->arena, nullptr, study));
  for (size_t k = 0; k < study->cost_count; k++)
    add_cost(sections, study, &study->costs[k], details);
  if (details & DETAIL_PAGE) {
    DocumentPart *gallery = GALLERY(sections);
    plot_outlines(gallery, study);
    plot_specimen(gallery, study);
    draw_parse_tree(gallery, study, seed);
  }
  add_outlines(sections, study, details);
  add_marker(sections, study);
  add_skips(sections, study);
  if (details & DETAIL_PROBABILITIES && !study->outlines.count)
    add_probabilities(sections, study, details);
  if (details & DETAIL_LISTING && !study->given)
    add_listing(sections, study);
}

const DocumentPart *document_of(Arena *arena, const Results *results, unsigned details) {
  DocumentPart *document = document_new(arena, title_of(arena, results));
  for (size_t k = 0; k < results->study_count; k++)
    add_study(document, &results->studies[k], results->seed, details);
  for (size_t k = 0; k < results->comparison_count; k++)
    add_comparison(document, &results->comparisons[k], details);
  add_entropies(document, results);
  add_judgements(document, results);
  if (details & DETAIL_PAGE)
    NOTE(document,
         "An exact formula is derived and holds at every size; an asymptotic one holds but for its "
         "error term. A conjectured one equals the exact value at every size tried. A fitted one "
         "is estimated from samples. Made by mla " PACKAGE_VERSION " with seed ",
         arena_format(arena, "%" G_GUINT64_FORMAT, results->seed), ".");
  return document;
}
