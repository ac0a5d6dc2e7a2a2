/* Models and reports get passed around, so a specimen holds no value from a user's files. */
#include "input/definition.h"

#include "base/hash.h"

#include <string.h>

static bool is_below(const Keys *keys, size_t a, size_t b) {
  return keys->type == KEYS_INTEGER ? keys->integers[a] < keys->integers[b]
         : keys->type == KEYS_REAL  ? keys->reals[a] < keys->reals[b]
                                    : strcmp(keys->texts[a], keys->texts[b]) < 0;
}

static SpecimenPart keep_part(Arena *arena, const char *name, const Keys *keys, bool is_ranked) {
  size_t count = MIN(keys->length, SPECIMEN_KEY_LIMIT);
  SpecimenPart part = {name, is_ranked, ARENA_ARRAY(arena, double, count), count};
  for (size_t k = 0; k < count; k++) {
    part.keys[k] = is_ranked                    ? 1
                   : keys->type == KEYS_INTEGER ? (double)keys->integers[k]
                                                : keys->reals[k];
    for (size_t other = 0; is_ranked && other < count; other++)
      part.keys[k] += is_below(keys, other, k);
  }
  return part;
}

Specimen input_specimen(Arena *arena, const Input *input, int64_t n, uint64_t seed) {
  Specimen specimen = {.n = n};
  bool has_data = false;
  for (size_t k = 0; k < input->part_count; k++)
    for (Op op = 0; op < OP_COUNT; op++) {
      if (!op_is_data(op) || !expr_find(input->parts[k].value, op))
        continue;
      /* The ranks of a text's letters would give the text away. */
      if (op != OP_COLUMN && op != OP_ROWS)
        return specimen;
      has_data = true;
    }
  g_autoptr(Arena) scratch = arena_new();
  Fault fault = {};
  uint64_t runs = 0;
  Sampler *sampler = input_runs(input, n, &runs, &fault) && runs
                         ? sampler_new(scratch, &(Sampling){input, nullptr, 0, seed, n, 1}, &fault)
                         : nullptr;
  /* The first outcome of an enumeration is far from typical. */
  uint64_t run = input->origin == ORIGIN_EXHAUSTIVE && runs ? hash_combine(seed, runs) % runs : 0;
  Instance instance;
  if (!sampler || !sampler_draw(sampler, run, &instance, &fault))
    return specimen;
  for (size_t k = 0; k < input->part_count && specimen.count < SPECIMEN_PART_LIMIT; k++) {
    const Keys *keys = &instance.parts[k];
    if (keys->length > 1)
      *ARENA_PUSH(arena, specimen.parts, specimen.count) =
          keep_part(arena, input->parts[k].name, keys, has_data || keys->type == KEYS_TEXT);
  }
  return specimen;
}
