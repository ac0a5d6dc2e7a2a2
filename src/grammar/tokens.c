#include "grammar/tokens.h"

#include <string.h>

static bool is_word_character(char c) { return g_ascii_isalnum(c) || c == '_' || c & 0x80; }

static size_t token_length(const char *at) {
  static const char *const long_signs[] = {
      "<<=", ">>=", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=",
      "&&",  "||",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "::"};
  size_t length = 1;
  if (is_word_character(*at)) {
    while (is_word_character(at[length]) ||
           (g_ascii_isdigit(*at) && at[length] && strchr(".'", at[length])))
      length++;
  } else if (*at == '"' || *at == '\'') {
    while (at[length] && at[length] != *at && at[length] != '\n')
      length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    length += at[length] == *at;
  }
  for (size_t k = 0; length == 1 && k < G_N_ELEMENTS(long_signs); k++)
    if (at[0] == long_signs[k][0] && strncmp(at, long_signs[k], strlen(long_signs[k])) == 0)
      length = strlen(long_signs[k]);
  return length;
}

/* Of the blank or comment that starts here, or 0. */
static size_t gap_length(const char *at) {
  if (at[0] == '/' && at[1] == '*') {
    const char *end = strstr(at + 2, "*/");
    return end ? (size_t)(end + 2 - at) : strlen(at);
  }
  return at[0] == '/' && at[1] == '/'     ? strcspn(at, "\n")
         : at[0] == '\\' && at[1] == '\n' ? 2
                                          : g_ascii_isspace(*at) != 0;
}

CTokens tokens_of(Arena *arena, const char *text) {
  CTokens tokens = {};
  const char *line_start = text;
  bool in_directive = false;
  for (uint32_t line = 1; *text;) {
    size_t gap = gap_length(text), length = gap ? gap : token_length(text);
    in_directive = *text != '\n' && (in_directive || *text == '#');
    if (!gap)
      *ARENA_PUSH(arena, tokens.items, tokens.count) =
          (CToken){text, length, {line, (uint32_t)(text - line_start) + 1}, in_directive};
    for (; length; length--)
      if (*text++ == '\n') {
        line++;
        line_start = text;
      }
  }
  return tokens;
}

bool tokens_equal(const CToken *a, const CToken *b) {
  return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

bool token_is_word(const CToken *token) { return is_word_character(*token->text); }
