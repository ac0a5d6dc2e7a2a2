/* One drawn input as text: a glimpse for a message, or files that give it back exactly. */
#include "input/definition.h"

#include "base/file.h"
#include "expr/print.h"

#include <inttypes.h>
#include <math.h>

constexpr int PREVIEW_KEYS = 8;
constexpr int PREVIEW_CHARACTERS = 32;

static void append_key(GString *out, const Keys *keys, size_t k, bool in_full) {
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  switch (keys->type) {
  case KEYS_INTEGER:
    g_string_append_printf(out, "%" PRId64, keys->integers[k]);
    break;
  case KEYS_REAL:
    g_string_append(
        out, g_ascii_formatd(digits, sizeof digits, in_full ? "%.16e" : "%g", keys->reals[k]));
    break;
  case KEYS_TEXT:
    g_string_append_c(out, '"');
    for (const char *at = keys->texts[k]; *at; at++) {
      if (!in_full && at - keys->texts[k] >= PREVIEW_CHARACTERS && (*at & 0xc0) != 0x80) {
        g_string_append(out, "...");
        break;
      }
      g_string_append_len(out, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
    }
    g_string_append_c(out, '"');
    break;
  }
}

char *instance_preview(Arena *arena, const Input *input, const Instance *instance) {
  GString *out = g_string_new(nullptr);
  for (size_t part = 0; part < input->part_count; part++) {
    const Keys *keys = &instance->parts[part];
    g_string_append_printf(out, "%s%s = %s", part ? "; " : "", input->parts[part].name,
                           keys->length ? "" : "(empty)");
    for (size_t k = 0; k < MIN(keys->length, PREVIEW_KEYS); k++) {
      g_string_append(out, k ? ", " : "");
      append_key(out, keys, k, false);
    }
    if (keys->length > PREVIEW_KEYS)
      g_string_append_printf(out, ", ... (%zu keys)", keys->length);
  }
  if (instance->file)
    g_string_append_printf(out, ", from '%s'", instance->file);
  return arena_take_string(arena, out);
}

/* Appends an expression for the keys, and writes the file that it names. */
static bool save_keys(GString *out, Arena *arena, const char *folder, const char *name,
                      const Keys *keys) {
  if (keys->single) {
    append_key(out, keys, 0, true);
    /* As a whole number it would overflow; the half is lost again in rounding. */
    g_string_append(out, keys->type == KEYS_REAL && fabs(keys->reals[0]) >= 0x1p63 ? " + 1/2" : "");
    return true;
  }
  if (keys->length == 0) {
    g_string_append(out, "each(0, 0)");
    return true;
  }
  g_autoptr(GString) row = g_string_new(nullptr);
  for (size_t k = 0; k < keys->length; k++) {
    append_key(row, keys, k, true);
    g_string_append_c(row, k + 1 < keys->length ? ' ' : '\n');
  }
  const char *path = arena_format(arena, "%s/%s.txt", folder, name);
  const Expr *text = expr_leaf(arena, OP_TEXT, KIND_TEXT, NO_SPAN, path);
  g_string_append(out, expr_text(arena, expr_combine(arena, OP_ROWS, text, nullptr)));
  return !file_replace(path, row->str, row->len);
}

/* The first rows(...) sets n when the input is read back. */
static bool first_row_gives_size(const Input *input, const Instance *instance) {
  for (size_t k = 0; k < input->part_count; k++)
    if (!instance->parts[k].single && instance->parts[k].length)
      return instance->parts[k].length == (size_t)instance->n;
  return instance->n == 0;
}

static bool save_size(GString *out, Arena *arena, const char *folder, const Input *input,
                      int64_t n) {
  const char *name = "size";
  for (size_t k = 0; k < input->part_count; k++)
    if (g_str_has_prefix(input->parts[k].name, name))
      name = arena_format(arena, "%s_", input->parts[k].name);
  Keys zeros = {.length = (size_t)n, .integers = ARENA_ARRAY(arena, int64_t, (size_t)n)};
  g_string_append_printf(out, "%s = ", name);
  bool saved = save_keys(out, arena, folder, name, &zeros);
  g_string_append(out, "; ");
  return saved;
}

char *instance_save(Arena *arena, const Input *input, const Instance *instance) {
  g_autofree char *folder = g_dir_make_tmp("mla-XXXXXX", nullptr);
  if (!folder)
    return nullptr;
  /* A row too long to write would only pin n, which the analysis can do as well. */
  bool needs_size = !first_row_gives_size(input, instance) && instance->n <= INPUT_LENGTH_LIMIT;
  bool is_plain = input->part_count == 1 && g_str_equal(input->parts[0].name, "keys") &&
                  !instance->parts[0].single && !needs_size;
  g_autoptr(GString) out = g_string_new(is_plain ? "input saved = " : "input saved { ");
  bool saved = !needs_size || save_size(out, arena, folder, input, instance->n);
  for (size_t k = 0; saved && k < input->part_count; k++) {
    if (!is_plain)
      g_string_append_printf(out, "%s%s = ", k ? "; " : "", input->parts[k].name);
    saved = save_keys(out, arena, folder, input->parts[k].name, &instance->parts[k]);
  }
  return saved ? arena_format(arena, "%s%s", out->str, is_plain ? "" : " }") : nullptr;
}
