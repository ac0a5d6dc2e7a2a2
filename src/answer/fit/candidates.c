#include "answer/fit/candidates.h"

#include "expr/lower.h"

#include <math.h>

/* The penalty is beyond that of any term. */
typedef struct {
  const char *text;
  double penalty;
  Role role;
} CandidateFunction;

/* Slowest first. Whole powers are the commonest, then those with one logarithm. */
static const CandidateFunction DEFAULT_FUNCTIONS[] = {
    {"1/n^2", 4, ROLE_LEADER},
    {"1/n", 2, ROLE_TERM},
    {"ln(n)/n", 3, ROLE_TERM},
    {"1/sqrt(n)", 5, ROLE_TERM},
    {"1", 0, ROLE_TERM},
    {"ln(ln(n))", 9, ROLE_LEADER},
    {"ln(n)", 1, ROLE_TERM},
    {"H(n)", 1.5, ROLE_TERM},
    {"ln(n)^2", 5, ROLE_TERM},
    {"sqrt(n)", 4, ROLE_TERM},
    {"sqrt(n)*ln(n)", 9, ROLE_LEADER},
    {"n/ln(n)", 9, ROLE_LEADER},
    {"n", 0, ROLE_TERM},
    {"n*ln(ln(n))", 9, ROLE_LEADER},
    {"n*ln(n)", 1, ROLE_TERM},
    {"n*ln(n)^2", 5, ROLE_TERM},
    {"n*sqrt(n)", 4, ROLE_TERM},
    {"n*sqrt(n)*ln(n)", 8, ROLE_LEADER},
    {"n^2", 0, ROLE_TERM},
    {"n^2*ln(n)", 5, ROLE_TERM},
    {"n^2*ln(n)^2", 8, ROLE_LEADER},
    {"n^2*sqrt(n)", 8, ROLE_LEADER},
    {"n^3", 0, ROLE_TERM},
    {"n^3*ln(n)", 8, ROLE_LEADER},
    {"n^4", 2, ROLE_TERM},
    {"n^5", 2, ROLE_TERM},
    {"n^6", 2, ROLE_TERM},
};

/* The 1 keeps the quotient from its pole at n = e. */
static const CandidateFunction SLOW_FACTORS[] = {
    {"1/ln(n)^2", 4, ROLE_TERM},         {"1/ln(n)", 3, ROLE_TERM},
    {"ln(ln(n))", 1, ROLE_TERM},         {"ln(n)/ln(ln(n) + 1)", 11, ROLE_LEADER},
    {"ln(n)*ln(ln(n))", 7, ROLE_LEADER}, {"ln(n)^3", 7, ROLE_LEADER},
};

constexpr double RIPPLE_PENALTY = 16;
constexpr double FACTOR_PENALTY = 7;
/* In powers of n from the slope of a series: how far above it a term is tried, how far below it
 * one that is not a whole power, and how far to either side a rare leader. */
constexpr double REACH_ABOVE = 1.2;
constexpr double REACH_BELOW = 1.7;
constexpr double LEADER_REACH = 0.6;
/* A lower term that is nearer than this to a free power would only trade off with its exponent. */
constexpr double FREE_CLEARANCE = 0.25;
/* Over fewer octaves a wave passes for smooth terms. */
constexpr double WAVE_OCTAVES = 3;

static gint compare_candidates(gconstpointer left, gconstpointer right, gpointer unused) {
  (void)unused;
  Growth a = ((const Candidate *)left)->growth, b = ((const Candidate *)right)->growth;
  int order = growth_compare(a, b);
  return order ? order : b.oscillates - a.oscillates;
}

static Candidate candidate_of(const Expr *function, Role role, double penalty) {
  return (Candidate){function, growth_of(function), role, penalty, false, false};
}

static double *tabulate(Arena *arena, const Training *training, const Expr *function) {
  double *values = ARENA_ARRAY(arena, double, training->cell_count);
  for (size_t i = 0; i < training->cell_count; i++)
    values[i] = expr_value(function, (double)training->cells[i]->n);
  return values;
}

static Dictionary dictionary_new(Arena *arena, const Training *training, const Basis *basis) {
  Candidates *candidates = ARENA_NEW(arena, Candidates);
  size_t count = basis->count ? basis->count : G_N_ELEMENTS(DEFAULT_FUNCTIONS);
  for (size_t j = 0; j < count; j++)
    candidates->items[j] = basis->count ? candidate_of(basis->functions[j], ROLE_TERM, TERM_PENALTY)
                                        : candidate_of(expr_parse(arena, DEFAULT_FUNCTIONS[j].text),
                                                       DEFAULT_FUNCTIONS[j].role,
                                                       TERM_PENALTY + DEFAULT_FUNCTIONS[j].penalty);
  g_qsort_with_data(candidates->items, (gint)count, sizeof(Candidate), compare_candidates, nullptr);
  candidates->columns.count = count;
  for (size_t j = 0; j < count; j++) {
    Candidate *item = candidates->items + j;
    candidates->columns.values[j] = tabulate(arena, training, item->function);
    item->replaces_previous = !basis->count && expr_find(item->function, OP_HARMONIC);
    /* Of declared functions too, a whole power is the likeliest. */
    if (basis->count)
      item->penalty +=
          4 * (item->growth.power != floor(item->growth.power)) + fabs(item->growth.log_power);
  }
  candidates->shelves[candidates->shelf_count++] = (Shelf){0, subset_below(count)};
  int64_t *sizes = ARENA_ARRAY(arena, int64_t, training->cell_count);
  for (size_t i = 0; i < training->cell_count; i++)
    sizes[i] = training->cells[i]->n;
  return (Dictionary){
      .training = training,
      .approximate = candidates,
      .exact = recoverer_new(arena, sizes, training->cell_count, basis->functions, basis->count),
      .declared = basis->count > 0};
}

Dictionary dictionary_for_means(Arena *arena, const Training *training, const Basis *basis) {
  Dictionary dictionary = dictionary_new(arena, training, basis);
  dictionary.of_means = true;
  dictionary.scatter_limit = 0.1;
  dictionary.tolerance = 0.02;
  dictionary.free_penalty = 17;
  dictionary.slack = dictionary.declared ? 0 : 0.3;
  return dictionary;
}

Dictionary dictionary_for_variances(Arena *arena, const Training *training) {
  Dictionary dictionary = dictionary_new(arena, training, &(Basis){});
  dictionary.scatter_limit = 0.25;
  dictionary.tolerance = 0.05;
  /* A variance often has two leading terms of like size, which together pass for a free power. */
  dictionary.free_penalty = 37;
  dictionary.slack = 1.5;
  return dictionary;
}

/* A candidate on its way into a table. */
typedef struct {
  Candidate candidate; /* first, for compare_candidates */
  const double *values;
  size_t ripple; /* the parts of one ripple share a number; 0 for what is none */
} CandidateColumn;

typedef struct {
  Arena *arena;
  const Training *training;
  CandidateColumn columns[COLUMN_LIMIT];
  size_t count, ripple_count;
} CandidateTable;

static CandidateColumn *add_column(CandidateTable *table, const char *text, Role role,
                                   double penalty) {
  const Expr *function = expr_parse(table->arena, text);
  CandidateColumn *column = table->columns + table->count++;
  *column = (CandidateColumn){candidate_of(function, role, penalty),
                              tabulate(table->arena, table->training, function), 0};
  return column;
}

static void add_ripple(CandidateTable *table, const char *amplitude, Role role) {
  static const char *const waves[] = {"sin(2*pi*lg(n))", "cos(2*pi*lg(n))"};
  size_t parts = role == ROLE_WAVE ? 2 : 1;
  table->ripple_count++;
  for (size_t k = 0; k < parts; k++) {
    const char *text = role == ROLE_WAVE ? waves[k] : "(n % 2)";
    add_column(table, arena_format(table->arena, "%s*%s", amplitude, text), role,
               RIPPLE_PENALTY / (double)parts)
        ->ripple = table->ripple_count;
  }
}

/* Sizes in the ratio 2 all have one phase. */
static bool shows_waves(Series series) {
  double first = series.points->n, sway = 0;
  for (size_t i = 0; i < series.count; i++)
    sway = fmax(sway, fabs(remainder(log2(series.points[i].n / first), 1)));
  return sway > 0.1 && log2(series_last(series)->n / first) >= WAVE_OCTAVES;
}

static void add_ripples(CandidateTable *table, Series series, double slope) {
  int power = (int)CLAMP(floor(slope + 0.35), 0, 6);
  const char *amplitude = arena_format(table->arena, "n^%d", power);
  add_ripple(table, amplitude, ROLE_PARITY);
  if (power > 0)
    add_ripple(table, arena_format(table->arena, "n^%d", power - 1), ROLE_PARITY);
  if (shows_waves(series)) {
    add_ripple(table, amplitude, ROLE_WAVE);
    add_ripple(table, arena_format(table->arena, "%s*ln(n)", amplitude), ROLE_WAVE);
  }
}

static const char *free_text(Arena *arena, FreeLeader free) {
  if (!free.exponential)
    return arena_format(arena, "n^(%.*f)", free.decimals, free.exponent);
  return arena_format(arena, "%.*f^n*n^(%g)", free.decimals, exp(free.exponent), free.power);
}

static void add_free_leader(CandidateTable *table, Series series, FreeLeader free, double penalty) {
  const char *text = free_text(table->arena, free);
  if (free.exponential || shows_waves(series))
    add_ripple(table, text, free.exponential ? ROLE_PARITY : ROLE_WAVE);
  CandidateColumn *slope =
      add_column(table, arena_format(table->arena, "%s*%s", text, free.exponential ? "n" : "ln(n)"),
                 ROLE_SLOPE, 0);
  slope->candidate.growth =
      add_column(table, text, ROLE_FREE, penalty + (free.power != 0 ? FACTOR_PENALTY : 0))
          ->candidate.growth;
}

static bool has_slow(const CandidateTable *table, Growth growth) {
  for (const CandidateColumn *column = table->columns; column < table->columns + table->count;
       column++)
    if (column->candidate.is_slow && growth_compare(column->candidate.growth, growth) == 0)
      return true;
  return false;
}

/* The fastest go in first, as the table may fill up. */
static void add_nearby(CandidateTable *table, const Dictionary *dictionary, double low,
                       double high) {
  const Candidates *all = dictionary->approximate;
  for (size_t j = all->columns.count; j-- > 0 && table->count < COLUMN_LIMIT;) {
    const Candidate *item = all->items + j;
    if (dictionary->ceiling && growth_compare(item->growth, *dictionary->ceiling) > 0)
      continue;
    if (has_slow(table, item->growth))
      continue;
    double power = item->growth.power;
    bool plain = item->penalty < TERM_PENALTY + 3;
    if (item->role == ROLE_LEADER
            ? low - LEADER_REACH < power && power < high + LEADER_REACH
            : power < fmax(high, 0) + REACH_ABOVE && (plain || power > low - REACH_BELOW))
      table->columns[table->count++] = (CandidateColumn){*item, all->columns.values[j], 0};
  }
}

static gint compare_columns(gconstpointer left, gconstpointer right, gpointer unused) {
  const CandidateColumn *a = left, *b = right;
  int order = compare_candidates(left, right, unused);
  return order ? order : a->candidate.replaces_previous - b->candidate.replaces_previous;
}

static const Candidates *candidates_of(CandidateTable *table, size_t fixed_ripples) {
  g_qsort_with_data(table->columns, (gint)table->count, sizeof(CandidateColumn), compare_columns,
                    nullptr);
  Candidates *candidates = ARENA_NEW(table->arena, Candidates);
  Subset ripples[SHELF_LIMIT] = {}, roles[ROLE_PARITY + 1] = {};
  candidates->columns.count = table->count;
  for (size_t j = 0; j < table->count; j++) {
    const CandidateColumn *column = table->columns + j;
    candidates->items[j] = column->candidate;
    candidates->columns.values[j] = column->values;
    roles[column->candidate.role] |= (Subset)1 << j;
    candidates->slow |= (Subset)column->candidate.is_slow << j;
    ripples[column->ripple] |= column->ripple ? (Subset)1 << j : 0;
  }
  Subset free = candidates->free = roles[ROLE_FREE], slope = candidates->slope = roles[ROLE_SLOPE];
  Subset below = 0;
  for (size_t j = 0; free && j < subset_last(free); j++) {
    Growth own = candidates->items[subset_last(free)].growth;
    if (own.rate > 0 || candidates->items[j].growth.power < own.power - FREE_CLEARANCE)
      below |= roles[ROLE_TERM] & (Subset)1 << j;
  }
  for (size_t k = 0; k <= table->ripple_count; k++) {
    if (k <= fixed_ripples)
      candidates->shelves[candidates->shelf_count++] =
          (Shelf){ripples[k], roles[ROLE_TERM] | roles[ROLE_LEADER]};
    if (free && (k == 0 || k > fixed_ripples))
      candidates->shelves[candidates->shelf_count++] = (Shelf){ripples[k] | slope, below | free};
  }
  return candidates;
}

const Candidates *candidates_for(Arena *arena, const Dictionary *dictionary, Series series,
                                 FreeLeader free) {
  if (dictionary->declared)
    return dictionary->approximate;
  CandidateTable table = {.arena = arena, .training = dictionary->training};
  Series upper = series_upper_half(series);
  double slope = series_slope(upper), last_slope = series_slope(series_upper_half(upper));
  add_ripples(&table, series, slope);
  size_t fixed_ripples = table.ripple_count;
  if (free.exponent != 0)
    add_free_leader(&table, series, free, dictionary->free_penalty);
  add_nearby(&table, dictionary, fmin(slope, last_slope), fmax(slope, last_slope));
  return candidates_of(&table, fixed_ripples);
}

const Candidates *candidates_with_slow(Arena *arena, const Dictionary *dictionary, Series series,
                                       double power) {
  CandidateTable table = {.arena = arena, .training = dictionary->training};
  double slope = series_slope(series_upper_half(series));
  add_ripples(&table, series, slope);
  for (const CandidateFunction *f = SLOW_FACTORS; f < SLOW_FACTORS + G_N_ELEMENTS(SLOW_FACTORS);
       f++)
    add_column(&table, arena_format(arena, "n^(%.0f/2)*%s", round(2 * power), f->text), f->role,
               TERM_PENALTY + f->penalty)
        ->candidate.is_slow = true;
  add_nearby(&table, dictionary, slope, slope);
  return candidates_of(&table, table.ripple_count);
}
