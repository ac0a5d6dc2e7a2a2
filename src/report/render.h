/* A document on standard output. html/page.h has the third format. */
#ifndef MLA_REPORT_RENDER_H
#define MLA_REPORT_RENDER_H

#include "report/document.h"

void render_text(FILE *out, const DocumentPart *document);
/* To include in an article. It needs no package. */
void render_latex(FILE *out, const DocumentPart *document);

#endif
