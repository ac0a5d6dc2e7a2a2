/* Each kept run and each group of runs is an equation that the marker must meet. One random
 * combination of them all, modulo 2^64, gives every count a fingerprint, and a marker is a few
 * counts whose fingerprints add up to that of n. What is found so is then checked exactly. */
#include "answer/marker.h"

#include "base/hash.h"
#include "grammar/deduce.h"

#include <flint/nmod_mat.h>

constexpr int LEAST_SIZES = 4;
constexpr int MOST_SUMMED = 3;
constexpr int TRIPLE_LIMIT = 1000;
constexpr int RANK_LIMIT = 300;
constexpr int SPARE_ROWS = 200;
static const mp_limb_t prime = 2147483647;

/* The sums of some runs of one size. */
typedef struct {
  const uint64_t *counts; /* of a kept run; else */
  const Wide *sums;
  uint64_t weight, n;
} RunSums;

typedef struct {
  const Mark *mark;
  uint64_t print;
} LineCount;

typedef struct {
  Arena *arena, *scratch;
  const Training *training;
  RunSums *equations;
  LineCount *candidates;
  size_t equation_count, candidate_count;
  GHashTable *by_print;
  uint64_t wanted;
} MarkerSearch;

static Wide count_in(RunSums equation, size_t k) {
  return equation.counts ? equation.counts[k] : equation.sums[k];
}

static void list_equations(MarkerSearch *search) {
  const Training *training = search->training;
  for (size_t c = 0; c < training->cell_count; c++) {
    const Cell *cell = training->cells[c];
    for (size_t k = 0; k < cell->kept_count; k++)
      *ARENA_PUSH(search->scratch, search->equations, search->equation_count) =
          (RunSums){cell_kept(cell, &training->shape, k), nullptr, 1, (uint64_t)cell->n};
    for (size_t g = 0; cell->runs > cell->kept_count && g < CELL_GROUPS; g++)
      *ARENA_PUSH(search->scratch, search->equations, search->equation_count) = (RunSums){
          nullptr, cell_sums(cell, &training->shape, g), cell->weights[g], (uint64_t)cell->n};
  }
}

/* By symbol. Each equation is taken less the first run, so that constants drop out. */
static uint64_t *symbol_prints(MarkerSearch *search) {
  const Kirchhoff *kirchhoff = search->training->kirchhoff;
  const Grammar *grammar = kirchhoff->grammar;
  Arena *arena = search->scratch;
  uint64_t *free_prints = ARENA_ARRAY(arena, uint64_t, kirchhoff->free_count);
  RunSums first = search->equations[0];
  for (size_t e = 1; e < search->equation_count; e++) {
    RunSums equation = search->equations[e];
    uint64_t factor = hash_mix(e);
    search->wanted += factor * equation.weight * (equation.n - first.n);
    for (size_t k = 0; k < kirchhoff->free_count; k++)
      free_prints[k] +=
          factor * (uint64_t)(count_in(equation, k) - equation.weight * count_in(first, k));
  }
  const Deduction *deduction =
      deduction_new(arena, kirchhoff, kirchhoff->free_rules, kirchhoff->free_count);
  uint64_t *prints = ARENA_ARRAY(arena, uint64_t, grammar->rule_count);
  uint64_t *constants = ARENA_ARRAY(arena, uint64_t, grammar->rule_count);
  deduction_apply(deduction, free_prints, prints);
  deduction_apply(deduction, ARENA_ARRAY(arena, uint64_t, kirchhoff->free_count), constants);
  uint64_t *symbols = ARENA_ARRAY(arena, uint64_t, grammar->symbol_count);
  for (size_t r = 0; r < grammar->rule_count; r++)
    for (size_t k = 0; k < grammar->rules[r].length; k++)
      symbols[grammar->rules[r].right[k]] += prints[r] - constants[r];
  return symbols;
}

/* Of counts that always agree, the first stands for all. */
static void list_candidates(MarkerSearch *search, const uint64_t *prints, Op selector) {
  const Grammar *grammar = search->training->kirchhoff->grammar;
  g_autoptr(GHashTable) by_line = g_hash_table_new(nullptr, nullptr);
  g_autoptr(GPtrArray) lines = g_ptr_array_new();
  for (const Mark *mark = grammar->marks; mark < grammar->marks + grammar->mark_count; mark++) {
    if (mark->selector != selector || !mark->line)
      continue;
    void *key = GSIZE_TO_POINTER(mark->line * grammar->listing_count + mark->listing);
    LineCount *candidate = g_hash_table_lookup(by_line, key);
    if (!candidate) {
      candidate = ARENA_NEW(search->scratch, LineCount);
      candidate->mark = mark;
      g_hash_table_insert(by_line, key, candidate);
      g_ptr_array_add(lines, candidate);
    }
    candidate->print += mark->weight * prints[mark->terminal];
  }
  for (guint k = 0; k < lines->len; k++) {
    LineCount *candidate = lines->pdata[k];
    if (candidate->print && !g_hash_table_contains(search->by_print, &candidate->print)) {
      g_hash_table_insert(search->by_print, &candidate->print, candidate);
      *ARENA_PUSH(search->scratch, search->candidates, search->candidate_count) = *candidate;
    }
  }
}

static const Expr *selector_of(const MarkerSearch *search, const Mark *mark) {
  const Grammar *grammar = search->training->kirchhoff->grammar;
  const Expr *line = expr_integer(search->arena, (int64_t)mark->line);
  const Expr *file =
      expr_leaf(search->arena, OP_TEXT, KIND_TEXT, NO_SPAN, grammar->listings[mark->listing].name);
  return expr_combine(search->arena, mark->selector, mark->listing ? file : line,
                      mark->listing ? line : nullptr);
}

static const Cost *bind(const MarkerSearch *search, const Expr *expr) {
  return cost_bind(search->arena, search->training->kirchhoff, "", expr,
                   diagnostics_new(search->scratch, nullptr));
}

/* Adds the constant that the first size calls for, and holds the sum against all that is known. */
static const Cost *complete(const MarkerSearch *search, const Expr *sum) {
  const Training *training = search->training;
  mpq_ptr mean = arena_rationals(search->scratch, 2), variance = mean + 1;
  const Cost *cost = bind(search, sum);
  if (!cost)
    return nullptr;
  Form form = cost_form(search->scratch, cost, 1);
  cell_mean(mean, training->cells[0], &training->shape, form);
  int64_t lack = training->cells[0]->n - mpz_get_si(mpq_numref(mean));
  for (size_t c = 0; c < training->cell_count; c++) {
    const Cell *cell = training->cells[c];
    cell_mean(mean, cell, &training->shape, form);
    if (mpq_cmp_si(mean, cell->n - lack, 1) != 0 ||
        (cell_covariance(variance, cell, &training->shape, form, form) && mpq_sgn(variance)))
      return nullptr;
  }
  return lack ? bind(search, expr_combine(search->arena, lack > 0 ? OP_ADD : OP_SUBTRACT, sum,
                                          expr_integer(search->arena, ABS(lack))))
              : cost;
}

/* Finds `count` counts, from candidate `first` on, whose prints add up to `wanted`. */
static bool find_counts(const MarkerSearch *search, const Mark **found, uint64_t wanted,
                        size_t count, size_t first) {
  if (count == 1) {
    const LineCount *only = g_hash_table_lookup(search->by_print, &wanted);
    *found = only ? only->mark : nullptr;
    return only != nullptr;
  }
  for (size_t k = first; k < search->candidate_count; k++) {
    found[count - 1] = search->candidates[k].mark;
    if (find_counts(search, found, wanted - search->candidates[k].print, count - 1, k))
      return true;
  }
  return false;
}

/* The search leaves equal counts next to each other. */
static const Expr *sum_of_counts(const MarkerSearch *search, const Mark **marks, size_t count) {
  const Expr *sum = nullptr;
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && marks[end] == marks[first])
      end++;
    const Expr *term = selector_of(search, marks[first]);
    if (end - first > 1)
      term = expr_combine(search->arena, OP_MULTIPLY,
                          expr_integer(search->arena, (int64_t)(end - first)), term);
    sum = sum ? expr_combine(search->arena, OP_ADD, sum, term) : term;
  }
  return sum;
}

/* Whether n is beyond every combination of the counts, even with negative or fractional weights. */
static bool is_impossible(const MarkerSearch *search) {
  size_t columns = search->training->kirchhoff->free_count + 2;
  size_t rows = MIN(search->equation_count, 2 * columns + SPARE_ROWS);
  if (columns > RANK_LIMIT)
    return false;
  nmod_mat_t matrix;
  nmod_mat_init(matrix, (slong)rows, (slong)columns, prime);
  for (size_t row = 0; row < rows; row++) {
    RunSums equation = search->equations[row * search->equation_count / rows];
    for (size_t k = 0; k < columns; k++) {
      Wide value = k + 2 < columns ? count_in(equation, k)
                                   : (Wide)equation.weight * (k + 1 < columns ? 1 : equation.n);
      nmod_mat_entry(matrix, (slong)row, (slong)k) = (mp_limb_t)(value % prime);
    }
  }
  slong last_row = nmod_mat_rref(matrix) - 1, pivot = 0;
  while (nmod_mat_entry(matrix, last_row, pivot) == 0)
    pivot++;
  nmod_mat_clear(matrix);
  return (size_t)pivot + 1 == columns;
}

MarkerStatus marker_search(Arena *arena, const Training *training, const Cost **marker) {
  if (training->cell_count < LEAST_SIZES || training->cells[0]->kept_count == 0)
    return MARKER_UNSOUGHT;
  g_autoptr(Arena) scratch = arena_new();
  g_autoptr(GHashTable) by_print = g_hash_table_new(g_int64_hash, g_int64_equal);
  MarkerSearch search = {
      .arena = arena, .scratch = scratch, .training = training, .by_print = by_print};
  list_equations(&search);
  const uint64_t *prints = symbol_prints(&search);
  list_candidates(&search, prints, OP_LINE);
  list_candidates(&search, prints, OP_TAKEN);
  size_t most = search.candidate_count > TRIPLE_LIMIT ? MOST_SUMMED - 1 : MOST_SUMMED;
  for (size_t count = 1; count <= most; count++) {
    const Mark *marks[MOST_SUMMED];
    const Cost *found = find_counts(&search, marks, search.wanted, count, 0)
                            ? complete(&search, sum_of_counts(&search, marks, count))
                            : nullptr;
    if (found) {
      *marker = found;
      return MARKER_FOUND;
    }
  }
  return is_impossible(&search) ? MARKER_IMPOSSIBLE : MARKER_NOT_FOUND;
}
