#include "grammar/phrase.h"

#include <string.h>

typedef struct {
  const char *text;
  size_t length, line, column;
  bool in_directive;
} Token;

typedef struct {
  Token *items;
  size_t count;
} Tokens;

constexpr int PREFIX_BINDING = 13;
constexpr int POSTFIX_BINDING = 14;

/* Loosest first. */
static const char *const binary_operators[] = {
    " , ",     " = += -= *= /= %= &= |= ^= <<= >>= ",
    " ? ",     " || ",
    " && ",    " | ",
    " ^ ",     " & ",
    " == != ", " < > <= >= ",
    " << >> ", " + - ",
    " * / % ",
};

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

static Tokens tokens_of(Arena *arena, const char *text) {
  Tokens tokens = {};
  const char *line_start = text;
  bool in_directive = false;
  for (size_t line = 1; *text;) {
    size_t gap = gap_length(text), length = gap ? gap : token_length(text);
    in_directive = *text != '\n' && (in_directive || *text == '#');
    if (!gap)
      *ARENA_PUSH(arena, tokens.items, tokens.count) =
          (Token){text, length, line, (size_t)(text - line_start) + 1, in_directive};
    for (; length; length--)
      if (*text++ == '\n') {
        line++;
        line_start = text;
      }
  }
  return tokens;
}

/* `list` has a space before and after each of its items. */
static bool is_among(const Token *token, const char *list) {
  for (const char *at = list + 1; *at; at = strchr(at, ' ') + 1)
    if (strncmp(at, token->text, token->length) == 0 && at[token->length] == ' ')
      return true;
  return false;
}

static bool ends_operand(const Token *token) {
  return is_among(token, " ) ] ++ -- ") || strchr("\"'", *token->text) ||
         (is_word_character(*token->text) && !is_among(token, " return else do case throw "));
}

/* How tightly a token holds what stands beside it; 0 if it is no operator. */
static int binding(Tokens tokens, size_t index) {
  const Token *token = &tokens.items[index];
  bool is_binary = index && ends_operand(token - 1);
  if (is_among(token, is_binary ? " . -> :: [ ( ++ -- " : " :: "))
    return POSTFIX_BINDING + 1;
  for (int level = 0; is_binary && level < (int)G_N_ELEMENTS(binary_operators); level++)
    if (is_among(token, binary_operators[level]))
      return level + 1;
  return is_among(token, " ! ~ - + * & ++ -- ") ? PREFIX_BINDING + 1 : 0;
}

/* That of the phrase's outermost operator. A statement needs no fence around it, and gets INT_MAX.
 */
static int outer_binding(Tokens phrase) {
  int loosest = INT_MAX, depth = 0;
  if (is_among(phrase.items, " if for while do switch return ") ||
      is_among(&phrase.items[phrase.count - 1], " ; } "))
    return INT_MAX;
  for (size_t k = 0; k < phrase.count; k++) {
    if (depth == 0 && binding(phrase, k))
      loosest = MIN(loosest, binding(phrase, k));
    depth += is_among(&phrase.items[k], " ( [ { ") - is_among(&phrase.items[k], " ) ] } ");
  }
  return loosest;
}

/* In "int *q" and "int cnt[n]", as in "x[0] * q", what follows the operand is not evaluated whole.
 * An initialization is. */
static bool follows_operand(Tokens text, size_t first, Tokens phrase) {
  const Token *before = first ? &text.items[first - 1] : nullptr;
  return before && !before->in_directive && ends_operand(before) &&
         !is_among(before, " ) ++ -- ") && !(phrase.count > 1 && is_among(&phrase.items[1], " = "));
}

/* "i < n" does not stand in "i < n - 1", nor "a[j]" in "p->a[j]". */
static bool stands_at(Tokens text, size_t first, Tokens phrase) {
  for (size_t k = 0; k < phrase.count; k++)
    if (text.items[first + k].length != phrase.items[k].length ||
        memcmp(text.items[first + k].text, phrase.items[k].text, phrase.items[k].length) != 0)
      return false;
  size_t end = first + phrase.count;
  int own = outer_binding(phrase);
  if (follows_operand(text, first, phrase) ||
      (first && is_among(&text.items[first - 1], " . -> :: ")))
    return false;
  bool holds_before =
      first && !is_among(&text.items[first - 1], " ( [ ++ -- ") && binding(text, first - 1) > own;
  return !holds_before && (end == text.count || binding(text, end) <= own);
}

static bool is_before(size_t line, size_t column, size_t other_line, size_t other_column) {
  return line < other_line || (line == other_line && column < other_column);
}

static bool is_within(const Mark *mark, size_t listing, const Token *first, const Token *last) {
  return mark->selector == OP_SOURCE && mark->listing == listing &&
         !is_before(mark->line, mark->column, first->line, first->column) &&
         !is_before(last->line, last->column, mark->line, mark->column);
}

/* Each copy of a template counts, but not a lambda within the phrase: only the functions that have
 * code at its earliest place. Marks come in an order in which their code can first run. */
static size_t flag_marks(const Grammar *grammar, size_t listing, const Token *first,
                         const Token *last, bool *matched) {
  const Mark *earliest = nullptr, *leader = nullptr;
  for (const Mark *mark = grammar->marks; mark < grammar->marks + grammar->mark_count; mark++)
    if (is_within(mark, listing, first, last) &&
        (!earliest || is_before(mark->line, mark->column, earliest->line, earliest->column)))
      earliest = mark;
  size_t count = 0;
  for (const Mark *mark = grammar->marks; earliest && mark < grammar->marks + grammar->mark_count;
       mark++) {
    if (!is_within(mark, listing, first, last))
      continue;
    leader = leader && leader->scope == mark->scope ? leader : mark;
    if (mark->line == earliest->line && mark->column == earliest->column) {
      count++;
      if (matched)
        matched[leader - grammar->marks] = true;
    }
  }
  return count;
}

static bool is_defined_macro(Tokens text, const Token *name) {
  for (const Token *token = text.items + 1; token < name; token++)
    if (token->in_directive && is_among(token - 1, " define ") && token->length == name->length &&
        memcmp(token->text, name->text, name->length) == 0)
      return true;
  return false;
}

/* A macro's code is all placed at its name, so what stands in its arguments has no place. A newer
 * clang gives an argument one place, however often the macro evaluates it. */
static bool is_in_macro(const Grammar *grammar, size_t listing, Tokens text, size_t at,
                        bool has_place) {
  for (size_t k = MAX(at, 1) - 1, depth = 0; k && !is_among(&text.items[k], " ; { } "); k--) {
    depth += is_among(&text.items[k], " ) ");
    if (!is_among(&text.items[k], " ( "))
      continue;
    const Token *name = &text.items[k - 1];
    if (depth == 0 && !is_among(name, " sizeof if while for switch return ") &&
        (has_place ? is_defined_macro(text, name)
                   : flag_marks(grammar, listing, name, name, nullptr) > 0))
      return true;
    depth -= depth > 0;
  }
  return !has_place && text.items[at].in_directive;
}

size_t phrase_match(const Grammar *grammar, const char *phrase, bool *matched, Mark *hidden) {
  g_autoptr(Arena) scratch = arena_new();
  Tokens wanted = tokens_of(scratch, phrase);
  size_t count = 0;
  for (size_t listing = 0; wanted.count && listing < grammar->listing_count; listing++) {
    Tokens text = tokens_of(scratch, grammar->listings[listing].text);
    for (size_t at = 0; at + wanted.count <= text.count; at++) {
      if (!stands_at(text, at, wanted))
        continue;
      const Token *first = &text.items[at], *last = first + wanted.count - 1;
      if (is_in_macro(grammar, listing, text, at,
                      flag_marks(grammar, listing, first, last, nullptr) > 0))
        *hidden = (Mark){.listing = listing, .line = first->line};
      else
        count += flag_marks(grammar, listing, first, last, matched);
    }
  }
  return count;
}
