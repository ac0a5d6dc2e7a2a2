#include "tests/front/mix/harness.h"

#include "expr/lower.h"
#include "grammar/selector.h"

static Span spec_span(Trial *trial, const char *text) {
  return source_whole(source_new(trial->arena, "spec.mla", text));
}

Trial *trial_new(Arena *arena, const char *code) {
  Trial *trial = ARENA_NEW(arena, Trial);
  *trial = (Trial){.arena = arena, .diagnostics = messages_catch(arena), .step_limit = 1000000000};
  trial->definitions[0] = (MixDefinition){"N", expr_parse(arena, "n"), NO_SPAN};
  trial->options = (MixOptions){.name = "p.mixal",
                                .code = source_whole(source_new(arena, "p.mixal", code)),
                                .declaration = spec_span(trial, "program p"),
                                .byte = 64,
                                .definitions = trial->definitions,
                                .definition_count = 1,
                                .stores = trial->stores,
                                .check = spec_span(trial, "check = sorted")};
  return trial;
}

const char *trial_file(Arena *arena, const char *path) {
  char *text = nullptr;
  g_autofree char *whole = g_test_build_filename(G_TEST_DIST, path, nullptr);
  g_assert_true(g_file_get_contents(whole, &text, nullptr, nullptr));
  return arena_own(arena, text, g_free);
}

void trial_define(Trial *trial, const char *symbol, const char *value) {
  trial->definitions[trial->options.definition_count++] =
      (MixDefinition){symbol, expr_parse(trial->arena, value), spec_span(trial, "define")};
}

void trial_store(Trial *trial, const char *address) {
  trial->stores[trial->options.store_count++] = (MixStore){address, spec_span(trial, "store")};
}

bool trial_build(Trial *trial) {
  trial->subject = mix_subject_new(trial->arena, &trial->options, trial->diagnostics);
  g_assert_true((trial->subject != nullptr) == (trial->diagnostics->error_count == 0));
  return trial->subject;
}

const char *trial_messages(Trial *trial) { return messages_text(trial->arena, trial->diagnostics); }

static int64_t occurrences(const Trial *trial, size_t r, size_t symbol) {
  const Rule *rule = &trial->subject->grammar->rules[r];
  int64_t total = 0;
  for (size_t k = 0; k < rule->length; k++)
    total += rule->right[k] == symbol ? (int64_t)trial->counts[r] : 0;
  return total;
}

static void assert_kirchhoff(const Trial *trial) {
  const Grammar *grammar = trial->subject->grammar;
  for (size_t s = 0; s < grammar->symbol_count; s++) {
    int64_t balance = s == 0;
    for (size_t r = 0; r < grammar->rule_count; r++)
      balance +=
          occurrences(trial, r, s) - (grammar->rules[r].left == s ? (int64_t)trial->counts[r] : 0);
    g_assert_true(grammar->symbols[s].terminal || balance == 0);
  }
}

bool trial_run(Trial *trial, int64_t n, const Keys *arguments) {
  Subject *subject = trial->subject;
  Run run = {.n = n, .arguments = arguments, .step_limit = trial->step_limit};
  for (bool widened = false;; widened = true) {
    g_assert_true(subject->methods->compile(subject, trial->diagnostics));
    trial->counts = ARENA_ARRAY(trial->arena, uint64_t, subject->grammar->rule_count);
    for (size_t r = 0; r < subject->grammar->rule_count; r++)
      trial->counts[r] = 12345;
    RunOutcome outcome = subject->methods->run(subject, &run, trial->counts, &trial->fault);
    if (outcome == RUN_DONE)
      assert_kirchhoff(trial);
    if (outcome != RUN_OUTSIDE_GRAMMAR)
      return outcome == RUN_DONE;
    g_assert_false(widened);
    trial->widenings++;
    if (!subject->methods->widen(subject, &run, &trial->fault))
      return false;
  }
}

bool trial_run_keys(Trial *trial, const int64_t *keys, size_t count) {
  return trial_run(trial, (int64_t)count, &(Keys){.length = count, .integers = keys});
}

int64_t trial_count(Trial *trial, const char *selector) {
  const Grammar *grammar = trial->subject->grammar;
  const int64_t *weights = selector_bind(trial->arena, grammar, "p",
                                         expr_parse(trial->arena, selector), trial->diagnostics);
  g_assert(weights);
  int64_t total = 0;
  for (size_t r = 0; r < grammar->rule_count; r++)
    for (size_t k = 0; k < grammar->rules[r].length; k++)
      total += weights[grammar->rules[r].right[k]] * (int64_t)trial->counts[r];
  return total;
}
