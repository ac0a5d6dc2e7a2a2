/* The parts of the walk. Each adds to `parent`, or adds nothing if it has nothing to say. */
#ifndef MLA_REPORT_SECTIONS_PARTS_H
#define MLA_REPORT_SECTIONS_PARTS_H

#include "report/plot/figures.h"
#include "report/wording.h"

/* Whether a table by size has this row. A short one has the first and last sizes, and some evenly
 * between them. */
static inline bool size_is_listed(unsigned details, size_t index, size_t count) {
  constexpr size_t steps = 4;
  if (details & DETAIL_PAGE)
    return is_picked(index, count);
  bool is_listed = details & DETAIL_OBSERVED || count <= 2 * (steps + 1);
  for (size_t step = 0; step <= steps; step++)
    is_listed |= index == (step * (count - 1) + steps / 2) / steps;
  return is_listed;
}

/* cost.c */
void add_cost(DocumentPart *parent, const Study *study, const CostResult *cost, unsigned details);

/* study.c */
void add_marker(DocumentPart *parent, const Study *study);
void add_skips(DocumentPart *parent, const Study *study);
void add_probabilities(DocumentPart *parent, const Study *study, unsigned details);
void add_listing(DocumentPart *parent, const Study *study);

/* outline.c */
void add_outlines(DocumentPart *parent, const Study *study, unsigned details);

/* findings.c */
void add_comparison(DocumentPart *parent, const Comparison *comparison, unsigned details);
void add_entropies(DocumentPart *parent, const Results *results);
void add_judgements(DocumentPart *parent, const Results *results);

#endif
