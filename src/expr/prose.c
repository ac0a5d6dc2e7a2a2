#include "expr/prose.h"

#include "expr/print.h"

Prose prose_keep(Arena *arena, Prose list) {
  Prose *parts = ARENA_ARRAY(arena, Prose, list.count);
  for (size_t k = 0; k < list.count; k++)
    parts[k] = list.parts[k];
  return (Prose){PROSE_PARTS, .parts = parts, list.count};
}

Prose prose_clauses(Arena *arena, Prose first, Prose second) {
  return PROSE(arena, first, prose_is_empty(first) || prose_is_empty(second) ? "" : "; ", second);
}

const Expr *size_statement(Arena *arena, Op op, int64_t size) {
  return expr_written(arena, op, expr_symbol(arena, "n"), expr_integer(arena, size));
}

Prose prose_sizes(Arena *arena, int64_t from, int64_t period) {
  if (period == 1)
    return PROSE(arena, "for ", size_statement(arena, OP_IS_AT_LEAST, from));
  return PROSE(arena, "for ", size_statement(arena, OP_IS, from), ", ", from + period, ", ",
               from + 2 * period, " and so on");
}

bool prose_is_empty(Prose prose) {
  if (prose.kind != PROSE_PARTS)
    return prose.kind != PROSE_INTEGER && prose.kind != PROSE_FORMULA &&
           (!prose.text || !*prose.text);
  for (size_t k = 0; k < prose.count; k++)
    if (!prose_is_empty(prose.parts[k]))
      return false;
  return true;
}

static void append_plain(GString *out, Arena *arena, Prose prose) {
  if (prose_is_empty(prose))
    return;
  switch (prose.kind) {
  case PROSE_TEXT:
  case PROSE_CODE:
    g_string_append(out, prose.text);
    break;
  case PROSE_INTEGER:
    g_string_append_printf(out, "%" G_GINT64_FORMAT, prose.integer);
    break;
  case PROSE_FORMULA:
    g_string_append(out, expr_text(arena, prose.formula));
    break;
  case PROSE_PARTS:
    for (size_t k = 0; k < prose.count; k++)
      append_plain(out, arena, prose.parts[k]);
    break;
  case PROSE_TAG:
  case PROSE_TAG_SURE:
  case PROSE_TAG_DOUBTFUL:
    g_string_append_printf(out, out->len ? "   (%s)" : "%s", prose.text);
    break;
  }
}

char *prose_plain(Arena *arena, Prose prose) {
  if (prose_is_empty(prose))
    return nullptr;
  GString *out = g_string_new(nullptr);
  append_plain(out, arena, prose);
  return arena_take_string(arena, out);
}
