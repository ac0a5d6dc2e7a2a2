/* Typesets formulas. It reads their printed form, so a page has the very digits of the text report,
 * and a derivation's symbolic formulas are set like any other. */
#ifndef MLA_REPORT_HTML_MATHML_H
#define MLA_REPORT_HTML_MATHML_H

#include "base/arena.h"

constexpr int MATHML_LENGTH_LIMIT = 3000;

/* `text` is an expression or `NAME = expression`. Each term of a sum is a <math> of its own, so
 * that lines can break. Any other text, or a longer one, is written as code, up to the limit. */
void mathml_write(GString *out, const char *text);

#endif
