#include "answer/algebra/skeleton.h"

#include "answer/algebra/functions.h"

#include <flint/fmpq.h>
#include <flint/fmpq_mat.h>

constexpr int EQUATION_LIMIT = 24;

static bool is_idle(const Production *production, size_t equation) {
  return production->unknown_count == 1 && production->unknowns[0] == equation &&
         mpq_sgn(production->size->number) == 0;
}

static const Fraction *fraction_of(Field *field, const fmpq_t value) {
  mpq_ptr rational = arena_rationals(field_arena(field), 1);
  fmpq_get_mpq(rational, value);
  return fraction_number(field, rational);
}

/* The skeleton's count of a nonterminal, or its cost if `counted` is none, as a*n + b; else null.
 * It is so if each rule's share is a*size plus a difference of potentials, which telescopes. */
static const Fraction *total_by_size(const Problem *problem, size_t counted) {
  const EquationSystem *system = problem->system;
  slong rows = 0, row = 0, slope = (slong)system->count;
  for (size_t e = 0; e < system->count; e++)
    rows += (slong)system->equations[e].count;
  fmpq_mat_t matrix, shares, solution;
  fmpq_mat_init(matrix, rows, slope + 1);
  fmpq_mat_init(shares, rows, 1);
  fmpq_mat_init(solution, slope + 1, 1);
  for (size_t e = 0; e < system->count; e++)
    for (size_t k = 0; k < system->equations[e].count; k++, row++) {
      const Production *production = &system->equations[e].productions[k];
      if (is_idle(production, e))
        continue;
      fmpq *entries = fmpq_mat_entry(matrix, row, 0);
      fmpq_one(entries + e);
      for (size_t at = 0; at < production->unknown_count; at++)
        fmpq_sub_si(entries + production->unknowns[at], entries + production->unknowns[at], 1);
      fmpq_set_mpq(entries + slope, production->size->number);
      if (counted < system->count)
        fmpq_set_si(fmpq_mat_entry(shares, row, 0), e == counted, 1);
      else
        fmpq_set_mpq(fmpq_mat_entry(shares, row, 0), production->cost->number);
    }
  Field *field = problem->field;
  const Fraction *total = nullptr;
  if (fmpq_mat_can_solve_multi_mod(solution, matrix, shares))
    total = fraction_add_product(field, fraction_of(field, fmpq_mat_entry(solution, 0, 0)),
                                 fraction_of(field, fmpq_mat_entry(solution, slope, 0)),
                                 fraction_variable(field, function_n(field)));
  fmpq_mat_clear(solution);
  fmpq_mat_clear(shares);
  fmpq_mat_clear(matrix);
  return total;
}

static bool suits(const EquationSystem *system) {
  for (size_t e = 0; e < system->count; e++)
    for (size_t k = 0; k < system->equations[e].count; k++)
      if (system->equations[e].productions[k].cost->op != OP_NUMBER)
        return false;
  return system->count <= EQUATION_LIMIT;
}

bool skeleton_moments(const Problem *problem, const Fraction *moments[MOMENT_COUNT]) {
  const EquationSystem *system = problem->system;
  Field *field = problem->field;
  const Fraction *zero = fraction_integer(field, 0), *variance = zero;
  const Fraction *mean = suits(system) ? total_by_size(problem, system->count) : nullptr;
  for (size_t e = 0; mean && e < system->count; e++) {
    const Equation *equation = &system->equations[e];
    const Fraction *sums[MOMENT_COUNT] = {zero, zero, zero}; /* of probability*cost^k */
    for (const Production *p = equation->productions; p < equation->productions + equation->count;
         p++)
      for (int64_t k = 0; is_idle(p, e) && k < MOMENT_COUNT; k++) {
        const Fraction *cost = k ? fraction_power(field, fraction_number(field, p->cost->number), k)
                                 : fraction_integer(field, 1);
        sums[k] =
            fraction_add_product(field, sums[k], solve_probability(problem, equation, p), cost);
      }
    if (fraction_is_zero(sums[2]))
      continue;
    const Fraction *runs = total_by_size(problem, e);
    if (!runs)
      return false;
    const Fraction *leaving = fraction_subtract(field, fraction_integer(field, 1), sums[0]);
    const Fraction *run = fraction_divide(field, sums[1], leaving);
    mean = fraction_add_product(field, mean, runs, run);
    variance = fraction_add_product(
        field, variance, runs,
        fraction_add_product(field, fraction_divide(field, sums[2], leaving), run, run));
  }
  moments[1] = mean;
  moments[2] = mean ? fraction_add_product(field, variance, mean, mean) : nullptr;
  return mean;
}
