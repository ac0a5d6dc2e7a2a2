/* Opens inputs from their text and draws from them, for the tests of this folder. */
#ifndef MLA_TESTS_INPUT_DRAWING_H
#define MLA_TESTS_INPUT_DRAWING_H

#include "input/input.h"
#include "tests/support/messages.h"

typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
  InputPart parts[8];
  size_t part_count;
  const Input *input; /* null after an error */
  Sampler *sampler;
  Fault fault;
} Drawing;

/* `text` is an expression or an `input` declaration, as if in a spec at `path`. */
Drawing *drawing_open_at(Arena *arena, const char *path, const char *text);
Drawing *drawing_open(Arena *arena, const char *text);
/* Makes the sampler, with 4 groups. `arguments` is a list of expressions, or null. */
bool drawing_prepare(Drawing *drawing, int64_t n, uint64_t seed, const char *arguments);
/* Opens and prepares, which must succeed. */
Drawing *drawing_start(Arena *arena, const char *text, int64_t n);
/* The draw must succeed. */
Instance drawing_draw(Drawing *drawing, uint64_t run);
uint64_t drawing_runs(Drawing *drawing, int64_t n);
/* The message that opening, preparing or drawing the first runs at size n ends in. */
const char *drawing_error(Drawing *drawing, int64_t n);

double keys_at(const Keys *keys, size_t k);
/* Separated by spaces. Whole reals end in a point, so the type shows. */
const char *keys_text(Arena *arena, const Keys *keys);

#endif
