/* Builds MIX subjects from text and runs them, for the tests of the front end. */
#ifndef MLA_TESTS_FRONT_MIX_HARNESS_H
#define MLA_TESTS_FRONT_MIX_HARNESS_H

#include "front/mix/mix.h"
#include "tests/support/messages.h"

/* A program under test. Set `options` as needed between trial_new and trial_build. */
typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
  MixOptions options;
  MixDefinition definitions[4];
  MixStore stores[4];
  uint64_t step_limit;
  Subject *subject;
  uint64_t *counts;
  Fault fault;
  size_t widenings;
} Trial;

/* With byte size 64, the default definition of N and no stores. */
Trial *trial_new(Arena *arena, const char *code);
/* The text of a file in the source tree. */
const char *trial_file(Arena *arena, const char *path);
void trial_define(Trial *trial, const char *symbol, const char *value);
void trial_store(Trial *trial, const char *address);
/* False if the program has mistakes. */
bool trial_build(Trial *trial);
const char *trial_messages(Trial *trial);

/* Compiles and runs as training does, widening the grammar if need be. Checks Kirchhoff's law. */
bool trial_run(Trial *trial, int64_t n, const Keys *arguments);
bool trial_run_keys(Trial *trial, const int64_t *keys, size_t count);
/* The value of a selector, such as "line(3)", in the last run. */
int64_t trial_count(Trial *trial, const char *selector);

#endif
