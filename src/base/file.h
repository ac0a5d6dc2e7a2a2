/* Bounded reading, and all that mla writes to a file. */
#ifndef MLA_BASE_FILE_H
#define MLA_BASE_FILE_H

#include <glib.h>
#include <stdio.h>

/* Appends the rest of a stream, but stops once `bytes` is longer than `limit`. */
void file_read_rest(GString *bytes, FILE *file, size_t limit);

/* Writes the file whole, or leaves it as it was. Returns null, or the system's reason. */
const char *file_replace(const char *path, const char *bytes, size_t size);

#endif
