/* Names counts as a user would write them, for messages: line(6), taken(9), line(9) - taken(9). */
#ifndef MLA_ANSWER_ALGEBRA_NAMING_H
#define MLA_ANSWER_ALGEBRA_NAMING_H

#include "grammar/cost.h"

typedef bool CountTest(Form count, const void *context);

/* The first count that passes the test, trying the simpler selectors first. Where no selector does,
 * it describes `rule` in words. */
const char *name_count(Arena *arena, const Kirchhoff *kirchhoff, CountTest *test,
                       const void *context, size_t rule);
/* The count of that rule. */
const char *name_rule_count(Arena *arena, const Kirchhoff *kirchhoff, size_t rule);

#endif
