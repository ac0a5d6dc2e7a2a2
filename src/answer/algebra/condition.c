#include "answer/algebra/condition.h"

#include "answer/algebra/functions.h"

/* The factor 1 - ratio * z^period, and the least size that can occur. */
typedef struct {
  size_t z;
  const Fraction *ratio;
  int64_t period, least;
} Pole;

static const char several_poles[] =
    "the generating function has several poles in z, as when the marker counts in two loops or by "
    "steps of different sizes";

static int64_t order_in_z(Field *field, const Fraction *series, size_t z) {
  return polynomial_order(field, series, z) -
         polynomial_order(field, fraction_denominator(field, series), z);
}

/* False if `factor` is no binomial in z, or not the one that `pole` already has. */
static bool match_pole(Field *field, Pole *pole, const Fraction *factor) {
  int64_t period = polynomial_degree(field, factor, pole->z);
  const Fraction *head = polynomial_coefficient(field, factor, pole->z, 0);
  const Fraction *tail = polynomial_coefficient(field, factor, pole->z, period);
  if (polynomial_length(head) + polynomial_length(tail) != polynomial_length(factor))
    return false;
  const Fraction *ratio =
      fraction_divide(field, fraction_subtract(field, fraction_integer(field, 0), tail), head);
  if (pole->ratio)
    return period == pole->period && fraction_is_zero(fraction_subtract(field, ratio, pole->ratio));
  *pole = (Pole){pole->z, ratio, period, pole->least};
  return true;
}

static bool find_pole(Field *field, Pole *pole, const Fraction *series) {
  Factors factors = polynomial_factors(field, fraction_denominator(field, series));
  for (size_t k = 0; k < factors.count; k++)
    if (polynomial_degree(field, factors.factors[k].base, pole->z) > 0 &&
        !match_pole(field, pole, factors.factors[k].base))
      return false;
  return true;
}

/* The coefficient of x^k in 1/(1 - x)^m, with k = (n - shift)/period. As a polynomial in k it is
 * right from k = 1 - m on. */
static const Fraction *binomial(Field *field, const Pole *pole, int64_t shift, int64_t m) {
  const Fraction *n = fraction_variable(field, function_n(field));
  const Fraction *product = fraction_integer(field, m > 0);
  for (int64_t j = 1; j < m; j++)
    product = fraction_multiply(
        field, product,
        fraction_divide(field,
                        fraction_add(field, n, fraction_integer(field, j * pole->period - shift)),
                        fraction_integer(field, j * pole->period)));
  return product;
}

/* [z^n] series, over ratio^((n - least)/period). Raises `*from` to the size from which that holds.
 * Returns null if the sizes fall in several classes modulo the period. */
static const Fraction *coefficient_at_n(Field *field, const Pole *pole, const Fraction *series,
                                        int64_t *from) {
  const Fraction *bottom = fraction_denominator(field, series), *sum = fraction_integer(field, 0);
  int64_t offset = polynomial_order(field, bottom, pole->z);
  int64_t multiplicity = (polynomial_degree(field, bottom, pole->z) - offset) / pole->period;
  int64_t top = polynomial_degree(field, series, pole->z);
  for (int64_t power = 0; power <= top; power++) {
    const Fraction *term = polynomial_coefficient(field, series, pole->z, power);
    int64_t shift = power - offset;
    if (fraction_is_zero(term))
      continue;
    if ((shift - pole->least) % pole->period != 0)
      return nullptr;
    *from = MAX(*from, shift - pole->period * (multiplicity - 1));
    term = fraction_multiply(
        field, term, fraction_power(field, pole->ratio, (pole->least - shift) / pole->period));
    sum = fraction_add_product(field, sum, term, binomial(field, pole, shift, multiplicity));
  }
  return fraction_divide(field, sum, polynomial_coefficient(field, bottom, pole->z, offset));
}

static Prose sizes_that_hold(Arena *arena, const Pole *pole, int64_t from) {
  if (from < 0)
    from = (from % pole->period + pole->period) % pole->period;
  return pole->period > 1 || from > MAX(pole->least, 0) ? prose_sizes(arena, from, pole->period)
                                                        : (Prose){};
}

static Conditioning read_coefficients(Arena *arena, Field *field, const Pole *pole,
                                      const Fraction **moments, size_t highest) {
  int64_t from = pole->least;
  for (size_t k = 0; k <= highest; k++) {
    moments[k] = coefficient_at_n(field, pole, moments[k], &from);
    if (!moments[k])
      return (Conditioning){.refusal = "the moments depend on the remainder of n by the marker's "
                                       "step"};
  }
  return (Conditioning){.condition = sizes_that_hold(arena, pole, from)};
}

/* Without a pole there are finitely many sizes. A single one needs no conditioning. */
static Conditioning check_single_size(Arena *arena, Field *field, const Pole *pole,
                                      const Fraction *total) {
  if (polynomial_degree(field, total, pole->z) != polynomial_order(field, total, pole->z))
    return (Conditioning){.refusal = "the marker counts in no loop, so only a few sizes can occur"};
  return (Conditioning){.condition = PROSE(arena, "for ", size_statement(arena, OP_IS, pole->least),
                                           ", the only size that the marker gives")};
}

Conditioning condition_on_size(Arena *arena, Field *field, const Fraction *moments[MOMENT_COUNT],
                               size_t highest) {
  Pole pole = {.z = solve_z(field)};
  pole.least = order_in_z(field, moments[0], pole.z);
  for (size_t k = 0; k <= highest; k++)
    if (!find_pole(field, &pole, moments[k]))
      return (Conditioning){.refusal = several_poles};
  Conditioning result = pole.ratio ? read_coefficients(arena, field, &pole, moments, highest)
                                   : check_single_size(arena, field, &pole, moments[0]);
  for (size_t k = highest + 1; !result.refusal && k-- > 0;)
    moments[k] = fraction_divide(field, moments[k], moments[0]);
  return result;
}
