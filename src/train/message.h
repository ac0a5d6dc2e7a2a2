/* Bytes with their length in front, which arrive whole or not at all. */
#ifndef MLA_TRAIN_MESSAGE_H
#define MLA_TRAIN_MESSAGE_H

#include <glib.h>
#include <stdio.h>

static inline bool message_write(FILE *out, const void *bytes, guint size) {
  return fwrite(&size, sizeof size, 1, out) == 1 &&
         (size == 0 || fwrite(bytes, size, 1, out) == 1) && fflush(out) == 0;
}

/* Appends the next message. */
static inline bool message_read(FILE *in, GByteArray *bytes) {
  guint size = 0, before = bytes->len;
  if (fread(&size, sizeof size, 1, in) != 1 || size > G_MAXINT - before)
    return false;
  g_byte_array_set_size(bytes, before + size);
  bool is_whole = size == 0 || fread(bytes->data + before, size, 1, in) == 1;
  g_byte_array_set_size(bytes, is_whole ? before + size : before);
  return is_whole;
}

#endif
