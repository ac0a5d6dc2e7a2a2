/* Backwards, a parse names each rule before its nonterminals, and those from right to left. So a
 * stack of the depths that wait for their rules is all that it takes. */
#include "front/words/depths.h"

#include "grammar/depth.h"

#include <string.h>

/* This many steps are pushed whether or not a rule has them, which spares a hard branch. */
constexpr int USUAL_STEPS = 2;

typedef struct {
  uint32_t *steps; /* of its nonterminals */
  size_t count;
} Children;

struct Depths {
  Arena *arena;
  const Encoding *encoding;
  Children *children; /* by rule */
  GArray *waiting;
  Levels levels;
};

Depths *depths_new(Arena *arena, const Encoding *encoding) {
  const Grammar *scheme = encoding->grammar;
  Depths *depths = ARENA_NEW(arena, Depths);
  *depths = (Depths){.arena = arena,
                     .encoding = encoding,
                     .children = ARENA_ARRAY(arena, Children, scheme->rule_count),
                     .waiting = arena_own(arena, g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                                          (GDestroyNotify)g_array_unref),
                     .levels = {.width = scheme->rule_count + 1}};
  for (size_t r = 0; r < scheme->rule_count; r++) {
    const Rule *rule = &scheme->rules[r];
    Children *children = &depths->children[r];
    children->steps = ARENA_ARRAY(arena, uint32_t, rule->length + USUAL_STEPS);
    for (size_t k = 0; k < rule->length; k++)
      if (!scheme->symbols[rule->right[k]].terminal)
        children->steps[children->count++] = (uint32_t)rule->steps[k];
  }
  levels_extend(arena, &depths->levels, 1);
  return depths;
}

static bool replay(Depths *depths, WordParse parse) {
  Levels *levels = &depths->levels;
  memset(levels->sums, 0, levels->count * levels->width * sizeof *levels->sums);
  levels->count = 0;
  g_array_set_size(depths->waiting, (guint)parse.count + USUAL_STEPS);
  uint32_t *top = (uint32_t *)(void *)depths->waiting->data;
  *top++ = 0;
  for (size_t at = parse.count; at-- > 0;) {
    uint32_t depth = *--top;
    if (depth >= levels->count) {
      if (depth >= SCHEME_DEPTH_LIMIT)
        return false;
      levels_extend(depths->arena, levels, depth + 1);
    }
    levels_row(levels, depth)[parse.rules[at]]++;
    Children children = depths->children[parse.rules[at]];
    for (size_t k = 0; k < USUAL_STEPS; k++)
      top[k] = depth + children.steps[k];
    for (size_t k = USUAL_STEPS; k < children.count; k++)
      top[k] = depth + children.steps[k];
    top += children.count;
  }
  return true;
}

const Levels *depths_count(Depths *depths, WordParse parse, uint64_t *counts, Fault *fault) {
  if (!replay(depths, parse)) {
    fault_set(fault, STATUS_FAULT, depths->encoding->span,
              "a word of a scheme may have %d levels at most", SCHEME_DEPTH_LIMIT);
    fault->too_large = true;
    return nullptr;
  }
  const Grammar *scheme = depths->encoding->grammar;
  const Levels *levels = &depths->levels;
  size_t rule_count = scheme->rule_count, height = levels->count - 1;
  memset(counts + rule_count, 0, DEPTH_DEGREE * rule_count * sizeof *counts);
  for (size_t depth = 1; depth <= height; depth++)
    for (size_t r = 0; r < rule_count; r++) {
      uint64_t term = levels_row(levels, depth)[r];
      for (size_t power = 1; power <= DEPTH_DEGREE; power++)
        counts[depth_tally(scheme, r, power)] += term *= depth;
    }
  counts[height_tally(scheme)] = height;
  levels_row(levels, height)[rule_count] = 1;
  return levels;
}
