#include "grammar/selector.h"

#include "base/spelling.h"
#include "expr/print.h"
#include "grammar/phrase.h"

#include <string.h>

typedef struct {
  Arena *arena;
  const Grammar *grammar;
  const char *subject;
  const Expr *selector;
  Diagnostics *diagnostics;
  size_t listing; /* the file that line numbers refer to */
  bool *matched;  /* by mark; one that two arguments match still counts once */
} SelectorMatch;

bool selector_names_function(const char *name, const char *function) {
  size_t skipped = strlen(function) - strlen(name);
  return g_str_has_suffix(function, name) && (skipped == 0 || function[skipped - 1] == ':');
}

static bool text_matches(const Mark *mark, const Expr *argument) {
  if (mark->selector == OP_CALLS)
    return selector_names_function(argument->text, mark->text);
  if (mark->selector == OP_TERMINAL || mark->selector == OP_RULE)
    return g_str_equal(argument->text, mark->text);
  g_autofree char *pattern = g_ascii_strdown(argument->text, -1);
  g_autofree char *text = g_ascii_strdown(mark->text, -1);
  return g_pattern_match_simple(pattern, text);
}

static bool line_matches(const SelectorMatch *match, const Mark *mark, const Expr *argument) {
  bool is_range = argument->op == OP_RANGE;
  int64_t first = 0, last = 0, line = (int64_t)mark->line;
  return expr_as_integer(is_range ? argument->args[0] : argument, &first) &&
         expr_as_integer(is_range ? argument->args[1] : argument, &last) &&
         mark->listing == match->listing && line > 0 && first <= line && line <= last;
}

static bool matches(const SelectorMatch *match, const Mark *mark, const Expr *argument) {
  if (mark->selector != match->selector->op)
    return false;
  if (!argument)
    return true;
  return argument->op == OP_TEXT ? mark->text && text_matches(mark, argument)
                                 : line_matches(match, mark, argument);
}

/* Steers the user to what the selector could have matched. */
static const char *hint_for(const SelectorMatch *match, const Expr *argument) {
  int64_t wanted = 0, nearest = 0;
  bool by_line = argument && expr_as_integer(argument, &wanted) && wanted > 0;
  Spelling spelling = spelling_start(argument && argument->text ? argument->text : "");
  for (size_t m = 0; m < match->grammar->mark_count; m++) {
    const Mark *mark = &match->grammar->marks[m];
    if (mark->selector != match->selector->op)
      continue;
    int64_t line = (int64_t)mark->line;
    if (by_line && mark->listing == match->listing &&
        (!nearest || ABS(line - wanted) < ABS(nearest - wanted)))
      nearest = line;
    else if (!by_line && mark->text)
      spelling_offer(&spelling, mark->text);
  }
  if (match->selector->op == OP_TERMINAL && argument && !*spelling.hint &&
      g_utf8_strlen(argument->text, -1) > 1)
    return "; a terminal is one character, and rule(...) counts a named alternative";
  if (!nearest)
    return arena_text(match->arena, spelling.hint);
  return arena_format(match->arena, "; the nearest line with %s is %" G_GINT64_FORMAT,
                      match->selector->op == OP_TAKEN ? "a jump" : "code", nearest);
}

/* Local labels such as 2H may stand on several lines, and their sum is hardly what was meant. */
static bool check_single_line(const SelectorMatch *match, const Expr *argument, const Mark *first,
                              const Mark *mark) {
  if (mark->selector != OP_LABEL || first->line == mark->line ||
      g_ascii_strcasecmp(argument->text, mark->text) != 0)
    return true;
  diagnose_error(match->diagnostics, argument->span,
                 "'%s' has the label %s on line %zu and on line %zu; choose one with line(...)",
                 match->subject, mark->text, first->line, mark->line);
  return false;
}

static bool match_phrase(SelectorMatch *match, const Expr *phrase) {
  Mark hidden = {};
  bool has_match = phrase_match(match->grammar, phrase->text, match->matched, &hidden);
  if (hidden.line)
    diagnose_error(match->diagnostics, phrase->span,
                   "this stands in a macro, or in a macro's arguments, at %s:%zu, where it cannot "
                   "be told from the rest; count the whole use of the macro, or make it a function",
                   match->grammar->listings[hidden.listing].name, hidden.line);
  else if (!has_match)
    diagnose_error(match->diagnostics, phrase->span,
                   "no code that '%s' can run has this as a whole expression or statement",
                   match->subject);
  return has_match && !hidden.line;
}

static bool match_argument(SelectorMatch *match, const Expr *argument) {
  if (argument && match->selector->op == OP_SOURCE)
    return match_phrase(match, argument);
  const Mark *first = nullptr;
  for (size_t m = 0; m < match->grammar->mark_count; m++) {
    const Mark *mark = &match->grammar->marks[m];
    if (!matches(match, mark, argument))
      continue;
    first = first ? first : mark;
    match->matched[m] = true;
    if (argument && !check_single_line(match, argument, first, mark))
      return false;
  }
  if (first)
    return true;
  const Expr *selector = match->selector;
  const Expr *part =
      expr_apply(match->arena, selector->op, NO_SPAN, &argument, argument != nullptr);
  diagnose_error(match->diagnostics, selector->span, "%s matches nothing in '%s'%s",
                 expr_text(match->arena, part), match->subject, hint_for(match, argument));
  return false;
}

static bool choose_listing(SelectorMatch *match, const Expr *name, bool lines_follow) {
  Spelling spelling = spelling_start(name->text);
  size_t namesakes = 0;
  for (size_t k = 0; lines_follow && k < match->grammar->listing_count; k++) {
    const char *path = match->grammar->listings[k].name;
    g_autofree char *base = g_path_get_basename(path);
    if (g_str_equal(name->text, path) || g_str_equal(name->text, base)) {
      match->listing = k;
      namesakes++;
    }
    if (g_str_equal(name->text, path))
      return true;
    spelling_offer(&spelling, base);
  }
  if (namesakes == 1)
    return true;
  if (namesakes)
    diagnose_error(match->diagnostics, name->span,
                   "'%s' has several files of this name; give its folder too, as in \"%s\"",
                   match->subject, match->grammar->listings[match->listing].name);
  else if (lines_follow)
    diagnose_error(match->diagnostics, name->span, "'%s' has no source file '%s'%s", match->subject,
                   name->text, spelling.hint);
  else
    diagnose_error(match->diagnostics, name->span, "expected a line number after the file's name");
  return false;
}

const int64_t *selector_bind(Arena *arena, const Grammar *grammar, const char *subject,
                             const Expr *selector, Diagnostics *diagnostics) {
  SelectorMatch match = {arena,
                         grammar,
                         subject,
                         selector,
                         diagnostics,
                         0,
                         ARENA_ARRAY(arena, bool, grammar->mark_count)};
  bool by_line = op_info(selector->op)->parameters[0] == 'l';
  bool sound = selector->count > 0 || match_argument(&match, nullptr);
  for (size_t k = 0; sound && k < selector->count; k++) {
    const Expr *argument = selector->args[k];
    bool lines_follow = k + 1 < selector->count && selector->args[k + 1]->op != OP_TEXT;
    sound = by_line && argument->op == OP_TEXT ? choose_listing(&match, argument, lines_follow)
                                               : match_argument(&match, argument);
  }
  int64_t *weights = sound ? ARENA_ARRAY(arena, int64_t, grammar->symbol_count) : nullptr;
  for (size_t m = 0; sound && m < grammar->mark_count; m++)
    /* A rule has a mark for its left side and one for its name, but is used once. */
    if (match.matched[m] && (selector->op != OP_RULE || !weights[grammar->marks[m].terminal]))
      weights[grammar->marks[m].terminal] += grammar->marks[m].weight;
  return weights;
}
