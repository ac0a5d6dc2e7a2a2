/* Writes HTML and XML so that a user's text stays text. */
#ifndef MLA_REPORT_MARKUP_H
#define MLA_REPORT_MARKUP_H

#include "base/arena.h"

/* Appends the format as it is, and every argument escaped and made valid in XML. */
void markup(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* At most that many characters, of which the last is an ellipsis if some were left off. */
const char *shortened(Arena *arena, const char *text, size_t most);

#endif
