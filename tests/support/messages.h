/* Catches diagnostics, so that a test can look at them. */
#ifndef MLA_TESTS_SUPPORT_MESSAGES_H
#define MLA_TESTS_SUPPORT_MESSAGES_H

#include "base/diagnostics.h"

/* Diagnostics that write to a temporary file, which the arena closes. */
Diagnostics *messages_catch(Arena *arena);
/* All that they have written so far. */
const char *messages_text(Arena *arena, Diagnostics *diagnostics);

/* Fails the test, showing both, unless `text` contains `part`. */
#define assert_contains(text, part) assert_contains_at(__FILE__, __LINE__, text, part)
void assert_contains_at(const char *file, int line, const char *text, const char *part);

#endif
