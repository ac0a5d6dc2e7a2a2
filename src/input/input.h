/* Distributions of inputs: generated, enumerated, or read from files.
 *
 * A run's input depends only on the seed, the input's definition, n and the run's number, so runs
 * can be made in any order by any worker, and all subjects see the same inputs. */
#ifndef MLA_INPUT_INPUT_H
#define MLA_INPUT_INPUT_H

#include "base/diagnostics.h"
#include "expr/expr.h"
#include "input/data/words.h"
#include "input/keys.h"
#include "input/sort.h"
#include "model/specimen.h"

constexpr int INPUT_LENGTH_LIMIT = 100000000;    /* keys in one sequence */
constexpr int INPUT_OUTCOMES_LIMIT = 1000000000; /* runs at one size under all(...) */

/* A sequence or a scalar. It may use earlier parts, as OP_PART, and sees the same draw of them. */
typedef struct {
  const char *name;
  const Expr *value;
} InputPart;

typedef enum {
  ORIGIN_RANDOM,     /* independent draws, as many as are wanted */
  ORIGIN_EXHAUSTIVE, /* every outcome with its exact weight; also an input with no chance in it */
  ORIGIN_DATA,       /* from files */
} InputOrigin;

typedef struct Input Input;

/* Checks the definition and reads its files. Returns null after reporting what is wrong. */
[[nodiscard]] const Input *input_open(Arena *arena, const InputPart *parts, size_t part_count,
                                      Diagnostics *diagnostics);
/* The files of an input that is words(...), or null. Such an input cannot be drawn from. */
const WordFiles *input_words(const Input *input);
/* Data in its place: each record has a size as its key, and a run gets its value as the only part.
 */
const Input *input_of_records(Arena *arena, const Expr *words, const SortItem *records,
                              size_t count);
InputOrigin input_origin(const Input *input);
/* Whether it has an all(...). */
bool input_is_enumerated(const Input *input);

/* Adds all that it has read from files. */
void input_checksum(const Input *input, GChecksum *checksum);

/* The sizes that the data come in, ascending, if they fix them as rows(...) does. Else null. */
const int64_t *input_sizes(const Input *input, size_t *count);

/* How many runs there are at size n: UINT64_MAX if random, and 0 if the data have none. Fails if
 * all(...) cannot enumerate this size. */
[[nodiscard]] bool input_runs(const Input *input, int64_t n, uint64_t *runs, Fault *fault);

typedef struct {
  const Keys *parts;
  const Keys *arguments;
  int64_t n;
  /* Proportional to its probability; 1 unless exhaustive. A size's weights sum to under 2^63. */
  uint64_t weight;
  /* Runs in different groups are independent, even at different sizes: windows of a column that
   * overlap fall in the same group where they can, and rows take the groups in turn across sizes.
   * Otherwise it is run % group_count. */
  size_t group;
  uint64_t seed;    /* a separate stream, for the program's own random numbers */
  const char *file; /* under files(...), the one that it is; else null */
} Instance;

/* What a sampler is to make. The arguments are what a program wants of each input: expressions in
 * its parts, which draw no random numbers of their own. */
typedef struct {
  const Input *input;
  const Expr *const *arguments;
  size_t argument_count;
  uint64_t seed;
  int64_t n;
  size_t group_count;
} Sampling;

typedef struct Sampler Sampler;

/* Returns null, with a fault, if the input is undefined or too long at this size. */
[[nodiscard]] Sampler *sampler_new(Arena *arena, const Sampling *sampling, Fault *fault);
/* The instance is valid until the next draw. Consecutive runs are the cheapest. */
[[nodiscard]] bool sampler_draw(Sampler *sampler, uint64_t run, Instance *instance, Fault *fault);

/* Writes the instance to a new temporary folder. Returns an `input` declaration, on one line, that
 * reads it back exactly, or null if it cannot be written. */
char *instance_save(Arena *arena, const Input *input, const Instance *instance);
/* One input of that size; it has no parts if they are single numbers, words or whole files. */
Specimen input_specimen(Arena *arena, const Input *input, int64_t n, uint64_t seed);
/* The first few keys of each part, for a message. */
char *instance_preview(Arena *arena, const Input *input, const Instance *instance);

#endif
