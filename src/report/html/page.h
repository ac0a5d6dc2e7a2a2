/* A document as one HTML page: the answers, then what compares them, then each study's evidence. */
#ifndef MLA_REPORT_HTML_PAGE_H
#define MLA_REPORT_HTML_PAGE_H

#include "report/document.h"

/* It lives in the document's arena. */
typedef struct {
  const char *text;  /* from <html> on */
  Drawing *drawings; /* all that it shows */
  size_t drawing_count;
} HtmlPage;

HtmlPage html_page(const DocumentPart *document);

#endif
