#include "input/data/date.h"

#include <glib.h>
#include <string.h>

typedef struct {
  int value, digits;
} DateField;

/* What has been read so far. */
typedef struct {
  const char *at;
  DateField fields[3]; /* the numbers of the date */
  int field_count;
  char separator; /* after the first of them */
  int named_month;
  bool has_time, has_half_day;
  int hour, minute, second, zone_minutes;
  Moment moment;
} Reading;

static DateField take_field(const char **at) {
  DateField field = {0, 0};
  for (; g_ascii_isdigit(**at); ++*at)
    if (++field.digits <= 9)
      field.value = 10 * field.value + (**at - '0');
  return field;
}

static size_t word_length(const char *text) {
  size_t length = 0;
  while (g_ascii_isalpha(text[length]))
    length++;
  return length;
}

/* The position, from 1, of the name that the word is or, with `shortest` letters or more, begins.
 */
static int find_name(const char *const *names, size_t shortest, const char *word, size_t length) {
  for (int k = 0; names[k]; k++)
    if (g_ascii_tolower(*word) == *names[k] && g_ascii_strncasecmp(word, names[k], length) == 0 &&
        (length >= shortest || !names[k][length]))
      return k + 1;
  return 0;
}

static int month_named(const char *word, size_t length) {
  static const char *const months[] = {"january",  "february", "march",  "april",     "may",
                                       "june",     "july",     "august", "september", "october",
                                       "november", "december", nullptr};
  return find_name(months, 3, word, length);
}

static bool read_word(Reading *reading) {
  static const char *const fillers[] = {"t",        "st",     "nd",       "rd",      "th",
                                        "of",       "at",     "monday",   "tuesday", "wednesday",
                                        "thursday", "friday", "saturday", "sunday",  nullptr};
  static const char *const zones[] = {"z", "utc", "gmt", nullptr};
  static const char *const halves[] = {"am", "pm", nullptr};
  const char *word = reading->at;
  size_t length = word_length(word);
  reading->at += length;
  if (length == 1 && strchr("aApP", *word) && g_ascii_strncasecmp(reading->at, ".m", 2) == 0) {
    reading->at += 2;
    word = halves[g_ascii_tolower(*word) == 'p'];
    length = 2;
  }
  if (find_name(fillers, 3, word, length))
    return true;
  if (find_name(zones, 3, word, length)) {
    reading->moment.has_zone = true;
    return reading->has_time;
  }
  int half = find_name(halves, 3, word, length);
  if (half) {
    bool sound = reading->has_time && !reading->has_half_day && reading->hour <= 12;
    reading->has_half_day = true;
    reading->hour = reading->hour % 12 + 12 * (half - 1);
    return sound;
  }
  bool is_first = !reading->named_month;
  reading->named_month = month_named(word, length);
  return is_first && reading->named_month;
}

/* Reads what follows the hour's colon. */
static bool read_time(Reading *reading, DateField hour) {
  DateField minute = take_field(&reading->at), second = {0, 2};
  if (*reading->at == ':') {
    reading->at++;
    second = take_field(&reading->at);
    if ((*reading->at == '.' || *reading->at == ',') && g_ascii_isdigit(reading->at[1])) {
      reading->at++;
      DateField fraction = take_field(&reading->at);
      for (; fraction.digits < 9; fraction.digits++)
        fraction.value *= 10;
      reading->moment.nanoseconds = fraction.value;
    }
  }
  reading->has_time = true;
  reading->hour = hour.value;
  reading->minute = minute.value;
  reading->second = second.value;
  return hour.value < 24 && minute.digits == 2 && minute.value < 60 && second.digits == 2 &&
         second.value < 60;
}

static bool read_offset(Reading *reading) {
  int sign = *reading->at++ == '-' ? -1 : 1;
  DateField hours = take_field(&reading->at), minutes = {0, 2};
  if (hours.digits == 4) {
    minutes.value = hours.value % 100;
    hours.value /= 100;
  } else if (*reading->at == ':') {
    reading->at++;
    minutes = take_field(&reading->at);
  }
  reading->moment.has_zone = true;
  reading->zone_minutes = sign * (60 * MIN(hours.value, 24) + MIN(minutes.value, 60));
  return hours.digits > 0 && hours.value <= 14 && minutes.digits == 2 && minutes.value < 60;
}

static bool read_number(Reading *reading) {
  static const char *const chinese_marks[] = {"年", "月", "日"};
  DateField field = take_field(&reading->at);
  bool has_colon = *reading->at == ':';
  reading->at += has_colon;
  if (has_colon && field.digits <= 2)
    return !reading->has_time && read_time(reading, field);
  if (reading->field_count == 3 || field.digits == 3 || field.digits > 4)
    return false;
  if (reading->field_count == 0)
    reading->separator =
        (char)(field.digits == 4 && strncmp(reading->at, "年", 3) == 0 ? '-' : *reading->at);
  if (strncmp(reading->at, chinese_marks[reading->field_count], 3) == 0)
    reading->at += 3;
  reading->fields[reading->field_count++] = field;
  return true;
}

static bool read_pieces(Reading *reading) {
  bool sound = true;
  for (char c = *reading->at; sound && c; c = *reading->at)
    if (g_ascii_isdigit(c))
      sound = read_number(reading);
    else if (reading->has_time && (c == '+' || c == '-'))
      sound = read_offset(reading);
    else if (c == '-' || c == ' ' || c == '/' || c == '.' || c == ',')
      reading->at++;
    else if (g_str_has_prefix(reading->at, "\u202f"))
      reading->at += strlen("\u202f");
    else
      sound = g_ascii_isalpha(c) && read_word(reading);
  return sound;
}

typedef struct {
  DateField year, month, day;
} Day;

/* An impossible arrangement gives month 0. */
static Day arrange(Reading *reading, DateOrder order) {
  const DateField *f = reading->fields, first_day = {1, 1}, named = {reading->named_month, 2};
  bool year_first = f[0].digits == 4;
  if (reading->named_month && reading->field_count == 1 && year_first)
    return (Day){f[0], named, first_day};
  if (reading->named_month && reading->field_count == 2)
    return (Day){f[!year_first], named, f[year_first]};
  if (reading->named_month || reading->field_count < 2 || !strchr("-/.", reading->separator))
    return (Day){};
  if (reading->field_count == 2)
    return reading->separator != '.' && f[!year_first].digits == 4
               ? (Day){f[!year_first], f[year_first], first_day}
               : (Day){};
  if (year_first)
    return (Day){f[0], f[1], f[2]};
  reading->moment.is_open = reading->separator != '.';
  if (!reading->moment.is_open || order == DATE_DAY_FIRST)
    return (Day){f[2], f[1], f[0]};
  return order == DATE_MONTH_FIRST ? (Day){f[2], f[0], f[1]} : (Day){f[0], f[1], f[2]};
}

static bool add_day(Moment *moment, Day day) {
  moment->has_day = true;
  moment->has_short_year = day.year.digits == 2;
  int year = day.year.value + (!moment->has_short_year ? 0 : day.year.value < 69 ? 2000 : 1900);
  if (day.year.digits < 2 || day.month.digits > 2 || day.day.digits > 2 || day.month.value > 12 ||
      !g_date_valid_dmy((GDateDay)day.day.value, (GDateMonth)day.month.value, (GDateYear)year))
    return false;
  GDate date;
  g_date_clear(&date, 1);
  g_date_set_dmy(&date, (GDateDay)day.day.value, (GDateMonth)day.month.value, (GDateYear)year);
  moment->seconds += (int64_t)g_date_get_julian(&date) * SECONDS_PER_DAY;
  return moment->seconds >= SECONDS_PER_DAY;
}

bool date_read(Moment *moment, const char *text, DateOrder order) {
  Reading reading = {.at = text};
  if (!g_ascii_isalnum(*text) || !read_pieces(&reading))
    return false;
  Day day = arrange(&reading, order);
  *moment = reading.moment;
  moment->seconds =
      60 * (60 * reading.hour + reading.minute - reading.zone_minutes) + reading.second;
  if (reading.field_count == 0 && !reading.named_month)
    return reading.has_time && !moment->has_zone && g_ascii_isdigit(*text);
  return add_day(moment, day);
}

/* By hand, because printf would take longer than reading the file. */
static char *put_digits(char *out, unsigned value, int digits, char after) {
  for (int k = digits; k-- > 0; value /= 10)
    out[k] = (char)('0' + value % 10);
  out[digits] = after;
  return out + digits + 1;
}

int date_write(char text[DATE_TEXT_SIZE], Moment moment, bool with_time) {
  char *end = text;
  if (moment.has_day) {
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_julian(&date, (guint32)(moment.seconds / SECONDS_PER_DAY));
    end = put_digits(end, g_date_get_year(&date), 4, '-');
    end = put_digits(end, g_date_get_month(&date), 2, '-');
    end = put_digits(end, g_date_get_day(&date), 2, 'T');
  }
  if (with_time || !moment.has_day) {
    unsigned second = (unsigned)(moment.seconds % SECONDS_PER_DAY);
    end = put_digits(end, second / 3600, 2, ':');
    end = put_digits(end, second / 60 % 60, 2, ':');
    end = put_digits(end, second % 60, 2, '.');
    end = moment.nanoseconds ? put_digits(end, (unsigned)moment.nanoseconds, 9, 0) : end;
    end[-1] = 'Z';
    end += moment.has_zone;
  }
  end[-1] = '\0';
  return (int)(end - text) - 1;
}

bool date_is_mentioned(const char *text) {
  if (!strpbrk(text, "0123456789"))
    return false;
  for (size_t length = 0; *text; text += MAX(length, 1)) {
    length = word_length(text);
    if (length >= 3 && month_named(text, length))
      return true;
  }
  return false;
}
