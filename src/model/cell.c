#include "model/cell.h"

#include "base/hash.h"

#include <stdckdint.h>
#include <string.h>

static size_t triangle(size_t rows) { return rows * (rows + 1) / 2; }

static size_t sum_count(const CellShape *shape) {
  return CELL_GROUPS * shape->free_count + triangle(shape->tracked_count);
}

size_t cell_bytes(const CellShape *shape) {
  return sizeof(Cell) + sum_count(shape) * sizeof(Wide) +
         CELL_KEPT * shape->free_count * sizeof(uint64_t);
}

Cell *cell_new(Arena *arena, const CellShape *shape, int64_t n) {
  Cell *cell = arena_allocate(arena, 1, cell_bytes(shape));
  cell->n = n;
  return cell;
}

Wide *cell_sums(const Cell *cell, const CellShape *shape, size_t group) {
  return (Wide *)cell->data + group * shape->free_count;
}

Wide *cell_products(const Cell *cell, const CellShape *shape, size_t row) {
  return cell_sums(cell, shape, CELL_GROUPS) + triangle(row);
}

uint64_t *cell_kept(const Cell *cell, const CellShape *shape, size_t index) {
  return (uint64_t *)(cell->data + sum_count(shape)) + index * shape->free_count;
}

static void keep(Cell *cell, const CellShape *shape, uint64_t hash, const uint64_t *counts,
                 uint64_t unit) {
  if (cell->kept_count == CELL_KEPT && hash >= cell->kept_hashes[CELL_KEPT - 1])
    return;
  size_t last = MIN(cell->kept_count, CELL_KEPT - 1), at = last;
  size_t bytes = shape->free_count * sizeof *counts;
  for (; at > 0 && cell->kept_hashes[at - 1] > hash; at--)
    cell->kept_hashes[at] = cell->kept_hashes[at - 1];
  memmove(cell_kept(cell, shape, at + 1), cell_kept(cell, shape, at), (last - at) * bytes);
  for (size_t k = 0; k < shape->free_count; k++)
    cell_kept(cell, shape, at)[k] = (counts[k] + unit / 2) / unit;
  cell->kept_hashes[at] = hash;
  cell->kept_count = last + 1;
}

static bool add_multiples(Wide *sums, uint64_t factor, const uint64_t *counts, size_t count) {
  bool overflow = false;
  for (size_t k = 0; k < count; k++)
    overflow |= ckd_add(&sums[k], sums[k], (Wide)factor * counts[k]);
  return !overflow;
}

bool cell_add_run(Cell *cell, const CellShape *shape, const CountedRun *run) {
  cell->runs++;
  uint64_t unit = MAX(shape->unit, 1), weight = 0;
  if (ckd_mul(&weight, run->weight, unit) ||
      ckd_add(&cell->weights[run->group], cell->weights[run->group], weight))
    return false;
  keep(cell, shape, hash_mix(run->number + HASH_STEP * (uint64_t)cell->n), run->free_counts, unit);
  bool fits = add_multiples(cell_sums(cell, shape, run->group), run->weight, run->free_counts,
                            shape->free_count);
  for (size_t row = 0; fits && row < shape->tracked_count; row++) {
    uint64_t factor = 0;
    fits = !ckd_mul(&factor, weight, run->tracked_counts[row]) &&
           (factor == 0 ||
            add_multiples(cell_products(cell, shape, row), factor, run->tracked_counts, row + 1));
  }
  return fits;
}

bool cell_merge(Cell *cell, const CellShape *shape, const Cell *other) {
  bool overflow = false;
  cell->runs += other->runs;
  int64_t weight = 0; /* within 63 bits, so that a sum over all groups is within 127 */
  for (size_t group = 0; group < CELL_GROUPS; group++)
    overflow |= ckd_add(&cell->weights[group], cell->weights[group], other->weights[group]) ||
                ckd_add(&weight, weight, cell->weights[group]);
  for (size_t k = 0; k < sum_count(shape); k++)
    overflow |= ckd_add(&cell->data[k], cell->data[k], other->data[k]);
  for (size_t k = 0; k < other->kept_count; k++)
    keep(cell, shape, other->kept_hashes[k], cell_kept(other, shape, k), 1);
  return !overflow;
}

uint64_t cell_weight(const Cell *cell) {
  uint64_t weight = 0;
  for (size_t group = 0; group < CELL_GROUPS; group++)
    weight += cell->weights[group];
  return weight;
}

void wide_to_integer(mpz_ptr integer, Wide wide) {
  mpz_import(integer, 1, 1, sizeof wide, 0, 0, &wide);
}

/* total += weight * sum */
static void add_weighted(mpq_ptr total, mpq_srcptr weight, Wide sum, mpq_ptr spare) {
  if (mpq_sgn(weight) == 0 || sum == 0)
    return;
  wide_to_integer(mpq_numref(spare), sum);
  mpz_set_ui(mpq_denref(spare), 1);
  mpq_mul(spare, spare, weight);
  mpq_add(total, total, spare);
}

static void sum_form(mpq_ptr total, const Cell *cell, const CellShape *shape, size_t group,
                     Form form) {
  bool all = group == CELL_GROUPS;
  mpq_t spare;
  mpq_init(spare);
  mpq_set_ui(total, 0, 1);
  add_weighted(total, form_constant(form), all ? cell_weight(cell) : cell->weights[group], spare);
  for (size_t k = 0; k < form.count; k++) {
    Wide sum = 0; /* under 2^127: weights sum to under 2^63 */
    for (size_t g = all ? 0 : group; mpq_sgn(form.weights + k) && g < (all ? group : group + 1);
         g++)
      sum += cell_sums(cell, shape, g)[k];
    add_weighted(total, form.weights + k, sum, spare);
  }
  mpq_clear(spare);
}

static void divide(mpq_ptr value, uint64_t divisor) {
  mpz_mul_ui(mpq_denref(value), mpq_denref(value), divisor);
  mpq_canonicalize(value);
}

void cell_total(mpq_ptr total, const Cell *cell, const CellShape *shape, size_t group, Form form) {
  sum_form(total, cell, shape, group, form);
  divide(total, MAX(shape->unit, 1));
}

void cell_mean(mpq_ptr mean, const Cell *cell, const CellShape *shape, Form form) {
  sum_form(mean, cell, shape, CELL_GROUPS, form);
  divide(mean, cell_weight(cell));
}

/* The mean product of two combinations of the tracked quantities. */
static void mean_product(mpq_ptr result, const Cell *cell, const CellShape *shape, mpq_srcptr a,
                         mpq_srcptr b) {
  mpq_t inner, spare;
  mpq_inits(inner, spare, nullptr);
  mpq_set_ui(result, 0, 1);
  for (size_t i = 0; i < shape->tracked_count; i++) {
    mpq_set_ui(inner, 0, 1);
    for (size_t j = 0; mpq_sgn(a + i) && j < shape->tracked_count; j++)
      add_weighted(inner, b + j, cell_products(cell, shape, MAX(i, j))[MIN(i, j)], spare);
    mpq_mul(inner, inner, a + i);
    mpq_add(result, result, inner);
  }
  divide(result, cell_weight(cell));
  mpq_clears(inner, spare, nullptr);
}

bool cell_covariance(mpq_ptr covariance, const Cell *cell, const CellShape *shape, Form a, Form b) {
  if (shape->tracked)
    return false;
  mpq_t mean_a, mean_b;
  mpq_inits(mean_a, mean_b, nullptr);
  cell_mean(mean_a, cell, shape, a);
  cell_mean(mean_b, cell, shape, b);
  mpq_sub(mean_a, mean_a, form_constant(a));
  mpq_sub(mean_b, mean_b, form_constant(b));
  mpq_mul(mean_a, mean_a, mean_b);
  mean_product(covariance, cell, shape, a.weights, b.weights);
  mpq_sub(covariance, covariance, mean_a);
  mpq_clears(mean_a, mean_b, nullptr);
  return true;
}

static size_t find_tracked(const CellShape *shape, Form form) {
  for (size_t t = 0; t < shape->tracked_count; t++) {
    size_t k = 0;
    while (k <= form.count && mpq_equal(form.weights + k, shape->tracked[t].weights + k))
      k++;
    if (k > form.count)
      return t;
  }
  return shape->tracked_count;
}

bool cell_cost_variance(mpq_ptr variance, const Cell *cell, const CellShape *shape,
                        const Cost *cost) {
  g_autoptr(Arena) scratch = arena_new();
  Form form = cost_form(scratch, cost, cell->n);
  if (!form.weights || !shape->tracked)
    return form.weights && cell_covariance(variance, cell, shape, form, form);
  mpq_ptr weights = arena_rationals(scratch, shape->tracked_count);
  mpq_ptr factor = arena_rationals(scratch, 2), mean = factor + 1;
  for (size_t k = 0; k < cost->part_count; k++) {
    size_t t = find_tracked(shape, cost->parts[k].form);
    if (t == shape->tracked_count)
      return false;
    expr_rational(factor, cost->parts[k].coefficient, cell->n);
    mpq_add(weights + t, weights + t, factor);
  }
  cell_mean(mean, cell, shape, form);
  expr_rational(factor, cost->constant, cell->n);
  mpq_sub(mean, mean, factor);
  mpq_mul(mean, mean, mean);
  mean_product(variance, cell, shape, weights, weights);
  mpq_sub(variance, variance, mean);
  return true;
}

void cell_kept_values(double *values, const Cell *cell, const CellShape *shape, Form form) {
  for (size_t run = 0; run < cell->kept_count; run++)
    values[run] = 0;
  for (size_t k = 0; k <= form.count; k++) {
    double weight = rational_value(form.weights + k);
    for (size_t run = 0; weight != 0 && run < cell->kept_count; run++)
      values[run] += weight * (k < form.count ? (double)cell_kept(cell, shape, run)[k] : 1);
  }
}
