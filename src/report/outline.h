/* What is reported of a scheme by depth. */
#ifndef MLA_REPORT_OUTLINE_H
#define MLA_REPORT_OUTLINE_H

#include "report/page.h"

#include <jansson.h>

void print_outlines(const Page *page, const Study *study);
/* null if no subject is a scheme. */
json_t *outlines_json(const Results *results);

#endif
