/* Results as one page that needs no script and no other file. docs/reports.md describes it. */
#ifndef MLA_REPORT_HTML_HTML_H
#define MLA_REPORT_HTML_HTML_H

#include "answer/results.h"

/* Either may be null. */
typedef struct {
  char *page, *plot_folder;
} HtmlTargets;

/* Reports, before any work is done, what cannot be written or holds something else. */
void html_check_targets(const HtmlTargets *targets, Diagnostics *diagnostics);
/* The results have DETAIL_PAGE. Each file is written whole or not at all. */
void html_save(const HtmlTargets *targets, const Results *results, Diagnostics *diagnostics);

#endif
