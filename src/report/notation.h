/* Formulas and text in the notation of other tools. */
#ifndef MLA_REPORT_NOTATION_H
#define MLA_REPORT_NOTATION_H

#include "lang/syntax.h"

bool is_operator(const Node *node, const char *name);

/* Both translate an expression of the language, in which any name may stand for a number. They
 * return null if `formula` is null or is no such expression. */

/* For math mode. It needs no package. */
const char *notation_latex(Arena *arena, const char *formula);
/* For sympify. */
const char *notation_sympy(Arena *arena, const char *formula);

/* A user's text for LaTeX's text mode, with nothing in it that TeX would act on. */
const char *notation_latex_text(Arena *arena, const char *text);

#endif
