#include "grammar/precedence.h"

#include <string.h>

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

/* `list` has a space before and after each of its items. */
static bool is_among(const CToken *token, const char *list) {
  for (const char *at = list + 1; *at; at = strchr(at, ' ') + 1)
    if (strncmp(at, token->text, token->length) == 0 && at[token->length] == ' ')
      return true;
  return false;
}

static bool ends_operand(const CToken *token) {
  return is_among(token, " ) ] ++ -- ") || strchr("\"'", *token->text) ||
         (token_is_word(token) && !is_among(token, " return else do case throw "));
}

/* How tightly a token holds what stands beside it; 0 if it is no operator. */
static int binding(CTokens tokens, size_t index) {
  const CToken *token = &tokens.items[index];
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
static int outer_binding(CTokens phrase) {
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
static bool follows_operand(CTokens text, size_t first, CTokens phrase) {
  const CToken *before = first ? &text.items[first - 1] : nullptr;
  return before && !before->in_directive && ends_operand(before) &&
         !is_among(before, " ) ++ -- ") && !(phrase.count > 1 && is_among(&phrase.items[1], " = "));
}

bool precedence_is_whole(CTokens text, size_t first, CTokens phrase) {
  size_t end = first + phrase.count;
  int own = outer_binding(phrase);
  if (follows_operand(text, first, phrase) ||
      (first && is_among(&text.items[first - 1], " . -> :: ")))
    return false;
  bool holds_before =
      first && !is_among(&text.items[first - 1], " ( [ ++ -- ") && binding(text, first - 1) > own;
  return !holds_before && (end == text.count || binding(text, end) <= own);
}

static bool is_defined_macro(CTokens text, const CToken *name) {
  for (const CToken *token = text.items + 1; token < name; token++)
    if (token->in_directive && is_among(token - 1, " define ") && tokens_equal(token, name))
      return true;
  return false;
}

static bool has_mark(const Grammar *grammar, size_t listing, const CToken *token) {
  for (const Mark *mark = grammar->marks; mark < grammar->marks + grammar->mark_count; mark++)
    if (mark_is_between(mark, listing, token->start, token->start))
      return true;
  return false;
}

/* Clang 22 gives an argument one place, however often the macro evaluates it. Earlier ones, which
 * made some models and IR files, put all of a macro's code at its name. */
bool precedence_is_in_macro(const Grammar *grammar, size_t listing, CTokens text, size_t at,
                            bool has_code) {
  for (size_t k = MAX(at, 1) - 1, depth = 0; k && !is_among(&text.items[k], " ; { } "); k--) {
    depth += is_among(&text.items[k], " ) ");
    if (!is_among(&text.items[k], " ( "))
      continue;
    const CToken *name = &text.items[k - 1];
    if (depth == 0 && !is_among(name, " sizeof if while for switch return ") &&
        (has_code ? is_defined_macro(text, name) : has_mark(grammar, listing, name)))
      return true;
    depth -= depth > 0;
  }
  return !has_code && text.items[at].in_directive;
}
