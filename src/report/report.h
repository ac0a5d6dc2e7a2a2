/* Results, plans and their stages, written out. */
#ifndef MLA_REPORT_REPORT_H
#define MLA_REPORT_REPORT_H

#include "answer/results.h"
#include "spec/plan.h"

#include <jansson.h>

void report_text(FILE *out, const Results *results);
void report_json(FILE *out, const Results *results);
void report_latex(FILE *out, const Results *results);
/* What report_json prints. The caller owns it. */
json_t *results_json(const Results *results);

typedef enum { STAGE_PLAN, STAGE_GRAMMAR, STAGE_EQUATIONS, STAGE_LLVM, STAGE_DOT } Stage;

/* Shows a stage of a checked plan, running none of its programs. */
void report_stage(FILE *out, const Plan *plan, Stage stage, Diagnostics *diagnostics);

#endif
