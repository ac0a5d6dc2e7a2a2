/* Numbers as files spell them: 1234.5, 1,234.5, 1.234,5, 1 234,5, 1.2E+03, $5, 12 ms. */
#ifndef MLA_INPUT_DATA_NUMERAL_H
#define MLA_INPUT_DATA_NUMERAL_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
  char mark; /* the decimal one, '.' or ','; the other may separate thousands */
  /* The currency before every number and the unit after it. Either may be empty. */
  char before[12], after[16];
} NumeralStyle;

typedef enum {
  NUMERAL_NONE,
  NUMERAL_INTEGER,
  NUMERAL_REAL,
  NUMERAL_OUT_OF_RANGE,
} NumeralKind;

typedef union {
  int64_t integer;
  double real;
} Numeral;

NumeralKind numeral_read(Numeral *value, const char *text, const NumeralStyle *style);
/* The style with the currency and unit that `text` has, if any. */
NumeralStyle numeral_style_of(const char *text, char mark);
/* Whether `text` is a number in the style of its own that has that mark. */
bool numeral_fits(const char *text, char mark);

#endif
