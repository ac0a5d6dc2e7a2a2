/* The steps that chance decides: distributions and shuffles, drawn at random or enumerated. */
#include "input/generate/step.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

constexpr double POISSON_MEAN_LIMIT = 1e9; /* GSL counts in 32 bits */
constexpr double ZIPF_HIGHEST_LIMIT =
    1e12; /* beyond it, doubles cannot tell neighbours' shares apart */

static double real_at(const Step *step, size_t key) { return step->reals[key * step->stride]; }
static int64_t integer_at(const Step *step, size_t key) {
  return step->integers[key * step->stride];
}

/* What the parameters of a distribution lack, or null. */
static const char *unmet_need(Op op, double a, double b) {
  switch (op) {
  case OP_UNIFORM:
    return a <= b && isfinite(b - a) ? nullptr : "a low end that is at most its high end";
  case OP_NORMAL:
    return b >= 0 ? nullptr : "a deviation of at least 0";
  case OP_CHISQ:
    return a > 0 ? nullptr : "degrees of freedom above 0";
  case OP_EXPONENTIAL:
    return a > 0 ? nullptr : "a mean above 0";
  case OP_BERNOULLI:
    return a >= 0 && a <= 1 ? nullptr : "a probability from 0 to 1";
  case OP_GEOMETRIC:
    return a > 0 && a <= 1 ? nullptr : "a probability above 0 and at most 1";
  case OP_POISSON:
    return a >= 0 && a <= POISSON_MEAN_LIMIT ? nullptr : "a mean from 0 to 10^9";
  case OP_ZIPF:
    return a >= 1 && a <= ZIPF_HIGHEST_LIMIT && a == floor(a) && b >= 0
               ? nullptr
               : "a whole highest value from 1 to 10^12 and an exponent of at least 0";
  default:
    return nullptr;
  }
}

static bool check_parameters(Step *step, StepProgram *recipe) {
  Op op = step->expr->op;
  for (size_t k = 0; k < step->length; k++) {
    double a = fraction_value(step_fraction(step->a, k));
    double b = step->b ? fraction_value(step_fraction(step->b, k)) : 0;
    const char *need =
        op == OP_INTEGER && step->b && integer_at(step->a, k) > integer_at(step->b, k)
            ? "a lowest value that is at most its highest"
            : unmet_need(op, a, b);
    if (!need)
      continue;
    if (step->b)
      step_fail(step, recipe, k, "%s needs %s, but has %.15g and %.15g", op_info(op)->name, need, a,
                b);
    else
      step_fail(step, recipe, k, "%s needs %s, but has %.15g", op_info(op)->name, need, a);
    recipe->fault->too_large =
        (op == OP_ZIPF && a > ZIPF_HIGHEST_LIMIT) || (op == OP_POISSON && a > POISSON_MEAN_LIMIT);
    return false;
  }
  return true;
}

static uint64_t integer_choices(const Step *step, size_t key) {
  return (uint64_t)integer_at(step->b, key) - (uint64_t)integer_at(step->a, key) + 1;
}

/* The hot loops work on copies, which their own stores cannot alias. */
static bool draw_integers(Step *original, StepProgram *recipe) {
  Random random = recipe->random;
  const int64_t *low = original->a->integers, *high = original->b->integers;
  size_t low_stride = original->a->stride, high_stride = original->b->stride;
  for (int64_t *out = original->integers, *end = out + original->length; out < end; out++) {
    *out = (int64_t)((uint64_t)*low + random_below(&random, (uint64_t)*high - (uint64_t)*low + 1));
    low += low_stride;
    high += high_stride;
  }
  recipe->random = random;
  return true;
}

static bool draw_uniform(Step *step, StepProgram *recipe) {
  Random random = recipe->random;
  Step low = *step->a, high = *step->b;
  for (size_t k = 0, length = step->length; k < length; k++)
    step->reals[k] =
        real_at(&low, k) + (real_at(&high, k) - real_at(&low, k)) * random_unit(&random);
  recipe->random = random;
  return true;
}

static bool draw_bernoulli(Step *step, StepProgram *recipe) {
  Random random = recipe->random;
  Step chance = *step->a;
  for (size_t k = 0, length = step->length; k < length; k++)
    step->integers[k] = random_unit(&random) < real_at(&chance, k);
  recipe->random = random;
  return true;
}

static double standard_exponential(Random *random) { return 0 - log(1 - random_unit(random)); }

/* Normal, exponential or chi-square. */
static bool draw_unbounded(Step *step, StepProgram *recipe) {
  Op op = step->expr->op;
  double pair[2] = {0, 0};
  for (size_t k = 0; k < step->length; k++) {
    double a = real_at(step->a, k);
    if (op == OP_NORMAL && k % 2 == 0)
      random_normal_pair(&recipe->random, pair);
    step->reals[k] = op == OP_NORMAL        ? a + real_at(step->b, k) * pair[k % 2]
                     : op == OP_EXPONENTIAL ? a * standard_exponential(&recipe->random)
                                            : 2 * random_gamma(&recipe->random, a / 2);
    if (!isfinite(step->reals[k]))
      return step_fail(step, recipe, k, "this distribution gave a value that is too large");
  }
  return true;
}

static bool draw_geometric(Step *step, StepProgram *recipe) {
  double rate = 0;
  for (size_t k = 0; k < step->length; k++) {
    if (k == 0 || step->a->stride)
      rate = -log1p(-real_at(step->a, k));
    double failures = standard_exponential(&recipe->random) / rate;
    if (!(failures < 0x1p63))
      return step_overflow(step, recipe, k);
    step->integers[k] = (int64_t)failures + 1;
  }
  return true;
}

static bool draw_poisson(Step *step, StepProgram *recipe) {
  gsl_rng generator = random_as_gsl(&recipe->random);
  for (size_t k = 0; k < step->length; k++)
    step->integers[k] = gsl_ran_poisson(&generator, real_at(step->a, k));
  return true;
}

static bool draw_zipf(Step *step, StepProgram *recipe) {
  Zipf *zipf = step->scratch;
  for (size_t k = 0; k < step->length; k++) {
    if (zipf->highest != real_at(step->a, k) || zipf->exponent != real_at(step->b, k))
      *zipf = zipf_prepare(real_at(step->a, k), real_at(step->b, k));
    step->integers[k] = random_zipf(&recipe->random, zipf);
  }
  return true;
}

/* A Bernoulli choice whose 0 cannot happen has the single digit 0, which then stands for 1. */
static bool read_choices(Step *step, StepProgram *recipe) {
  const OutcomeDigit *choices = recipe->outcomes->choices + step->first_choice;
  for (size_t k = 0; k < step->length; k++) {
    int64_t lowest = step->expr->op == OP_INTEGER
                         ? integer_at(step->a, k)
                         : choices[k].radix == 1 && step_fraction(step->a, k).top != 0;
    step->integers[k] = lowest + choices[k].digit;
  }
  return true;
}

static bool within_limits(StepProgram *recipe, const Expr *expr, const char *passed_limit) {
  if (!passed_limit)
    return true;
  step_fail(&(Step){.expr = expr}, recipe, 0, "%s; use smaller sizes, or sample without all(...)",
            passed_limit);
  recipe->fault->too_large = true;
  return false;
}

static bool add_choice(StepProgram *recipe, const Step *step, size_t key) {
  if (step->b) /* integer, not bernoulli */
    return within_limits(recipe, step->expr,
                         outcomes_add(recipe->outcomes, integer_choices(step, key)));
  WordFraction chance = step_fraction(step->a, key);
  if (!chance.bottom)
    return step_fail(step, recipe, key,
                     "all(...) needs a probability that is a simple fraction, but this is %.15g",
                     chance.real);
  chance = fraction_reduced(chance);
  return within_limits(recipe, step->expr,
                       outcomes_add_biased(recipe->outcomes, (uint64_t)(chance.bottom - chance.top),
                                           (uint64_t)chance.top));
}

static const Step *enumerate(StepProgram *recipe, Step draft) {
  draft.action = read_choices;
  draft.first_choice = recipe->outcomes->choice_count;
  for (size_t k = 0; k < draft.length; k++)
    if (!add_choice(recipe, &draft, k))
      return nullptr;
  return recipe_add(recipe, draft);
}

const Step *step_distribution(StepProgram *recipe, const Expr *expr, const Step *a, const Step *b,
                              size_t length) {
  static StepAction *const actions[OP_COUNT] = {[OP_INTEGER] = draw_integers,
                                                [OP_UNIFORM] = draw_uniform,
                                                [OP_NORMAL] = draw_unbounded,
                                                [OP_CHISQ] = draw_unbounded,
                                                [OP_EXPONENTIAL] = draw_unbounded,
                                                [OP_BERNOULLI] = draw_bernoulli,
                                                [OP_GEOMETRIC] = draw_geometric,
                                                [OP_POISSON] = draw_poisson,
                                                [OP_ZIPF] = draw_zipf};
  Op op = expr->op;
  bool is_real = op >= OP_UNIFORM && op <= OP_EXPONENTIAL;
  Step draft = {.expr = expr,
                .action = actions[op],
                .a = a,
                .b = b,
                .type = is_real ? VALUE_REAL : VALUE_INTEGER,
                .length = length,
                .stride = length != 1,
                .varies = true,
                .natural = op == OP_INTEGER ? a->natural : !is_real,
                .scratch = op == OP_ZIPF ? ARENA_NEW(recipe->arena, Zipf) : nullptr};
  if (op == OP_INTEGER || !recipe->outcomes) {
    draft.a = step_convert(recipe, a, op == OP_INTEGER ? VALUE_INTEGER : VALUE_REAL);
    draft.b = draft.a ? step_convert(recipe, b, draft.a->type) : nullptr;
  }
  if (!draft.a || (b && !draft.b))
    return nullptr;
  /* As a step of its own, the check runs only once unless the parameters are random too. */
  Step check = {.expr = expr,
                .action = check_parameters,
                .a = draft.a,
                .b = draft.b,
                .length = a->stride || (b && b->stride) ? length : 1,
                .values = draft.a->values};
  if (!recipe_add(recipe, check))
    return nullptr;
  return recipe->outcomes ? enumerate(recipe, draft) : recipe_add(recipe, draft);
}

/* Fisher and Yates's shuffle, inside out: key k takes one of the first k + 1 places, and what was
 * there moves to the end. Reals move as their bits. */
static inline void insert_key(int64_t *keys, const Step *from, size_t k, uint64_t place) {
  keys[k] = keys[place];
  if (from)
    memcpy(&keys[place], &from->integers[k], sizeof *keys);
  else
    keys[place] = (int64_t)k + 1;
}

static bool shuffle_at_random(Step *step, StepProgram *recipe) {
  Random random = recipe->random;
  Step copy = *step;
  for (size_t k = 0; k < copy.length; k++)
    insert_key(copy.integers, copy.a, k, random_below(&random, k + 1));
  recipe->random = random;
  return true;
}

static bool shuffle_by_choices(Step *step, StepProgram *recipe) {
  const OutcomeDigit *choices = recipe->outcomes->choices + step->first_choice;
  Step copy = *step;
  for (size_t k = 0; k < copy.length; k++)
    insert_key(copy.integers, copy.a, k, k - choices[k].digit);
  return true;
}

const Step *step_shuffled(StepProgram *recipe, const Expr *expr, const Step *sequence) {
  Step draft = {.expr = expr,
                .action = recipe->outcomes ? shuffle_by_choices : shuffle_at_random,
                .a = sequence,
                .type = sequence ? sequence->type : VALUE_INTEGER,
                .length = sequence ? sequence->length : (size_t)recipe->n,
                .varies = true,
                .labels = sequence ? sequence->labels : nullptr,
                .first_choice = recipe->outcomes ? recipe->outcomes->choice_count : 0};
  for (size_t k = 0; recipe->outcomes && k < draft.length; k++)
    if (!within_limits(recipe, expr, outcomes_add(recipe->outcomes, k + 1)))
      return nullptr;
  return recipe_add(recipe, draft);
}
