#include "answer/algebra/solve.h"

#include "answer/algebra/compact.h"
#include "answer/algebra/functions.h"

/* The equations x = M x + b. Once eliminated, `entries` holds both triangular factors, so that each
 * further b takes only substitution. Unlike in series/elimination.h, the order cannot be planned
 * ahead: it follows the lengths of the fractions, which decide whether the field's limits hold. */
typedef struct {
  Field *field;
  size_t count;
  const Fraction **entries;
  const Fraction **repeats; /* by unknown: 1/(1 - the weight of returning to it) */
  size_t *order;            /* of elimination; unknown 0 is last */
} FractionMatrix;

static const Fraction **zeros(Field *field, size_t count) {
  const Fraction **array = ARENA_ARRAY(field_arena(field), const Fraction *, count);
  for (size_t k = 0; k < count; k++)
    array[k] = fraction_integer(field, 0);
  return array;
}

static const Fraction **entry(const FractionMatrix *matrix, size_t row, size_t column) {
  return &matrix->entries[row * matrix->count + column];
}

/* Moves to `step` the unknown whose elimination touches the fewest terms (Markowitz's rule). */
static void choose_pivot(FractionMatrix *matrix, size_t step) {
  size_t *order = matrix->order, best = step, least = SIZE_MAX;
  for (size_t k = step; k + 1 < matrix->count; k++) {
    size_t into = 0, from = 0;
    for (size_t other = step; other < matrix->count; other++) {
      into += other == k ? 0 : polynomial_length(*entry(matrix, order[other], order[k]));
      from += polynomial_length(*entry(matrix, order[k], order[other]));
    }
    if (into * from < least) {
      least = into * from;
      best = k;
    }
  }
  size_t pivot = order[best];
  order[best] = order[step];
  order[step] = pivot;
}

static void eliminate(FractionMatrix *matrix) {
  Field *field = matrix->field;
  for (size_t step = 0; step < matrix->count && !field_failure(field); step++) {
    choose_pivot(matrix, step);
    size_t pivot = matrix->order[step];
    matrix->repeats[pivot] = fraction_power(
        field, fraction_subtract(field, fraction_integer(field, 1), *entry(matrix, pivot, pivot)),
        -1);
    for (size_t i = step + 1; i < matrix->count; i++) {
      size_t row = matrix->order[i];
      const Fraction **factor = entry(matrix, row, pivot);
      *factor = fraction_multiply(field, *factor, matrix->repeats[pivot]);
      for (size_t j = step + 1; j < matrix->count && !fraction_is_zero(*factor); j++) {
        const Fraction **target = entry(matrix, row, matrix->order[j]);
        *target =
            fraction_add_product(field, *target, *factor, *entry(matrix, pivot, matrix->order[j]));
      }
    }
  }
}

/* Turns b into x. Unless `whole`, only x[0] is found. */
static void substitute(const FractionMatrix *matrix, const Fraction **b, bool whole) {
  Field *field = matrix->field;
  const size_t *order = matrix->order;
  for (size_t i = 0; i < matrix->count; i++)
    for (size_t j = 0; j < i; j++)
      b[order[i]] =
          fraction_add_product(field, b[order[i]], *entry(matrix, order[i], order[j]), b[order[j]]);
  for (size_t i = matrix->count; whole && i-- > 0;) {
    for (size_t j = i + 1; j < matrix->count; j++)
      b[order[i]] =
          fraction_add_product(field, b[order[i]], *entry(matrix, order[i], order[j]), b[order[j]]);
    b[order[i]] = fraction_multiply(field, b[order[i]], matrix->repeats[order[i]]);
  }
}

size_t solve_z(Field *field) {
  return field_index(field, (Variable){VARIABLE_SIZE, expr_symbol(field_arena(field), "z")});
}

static const Fraction *named_probability(const Problem *problem, const char *name) {
  if (problem->probabilities)
    return g_hash_table_lookup(problem->probabilities, name);
  Variable variable = {VARIABLE_PROBABILITY, expr_symbol(field_arena(problem->field), name)};
  return fraction_variable(problem->field, field_index(problem->field, variable));
}

const Fraction *solve_probability(const Problem *problem, const Equation *equation,
                                  const Production *production) {
  if (production->probability)
    return named_probability(problem, production->probability);
  const Fraction *rest = fraction_integer(problem->field, 1);
  for (size_t k = 0; k < equation->count; k++)
    if (equation->productions[k].probability)
      rest = fraction_subtract(problem->field, rest,
                               named_probability(problem, equation->productions[k].probability));
  return rest;
}

static const Fraction *times_power(Field *field, const Fraction *a, size_t variable,
                                   int64_t power) {
  return fraction_multiply(field, a,
                           fraction_power(field, fraction_variable(field, variable), power));
}

static const Fraction *times_size(Field *field, const Fraction *a, const Production *production) {
  int64_t size = FIELD_DEGREE_LIMIT + 1; /* stays so if the size fits no integer */
  expr_as_integer(production->size, &size);
  return times_power(field, a, solve_z(field), size);
}

/* Each different coefficient c has a variable for y^c. Exponents are then small whole numbers,
 * whatever the coefficients are. */
static const Fraction *times_cost(const Problem *problem, const Fraction *a,
                                  const Production *production) {
  for (size_t k = 0; k < problem->system->coefficient_count; k++) {
    const Expr *coefficient = problem->system->coefficients[k];
    bool is_zero = coefficient->op == OP_NUMBER && mpq_sgn(coefficient->number) == 0;
    if (production->uses[k] && !is_zero)
      a = times_power(problem->field, a,
                      field_index(problem->field, (Variable){VARIABLE_COST, coefficient}),
                      production->uses[k]);
  }
  return a;
}

/* By equation and production: the probability, times z^size and y^cost if so asked. */
static const Fraction ***weigh(const Problem *problem, bool sized, bool costed) {
  const EquationSystem *system = problem->system;
  const Fraction ***weights =
      ARENA_ARRAY(field_arena(problem->field), const Fraction **, system->count);
  for (size_t e = 0; e < system->count; e++) {
    const Equation *equation = &system->equations[e];
    weights[e] = zeros(problem->field, equation->count);
    for (size_t k = 0; k < equation->count; k++) {
      const Production *production = &equation->productions[k];
      const Fraction *weight = solve_probability(problem, equation, production);
      weight = sized ? times_size(problem->field, weight, production) : weight;
      weights[e][k] = costed ? times_cost(problem, weight, production) : weight;
    }
  }
  return weights;
}

static FractionMatrix eliminated_matrix(const Problem *problem, const Fraction ***weights) {
  Field *field = problem->field;
  size_t count = problem->system->count;
  FractionMatrix matrix = {field, count, zeros(field, count * count), zeros(field, count),
                           ARENA_ARRAY(field_arena(field), size_t, count)};
  for (size_t e = 0; e < count; e++) {
    const Equation *equation = &problem->system->equations[e];
    matrix.order[count - 1 - e] = e;
    for (size_t k = 0; k < equation->count; k++)
      for (size_t at = 0; at < equation->productions[k].unknown_count; at++) {
        const Fraction **target = entry(&matrix, e, equation->productions[k].unknowns[at]);
        *target = fraction_add(field, *target, weights[e][k]);
      }
  }
  eliminate(&matrix);
  return matrix;
}

const Fraction *solve_generating_function(const Problem *problem) {
  const EquationSystem *system = problem->system;
  const Fraction ***weights = weigh(problem, true, true);
  const Fraction **ends = zeros(problem->field, system->count);
  for (size_t e = 0; e < system->count; e++)
    for (size_t k = 0; k < system->equations[e].count; k++)
      if (system->equations[e].productions[k].unknown_count == 0)
        ends[e] = fraction_add(problem->field, ends[e], weights[e][k]);
  FractionMatrix matrix = eliminated_matrix(problem, weights);
  substitute(&matrix, ends, false);
  return ends[0];
}

/* A moment of the production's own cost plus those of its unknowns, which are independent:
 * known[j][u] is moment j of unknown u. */
static const Fraction *production_moment(Field *field, const Production *production,
                                         const Fraction **known[MOMENT_COUNT], size_t order) {
  static const int binomials[MOMENT_COUNT][MOMENT_COUNT] = {{1}, {1, 1}, {1, 2, 1}};
  const Fraction *moments[MOMENT_COUNT] = {fraction_integer(field, 1)};
  for (size_t j = 1; j <= order; j++)
    moments[j] = fraction_multiply(field, moments[j - 1], function_read(field, production->cost));
  for (size_t at = 0; at < production->unknown_count; at++) {
    size_t lowest = at + 1 == production->unknown_count ? order : 0;
    for (size_t j = order + 1; j-- > lowest;) {
      const Fraction *sum = fraction_integer(field, 0);
      for (size_t i = 0; i <= j; i++)
        sum = fraction_add_product(
            field, sum,
            fraction_multiply(field, fraction_integer(field, binomials[j][i]), moments[i]),
            known[j - i][production->unknowns[at]]);
      moments[j] = sum;
    }
  }
  return moments[order];
}

/* Moment j of an unknown is linear in moment j of the others, with the same matrix for every j.
 * The rest of its equation is what remains when those are set to zero. */
void solve_moments(const Problem *problem, bool sized, size_t highest,
                   const Fraction *moments[MOMENT_COUNT]) {
  g_assert(highest < MOMENT_COUNT);
  Field *field = problem->field;
  const EquationSystem *system = problem->system;
  const Fraction ***weights = weigh(problem, sized, false), **known[MOMENT_COUNT];
  FractionMatrix matrix = eliminated_matrix(problem, weights);
  for (size_t order = 0; order <= highest; order++) {
    const Fraction **rest = zeros(field, system->count);
    known[order] = zeros(field, system->count);
    if (order == 0 && !sized) {
      for (size_t e = 0; e < system->count; e++)
        rest[e] = fraction_integer(field, 1);
    } else {
      for (size_t e = 0; e < system->count; e++)
        for (size_t k = 0; k < system->equations[e].count; k++)
          rest[e] = fraction_add_product(
              field, rest[e], weights[e][k],
              production_moment(field, &system->equations[e].productions[k], known, order));
      substitute(&matrix, rest, order < highest);
    }
    known[order] = rest;
    moments[order] = rest[0];
  }
}
