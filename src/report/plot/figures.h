/* The plots of results. Each function adds to a gallery what there is to draw. */
#ifndef MLA_REPORT_PLOT_FIGURES_H
#define MLA_REPORT_PLOT_FIGURES_H

#include "answer/results.h"
#include "report/document.h"

/* Whether an item is among 64 even picks, which include the first and the last. */
static inline bool is_picked(size_t index, size_t count) {
  constexpr size_t steps = 63;
  return index == 0 || index * steps / (count - 1) != (index - 1) * steps / (count - 1);
}

void plot_cost(DocumentPart *gallery, const Study *study, const CostResult *cost);
void plot_comparison(DocumentPart *gallery, const Comparison *comparison);
/* The study has cells. */
void plot_probability(DocumentPart *gallery, const Study *study, const ProbabilityResult *result);
void plot_outlines(DocumentPart *gallery, const Study *study);
void plot_specimen(DocumentPart *gallery, const Study *study);
void draw_parse_tree(DocumentPart *gallery, const Study *study, uint64_t seed);

#endif
