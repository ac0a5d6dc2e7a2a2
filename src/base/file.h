/* All that mla writes to a file goes through here. */
#ifndef MLA_BASE_FILE_H
#define MLA_BASE_FILE_H

#include <stddef.h>

/* Writes the file whole, or leaves it as it was. Returns null, or the system's reason. */
const char *file_replace(const char *path, const char *bytes, size_t size);

#endif
