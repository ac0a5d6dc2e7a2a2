/* An input at one size is a list of steps, each of which computes a whole column of values.
 *
 * All memory is taken while the list is built. A step that is the same in every run is run then,
 * and stays off the list. */
#ifndef MLA_INPUT_GENERATE_STEP_H
#define MLA_INPUT_GENERATE_STEP_H

#include "input/generate/fraction.h"
#include "input/generate/outcomes.h"
#include "input/random.h"

/* Each is more general than the one before. */
typedef enum { VALUE_INTEGER, VALUE_FRACTION, VALUE_REAL } ValueType;

typedef struct Step Step;
typedef struct StepProgram StepProgram;
/* Returns false after setting the recipe's fault. */
typedef bool StepAction(Step *step, StepProgram *recipe);

struct Step {
  const Expr *expr;
  StepAction *action;
  const Step *a, *b; /* the operands, which may be null */
  ValueType type;
  size_t length;
  size_t stride; /* 1, or 0 where one value stands for every key */
  bool varies;   /* from run to run */
  bool natural;  /* known to be at least 0 */
  bool shared;   /* has several readers, so none may overwrite it */
  bool oversize; /* a whole number that only fits as a double */
  union {
    void *values;
    int64_t *integers;
    WordFraction *fractions;
    double *reals;
  };
  const char *const *labels; /* if set, the integers are the ranks, from 0, of these texts */
  void *scratch;
  const void *source;  /* of data */
  size_t first_choice; /* under all(...) */
};

struct StepProgram {
  Arena *arena;
  Fault *fault;
  int64_t n;
  Step **steps;
  size_t step_count;
  size_t bytes;       /* taken so far */
  Outcomes *outcomes; /* if set, chance is enumerated instead of drawn */
  Random random;      /* of this run */
  size_t record;      /* the window or row of data that this run reads */
};

/* Here and below, null means that the recipe's fault is set. */
void *recipe_allocate(StepProgram *recipe, const Expr *expr, size_t count, size_t size);
/* Copies `draft`, gives it room for its values, and schedules or runs it. */
Step *recipe_add(StepProgram *recipe, Step draft);
/* The same, but it may write over an operand: key k must depend on the operands' key k alone. */
Step *recipe_add_in_place(StepProgram *recipe, Step draft);

/* Sets the fault, adding to the message which key and size it concerns. Returns false. */
bool step_fail(const Step *step, StepProgram *recipe, size_t key, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
bool step_overflow(const Step *step, StepProgram *recipe, size_t key);

static inline WordFraction step_fraction(const Step *step, size_t key) {
  key *= step->stride;
  return step->type == VALUE_INTEGER ? fraction_exact(step->integers[key], 1)
         : step->type == VALUE_REAL  ? fraction_real(step->reals[key])
                                     : step->fractions[key];
}

static inline bool step_is_constant(const Expr *expr) {
  return expr->kind <= KIND_FUNCTION && !expr_find(expr, OP_PART);
}

/* arithmetic.c. The conversions pass null through. */
const Step *step_constant(StepProgram *recipe, const Expr *expr);
const Step *step_positions(StepProgram *recipe, const Expr *expr, size_t length);
/* To integers, this faults on a value that is not whole. */
const Step *step_convert(StepProgram *recipe, const Step *step, ValueType type);
/* As integers where the values are known to be whole, else as reals. */
const Step *step_as_keys(StepProgram *recipe, const Step *step);
/* `b` is absent for an operator of one argument. */
const Step *step_arithmetic(StepProgram *recipe, const Expr *expr, const Step *a, const Step *b);

/* jumps.c. A leaf is where arithmetic on columns starts: i, a part, a distribution or a constant.
 */
bool step_is_leaf(const Expr *expr);
/* Whether it rounds or compares a value that doubles only approximate, and that may be at a jump.
 */
bool step_may_miss_jump(const Expr *expr);
/* Corrects such a step. `leaves` are those of its expression, in order and without the constants.
 * They and its operands `a` and `b` must be shared. */
const Step *step_settled(StepProgram *recipe, const Step *jump, const Step *a, const Step *b,
                         const Step *const *leaves, size_t leaf_count);

/* chance.c. `b` is absent for a distribution with one parameter. */
const Step *step_distribution(StepProgram *recipe, const Expr *expr, const Step *a, const Step *b,
                              size_t length);
/* Without a sequence, it shuffles 1..n. */
const Step *step_shuffled(StepProgram *recipe, const Expr *expr, const Step *sequence);

/* order.c: sorted, reversed or ranks. */
const Step *step_ordered(StepProgram *recipe, const Expr *expr, const Step *sequence);

#endif
