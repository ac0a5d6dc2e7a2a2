#include "front/mix/lines.h"

#include <string.h>

static const char *const directives[] = {"EQU", "ORIG", "CON", "ALF", "END", nullptr};

static void skip_while(Span *text, bool blank) {
  while (!span_is_empty(*text) &&
         (bool)g_unichar_isspace(g_utf8_get_char(span_chars(*text))) == blank)
    text->start += (size_t)g_utf8_skip[(guchar)*span_chars(*text)];
}

Span mix_take_token(Span *text) {
  skip_while(text, true);
  Span token = *text;
  skip_while(text, false);
  token.end = text->start;
  /* A comment may follow without a blank. */
  for (size_t at = token.start + 1; at < token.end; at++)
    if (strchr(";#", token.source->text[at]))
      token.end = text->start = at;
  return token;
}

char *mix_capitals(Arena *arena, Span span) {
  return arena_own(arena, g_ascii_strup(span_chars(span), (gssize)(span.end - span.start)), g_free);
}

static bool is_comment(Span token) {
  return span_is_empty(token) || strchr("*#;%\x1a", *span_chars(token)) ||
         g_str_has_prefix(span_chars(token), "--") || g_str_has_prefix(span_chars(token), "//");
}

static bool is_operation(const char *name) {
  return g_strv_contains(directives, name) || mix_operation_named(name).effect != MIX_INVALID;
}

static bool is_line_number(Span token) {
  size_t digits = strspn(span_chars(token), "0123456789"), length = token.end - token.start;
  return digits >= length ||
         (digits > 0 && digits + 1 == length && strchr(".:)", span_chars(token)[digits]));
}

/* A line without the number that a book prints before it. */
typedef struct {
  size_t number, indent;
  Span text;
} Text;

static Text *collect_texts(Arena *arena, Span code, size_t *count) {
  Text *texts = nullptr;
  for (size_t number = 1; code.start < code.end && *count <= MIX_STATEMENT_LIMIT; number++) {
    Span line = span_line(code, 1), rest = line, first = mix_take_token(&rest);
    code.start = line.end + 1;
    Span text = line;
    if (is_line_number(first)) {
      text = rest;
      first = mix_take_token(&rest);
    }
    if (!is_comment(first))
      *ARENA_PUSH(arena, texts, *count) = (Text){number, first.start - line.start, text};
  }
  return texts;
}

static void report_unknown(Arena *arena, Span operation, Diagnostics *diagnostics) {
  Spelling spelling = spelling_start(mix_capitals(arena, operation));
  mix_offer_operations(&spelling);
  for (size_t k = 0; directives[k]; k++)
    spelling_offer(&spelling, directives[k]);
  diagnose_error(diagnostics, operation, "MIX has no operation '%.40s'%s",
                 span_text(arena, operation), spelling.hint);
}

/* An operation may follow a label's colon without a blank. */
static Span take_label(Span *text) {
  Span token = mix_take_token(text);
  const char *colon = memchr(span_chars(token), ':', token.end - token.start);
  if (colon)
    token.end = text->start = (size_t)(colon + 1 - token.source->text);
  return token;
}

/* The words tell whether a line has a label. Where they leave a doubt, its column does. */
static bool has_label(Arena *arena, Span text, bool in_label_column) {
  const char *first = mix_capitals(arena, take_label(&text));
  const char *second = mix_capitals(arena, mix_take_token(&text));
  if (!is_operation(first))
    return in_label_column || is_operation(second) || g_str_has_suffix(first, ":");
  bool complete =
      !span_is_empty(mix_take_token(&text)) || !mix_operation_named(second).needs_operand;
  return in_label_column && is_operation(second) && complete;
}

MixSourceLine *mix_split_lines(Arena *arena, Span code, size_t *count, Diagnostics *diagnostics) {
  size_t text_count = 0, margin = SIZE_MAX, deepest = 0;
  const Text *texts = collect_texts(arena, code, &text_count);
  for (size_t k = 0; k < text_count; k++) {
    margin = MIN(margin, texts[k].indent);
    deepest = MAX(deepest, texts[k].indent);
  }
  MixSourceLine *lines = ARENA_ARRAY(arena, MixSourceLine, text_count + 1);
  for (*count = 0; *count < text_count;) {
    Text text = texts[*count];
    if (*count == MIX_STATEMENT_LIMIT) {
      diagnose_error(diagnostics, text.text, "a MIX program may have at most %d statements",
                     MIX_STATEMENT_LIMIT);
      break;
    }
    MixSourceLine *line = &lines[(*count)++];
    *line = (MixSourceLine){.number = text.number, .rest = text.text};
    line->label = (Span){code.source, text.text.start, text.text.start};
    if (has_label(arena, text.text, text.indent == margin && deepest > margin))
      line->label = take_label(&line->rest);
    line->operation = mix_take_token(&line->rest);
    const char *name = mix_capitals(arena, line->operation);
    if (g_str_equal(name, "END"))
      break;
    if (is_operation(name))
      continue;
    if (!is_comment(line->operation))
      report_unknown(arena, line->operation, diagnostics);
    line->operation.end = line->operation.start;
  }
  return lines;
}
