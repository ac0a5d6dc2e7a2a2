#include "words/counter.h"

#include "words/earley.h"

struct WordCounter {
  const Dotted *dotted;
  Earley *earley;
  GString *gathered;
};

static void free_string(void *string) { g_string_free(string, TRUE); }

WordCounter *word_counter_new(Arena *arena, const Encoding *encoding,
                              Diagnostics *diagnostics G_GNUC_UNUSED) {
  WordCounter *counter = ARENA_NEW(arena, WordCounter);
  counter->dotted = dotted_new(arena, encoding);
  counter->earley = earley_new(arena, counter->dotted);
  counter->gathered = arena_own(arena, g_string_new(NULL), free_string);
  return counter;
}

const char *word_counter_summary(const WordCounter *counter G_GNUC_UNUSED) {
  return "a general parser";
}

bool word_counter_compile(WordCounter *counter G_GNUC_UNUSED,
                          Diagnostics *diagnostics G_GNUC_UNUSED) {
  return true;
}

bool word_counter_emit_llvm(WordCounter *counter, FILE *out,
                            Diagnostics *diagnostics G_GNUC_UNUSED) {
  fprintf(out, "; Words are counted by %s, which needs no code of its own.\n",
          word_counter_summary(counter));
  return true;
}

WordOutcome word_counter_count(WordCounter *counter, const uint8_t *letters, size_t length,
                               uint64_t *counts, size_t *stuck, Fault *fault) {
  WordOutcome outcome = earley_count(counter->earley, letters, length, counts, stuck, fault);
  if (outcome == WORD_AMBIGUOUS)
    fault_set(fault, STATUS_MISTAKE, counter->dotted->encoding->span,
              "a word has more than one parse");
  return outcome;
}

bool word_counter_expect(WordCounter *counter, const uint8_t *letters, size_t length,
                         const double *probabilities, double *counts, Fault *fault) {
  g_autoptr(Arena) scratch = arena_new();
  Forest *forest = forest_new(scratch, counter->dotted);
  return earley_grow_forest(counter->earley, letters, length, forest, fault) &&
         (forest_expect(forest, probabilities, counts) ||
          fault_set(fault, STATUS_MISTAKE, counter->dotted->encoding->span,
                    "a word's parses cannot be weighed: their probabilities are 0, or their sum "
                    "does not settle"));
}

void word_counter_begin(WordCounter *counter) { g_string_truncate(counter->gathered, 0); }

void word_counter_feed(WordCounter *counter, const uint8_t *letters, size_t length) {
  g_string_append_len(counter->gathered, (const char *)letters, (gssize)length);
}

WordOutcome word_counter_end(WordCounter *counter, uint64_t *counts, size_t *stuck, Fault *fault) {
  return word_counter_count(counter, (const uint8_t *)counter->gathered->str,
                            counter->gathered->len, counts, stuck, fault);
}
