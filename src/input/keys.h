/* The values that an input hands to a program: a sequence of keys, or a single one. */
#ifndef MLA_INPUT_KEYS_H
#define MLA_INPUT_KEYS_H

#include <stddef.h>
#include <stdint.h>

typedef enum {
  KEYS_INTEGER,
  KEYS_REAL, /* finite; some or all may happen to be whole */
  KEYS_TEXT, /* words or dates, which reach a numeric program through ranks */
} KeyType;

typedef struct {
  KeyType type;
  bool single; /* a number, not a sequence; its length is 1 */
  size_t length;
  union {
    const int64_t *integers;
    const double *reals;
    const char *const *texts;
  };
} Keys;

#endif
