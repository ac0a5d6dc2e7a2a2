#include "front/words/counter.h"

#include "front/words/ambiguity.h"
#include "front/words/direct.h"
#include "front/words/earley.h"
#include "front/words/regular.h"
#include "grammar/depth.h"

/* It has one of the three parsers. */
struct WordCounter {
  const Dotted *dotted;
  Direct *direct;
  Regular *regular;
  Earley *earley;
  bool is_ambiguous;
  GString *gathered;
};

static void free_string(void *string) { g_string_free(string, TRUE); }

static WordCounter *try_parser(Arena *arena, const Dotted *dotted, ParserKind kind) {
  if (kind == PARSER_REGULAR && grammar_is_scheme(dotted->encoding->grammar))
    return nullptr;
  const LrAutomaton *automaton = kind <= PARSER_TABLE ? lr_build(arena, dotted) : nullptr;
  WordCounter *counter = ARENA_NEW(arena, WordCounter);
  *counter = (WordCounter){.dotted = dotted,
                           .direct = automaton ? direct_new(arena, automaton, kind == PARSER_TABLE)
                                               : nullptr,
                           .regular = kind == PARSER_REGULAR ? regular_new(arena, dotted) : nullptr,
                           .earley = kind == PARSER_GENERAL ? earley_new(arena, dotted) : nullptr,
                           .gathered = arena_own(arena, g_string_new(nullptr), free_string)};
  return counter->direct || counter->regular || counter->earley ? counter : nullptr;
}

WordCounter *word_counter_new_of_kind(Arena *arena, const Encoding *encoding, ParserKind kind) {
  return try_parser(arena, dotted_new(arena, encoding), kind);
}

WordCounter *word_counter_new(Arena *arena, const Encoding *encoding, Diagnostics *diagnostics) {
  const Dotted *dotted = dotted_new(arena, encoding);
  /* A flow of control is too long to keep, and only the regular parser need not. */
  bool streams = encoding->block_count > 0;
  WordCounter *counter = try_parser(arena, dotted, streams ? PARSER_REGULAR : PARSER_DETERMINISTIC);
  if (!counter)
    counter = try_parser(arena, dotted, streams ? PARSER_DETERMINISTIC : PARSER_REGULAR);
  if (counter)
    return counter;
  counter = try_parser(arena, dotted, PARSER_GENERAL);
  counter->is_ambiguous = ambiguity_report(dotted, diagnostics);
  return counter;
}

bool word_counter_is_ambiguous(const WordCounter *counter) { return counter->is_ambiguous; }

const char *word_counter_summary(const WordCounter *counter) {
  return counter->direct         ? "a deterministic parser"
         : counter->regular      ? "a regular parser"
         : counter->is_ambiguous ? "a general parser with inside-outside"
                                 : "a general parser";
}

bool word_counter_compile(WordCounter *counter, Diagnostics *diagnostics) {
  return !counter->direct || direct_compile(counter->direct, diagnostics);
}

bool word_counter_emit_llvm(WordCounter *counter, FILE *out, Diagnostics *diagnostics) {
  if (counter->direct && direct_has_code(counter->direct))
    return direct_emit_llvm(counter->direct, out, diagnostics);
  fprintf(out, "; Words are counted by %s, which needs no code of its own.\n",
          word_counter_summary(counter));
  return true;
}

WordOutcome word_counter_count(WordCounter *counter, const uint8_t *letters, size_t length,
                               uint64_t *counts, size_t *stuck, Fault *fault) {
  if (counter->direct)
    return direct_count(counter->direct, letters, length, counts, stuck, fault);
  if (counter->regular) {
    regular_begin(counter->regular);
    regular_feed(counter->regular, letters, length);
    return regular_end(counter->regular, counts, stuck, fault);
  }
  WordOutcome outcome = earley_count(counter->earley, letters, length, counts, stuck, fault);
  if (outcome == WORD_AMBIGUOUS)
    fault_set(fault, STATUS_MISTAKE, counter->dotted->encoding->span,
              "a word has more than one parse");
  return outcome;
}

WordParse word_counter_parse(WordCounter *counter, const uint64_t *counts) {
  size_t count = 0;
  for (size_t r = 0; r < counter->dotted->rule_count; r++)
    count += counts[r];
  return (WordParse){
      counter->direct ? direct_log(counter->direct) : earley_log(counter->earley, count), count};
}

bool word_counter_expect(WordCounter *counter, const uint8_t *letters, size_t length,
                         const double *probabilities, uint64_t *counts, Fault *fault) {
  g_autoptr(Arena) scratch = arena_new();
  Forest *forest = forest_new(scratch, counter->dotted);
  return earley_grow_forest(counter->earley, letters, length, forest, fault) &&
         (forest_expect(forest, probabilities, counts) ||
          fault_set(fault, STATUS_MISTAKE, counter->dotted->encoding->span,
                    "a word's parses cannot be weighed: their probabilities are 0, or their sum "
                    "does not settle"));
}

bool word_counter_streams(const WordCounter *counter) { return counter->regular != nullptr; }

void word_counter_begin(WordCounter *counter) {
  if (counter->regular)
    regular_begin(counter->regular);
  g_string_truncate(counter->gathered, 0);
}

void word_counter_feed(WordCounter *counter, const uint8_t *letters, size_t length) {
  if (counter->regular)
    regular_feed(counter->regular, letters, length);
  else
    g_string_append_len(counter->gathered, (const char *)letters, (gssize)length);
}

WordOutcome word_counter_end(WordCounter *counter, uint64_t *counts, size_t *stuck, Fault *fault) {
  if (counter->regular)
    return regular_end(counter->regular, counts, stuck, fault);
  return word_counter_count(counter, (const uint8_t *)counter->gathered->str,
                            counter->gathered->len, counts, stuck, fault);
}
