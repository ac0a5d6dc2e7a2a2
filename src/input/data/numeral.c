#include "input/data/numeral.h"

#include <glib.h>
#include <math.h>
#include <string.h>

constexpr int DIGITS_LIMIT = 400;
constexpr int UNIT_LETTERS_LIMIT = 5;
constexpr int SPACED_UNIT_LETTERS_LIMIT = 12;
constexpr int EXACT_POWER_LIMIT = 22;

typedef struct {
  char text[DIGITS_LIMIT + 16];
  size_t count;
  uint64_t value; /* wraps round after 19 digits */
} Digits;

/* Passes over `prefix` if it is there. */
static inline bool take(const char **at, const char *prefix) {
  size_t length = 0;
  for (; prefix[length]; length++)
    if ((*at)[length] != prefix[length])
      return false;
  *at += length;
  return true;
}

/* Returns whether it was a minus. */
static inline bool take_sign(const char **at) {
  return !take(at, "+") && (take(at, "-") || take(at, "−"));
}

static inline size_t take_digits(const char **at, Digits *digits) {
  const char *start = *at, *next = start;
  size_t count = digits->count;
  uint64_t value = digits->value;
  for (; g_ascii_isdigit(*next) && count < DIGITS_LIMIT; next++) {
    digits->text[count++] = *next;
    value = 10 * value + (uint64_t)(*next - '0');
  }
  digits->count = count;
  digits->value = value;
  *at = next;
  return (size_t)(next - start);
}

static bool take_thousands_separator(const char **at, char mark) {
  const char *next = *at;
  bool found = (take(&next, mark == '.' ? "," : ".") || take(&next, " ") || take(&next, "'") ||
                take(&next, "’") || take(&next, "\u00a0") || take(&next, "\u202f") ||
                take(&next, "\u2009")) &&
               g_ascii_isdigit(*next);
  *at = found ? next : *at;
  return found;
}

/* Groups have three digits, but in India those before the last have two. */
static bool take_whole_part(const char **at, Digits *digits, char mark) {
  size_t group = take_digits(at, digits);
  if (group == 0 || group > 3 || digits->text[0] == '0' || !**at || **at == mark)
    return true;
  bool sound = true, grouped = false;
  for (bool is_comma = **at == ','; take_thousands_separator(at, mark); grouped = true) {
    group = take_digits(at, digits);
    sound = sound && (group == 3 || (group == 2 && is_comma));
  }
  return sound && (!grouped || group == 3);
}

static bool take_exponent(const char **at, long *exponent) {
  if (**at != 'e' && **at != 'E')
    return false;
  const char *next = *at + 1;
  bool negative = take_sign(&next);
  if (!g_ascii_isdigit(*next))
    return false;
  long size = 0;
  for (; g_ascii_isdigit(*next); next++)
    size = MIN(10 * size + (*next - '0'), 99999);
  *exponent += negative ? -size : size;
  *at = next;
  return true;
}

/* Where the digits and the power of ten are both exact doubles, one operation rounds correctly. */
static double real_of(Digits *digits, long exponent) {
  static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  if (digits->count <= 19 && digits->value <= UINT64_C(1) << 53 &&
      ABS(exponent) <= EXACT_POWER_LIMIT)
    return exponent < 0 ? (double)digits->value / powers[-exponent]
                        : (double)digits->value * powers[exponent];
  char *end = digits->text + digits->count;
  *end++ = 'e';
  *end++ = exponent < 0 ? '-' : '+';
  for (long unit = 100000; unit > 0; unit /= 10)
    *end++ = (char)('0' + ABS(exponent) / unit % 10);
  *end = '\0';
  return g_ascii_strtod(digits->text, nullptr);
}

NumeralKind numeral_read(Numeral *value, const char *text, const NumeralStyle *style) {
  const char *at = text;
  bool negative = take_sign(&at);
  if (!take(&at, style->before))
    return NUMERAL_NONE;
  negative = negative || (style->before[0] && take_sign(&at));
  Digits digits;
  digits.count = digits.value = 0;
  if (!take_whole_part(&at, &digits, style->mark))
    return NUMERAL_NONE;
  bool has_mark = *at == style->mark;
  at += has_mark;
  long exponent = has_mark ? -(long)take_digits(&at, &digits) : 0;
  bool has_exponent = take_exponent(&at, &exponent);
  if (digits.count == 0 || !take(&at, style->after) || *at)
    return NUMERAL_NONE;

  size_t zeros = 0;
  while (zeros < digits.count && digits.text[zeros] == '0')
    zeros++;
  if (!has_mark && !has_exponent) {
    value->integer = (int64_t)(negative ? 0 - digits.value : digits.value);
    bool fits = digits.count - zeros <= 19 && digits.value <= (uint64_t)INT64_MAX + negative;
    return fits ? NUMERAL_INTEGER : NUMERAL_OUT_OF_RANGE;
  }
  double size = real_of(&digits, exponent);
  value->real = negative ? -size : size;
  return isfinite(size) && (size > 0 || zeros == digits.count) ? NUMERAL_REAL
                                                               : NUMERAL_OUT_OF_RANGE;
}

static bool is_unit(const char *text) {
  if (!g_utf8_validate(text, -1, nullptr))
    return false;
  bool is_spaced = g_unichar_isspace(g_utf8_get_char(text));
  text = is_spaced ? g_utf8_next_char(text) : text;
  /* Such marks after a number may change its sign. */
  return g_utf8_strlen(text, -1) <= (is_spaced ? SPACED_UNIT_LETTERS_LIMIT : UNIT_LETTERS_LIMIT) &&
         !strpbrk(text, " -+().,:") && !strstr(text, "−");
}

/* Passes over $, R$, US$ or a common code. Other letters before a number make a name, as in A12. */
static bool take_currency(const char **at) {
  static const char *const codes[] = {"USD", "EUR", "GBP", "JPY", "CNY", "CHF", "CAD", "AUD",
                                      "INR", "BRL", "SEK", "NOK", "DKK", "PLN", "MXN", "KRW"};
  for (size_t k = 0; k < G_N_ELEMENTS(codes); k++)
    if (take(at, codes[k]))
      return true;
  const char *symbol = *at;
  while (symbol < *at + 2 && g_ascii_isupper(*symbol))
    symbol++;
  if (g_unichar_type(g_utf8_get_char_validated(symbol, -1)) != G_UNICODE_CURRENCY_SYMBOL)
    return false;
  *at = g_utf8_next_char(symbol);
  return true;
}

NumeralStyle numeral_style_of(const char *text, char mark) {
  NumeralStyle style = {.mark = mark};
  const char *end = text + strlen(text), *after = end;
  take_sign(&text);
  const char *next = text;
  if (take_currency(&next)) {
    next += *next == ' ' ? 1 : g_str_has_prefix(next, "\u00a0") ? 2 : 0;
    g_strlcpy(style.before, text, (size_t)(next - text) + 1);
  }
  while (after > text && !g_ascii_isdigit(after[-1]))
    after--;
  if (after > text && (size_t)(end - after) < sizeof style.after && is_unit(after))
    g_strlcpy(style.after, after, sizeof style.after);
  return style;
}

bool numeral_fits(const char *text, char mark) {
  NumeralStyle style = numeral_style_of(text, mark);
  Numeral value;
  return numeral_read(&value, text, &style) != NUMERAL_NONE;
}
