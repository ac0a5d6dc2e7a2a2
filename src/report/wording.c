#include "report/wording.h"

#include <math.h>

constexpr int TAB_WIDTH = 8;

const char *figure(Arena *arena, double value, int digits) {
  double magnitude = fabs(value);
  if (!isfinite(value))
    return "-";
  if (magnitude < 1e9 && (value == round(value) || magnitude >= pow(10, digits - 1)))
    return arena_format(arena, "%.0f", value + 0.0);
  return arena_format(arena, "%#.*g", digits, value);
}

const char *interval(Arena *arena, double low, double high, int digits) {
  return low < high ? arena_format(arena, "%s to %s", figure(arena, low, digits),
                                   figure(arena, high, digits))
                    : "-";
}

const char *printable(Arena *arena, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  GString *out = g_string_new(nullptr);
  size_t column = 0;
  for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
    gunichar character = g_utf8_get_char(at);
    do
      g_string_append_unichar(out, character == '\t'              ? ' '
                                   : g_unichar_iscntrl(character) ? 0xfffd
                                                                  : character);
    while (++column % TAB_WIDTH && character == '\t');
  }
  return arena_take_string(arena, out);
}

const char *equation_lines(Arena *arena, Exprs equations) {
  if (equations.count == 0)
    return nullptr;
  GString *out = g_string_new(nullptr);
  for (size_t k = 0; k < equations.count; k++)
    g_string_append_printf(out, "%s\n", expr_text(arena, equations.items[k]));
  return arena_take_string(arena, out);
}

Prose total_probability_prose(TotalProbability total) {
  return !total.value && total.is_below_one ? prose_text("less than 1")
                                            : prose_formula(total.value);
}

const char *study_title(Arena *arena, const char *topic, const Study *study) {
  return arena_format(arena, "%s%s%s%s%s", topic ? topic : "", topic ? " of " : "", study->subject,
                      study->given     ? ", by its "
                      : study->assumed ? ", by the "
                                       : " on ",
                      study->assumed ? "assumptions" : study->input);
}
