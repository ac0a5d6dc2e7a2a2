/* Dates and times as files spell them: 2024-01-31T09:30:00+01:00, 31/01/2024, Jan 31, 2024 9:30 PM,
 * 31/Jan/2024:09:30:00 -0700, 9:30. */
#ifndef MLA_INPUT_DATA_DATE_H
#define MLA_INPUT_DATA_DATE_H

#include <stdint.h>

/* How to read three numbers where the spelling leaves it open. */
typedef enum { DATE_DAY_FIRST, DATE_MONTH_FIRST, DATE_YEAR_FIRST, DATE_ORDER_COUNT } DateOrder;

constexpr int DATE_TEXT_SIZE = 32;
constexpr int SECONDS_PER_DAY = 86400;

typedef struct {
  int64_t
      seconds; /* from the eve of year 1, in UTC if it has a zone; from midnight without a day */
  int32_t nanoseconds;
  bool has_day, has_zone;
  bool has_short_year; /* taken to be in 1969..2068 */
  bool is_open;        /* another order might read it differently */
} Moment;

bool date_read(Moment *moment, const char *text, DateOrder order);
/* In ISO 8601, with the time only if asked. Returns the length. */
int date_write(char text[DATE_TEXT_SIZE], Moment moment, bool with_time);

/* Whether some word of `text` is the English name of a month, and another is a number. */
bool date_is_mentioned(const char *text);

#endif
