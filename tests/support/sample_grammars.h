/* Grammars of small programs, for tests that need no front end. */
#ifndef MLA_TESTS_SUPPORT_SAMPLE_GRAMMARS_H
#define MLA_TESTS_SUPPORT_SAMPLE_GRAMMARS_H

#include "grammar/cost.h"

/* A line of a program: its time, and the line that it may (or, if `always`, must) jump to. */
typedef struct {
  uint32_t time;
  size_t target;
  bool always;
} SampleLine;

/* By the paper's three rules, with marks for time, instructions, line and taken. */
const Kirchhoff *sample_grammar(Arena *arena, const SampleLine *lines, size_t count);
/* Knuth's Programs S, B and H. */
const Kirchhoff *sample_insertion(Arena *arena);
const Kirchhoff *sample_bubble(Arena *arena);
const Kirchhoff *sample_heapsort(Arena *arena);

/* Binds a cost such as "line(10) + 1", or fails the test. */
const Cost *sample_cost(Arena *arena, const Kirchhoff *kirchhoff, const char *text);

#endif
