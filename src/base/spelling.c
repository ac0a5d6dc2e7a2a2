#include "base/spelling.h"

#include <glib.h>
#include <string.h>

constexpr int NAME_LIMIT = 64;

/* Edits between two names, ignoring case; swapping neighbours is one edit. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
  size_t edits[NAME_LIMIT + 1][NAME_LIMIT + 1];
  for (size_t i = 0; i <= a_length; i++)
    for (size_t j = 0; j <= b_length; j++) {
      if (i == 0 || j == 0) {
        edits[i][j] = i + j;
        continue;
      }
      size_t differ = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
      size_t best = MIN(edits[i - 1][j - 1] + differ, MIN(edits[i - 1][j], edits[i][j - 1]) + 1);
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        best = MIN(best, edits[i - 2][j - 2] + 1);
      edits[i][j] = best;
    }
  return edits[a_length][b_length];
}

Spelling spelling_start(const char *written) {
  return (Spelling){.written = written, .distance = (strlen(written) + 1) / 3 + 1};
}

void spelling_offer(Spelling *spelling, const char *candidate) {
  size_t written_length = strlen(spelling->written), length = strlen(candidate);
  if (written_length > NAME_LIMIT || length > NAME_LIMIT)
    return;
  size_t distance = edit_distance(spelling->written, written_length, candidate, length);
  if (distance < spelling->distance && !g_str_equal(spelling->written, candidate)) {
    spelling->distance = distance;
    g_snprintf(spelling->hint, sizeof spelling->hint, "; did you mean '%s'?", candidate);
  }
}
