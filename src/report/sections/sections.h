/* The one walk over the results, which writes them into a document. `details` is the set of Detail
 * to show. The results may hold more, and plots are drawn only with DETAIL_PAGE. */
#ifndef MLA_REPORT_SECTIONS_SECTIONS_H
#define MLA_REPORT_SECTIONS_SECTIONS_H

#include "answer/results.h"
#include "report/document.h"

const DocumentPart *document_of(Arena *arena, const Results *results, unsigned details);

#endif
