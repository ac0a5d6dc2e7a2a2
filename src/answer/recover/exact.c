/* Searches modulo a prime, solves over the rationals, and then weighs the evidence. */
#include "answer/recover/exact.h"

#include "answer/recover/families.h"
#include "answer/recover/sparse.h"
#include "expr/lower.h"

#include <flint/fmpq.h>
#include <flint/fmpq_mat.h>
#include <flint/fmpz.h>
#include <math.h>

constexpr int WITHHELD = 2; /* the largest sizes only confirm, and never decide a coefficient */
constexpr int IRREGULAR_POINTS = 2; /* so many of the smallest sizes may be special cases, */
constexpr int IRREGULAR_SIZE = 5;   /* and so may all those up to this */
constexpr int SUBSET_LIMIT = 8;     /* of terms, where there are fewer sizes than functions */
constexpr int IRREGULAR_SUBSET_LIMIT = 5;

/* The evidence, in bits, that a conjecture needs: to begin with, and for each term. */
constexpr double BASE_BITS = 2;
constexpr double POWER_BITS = 1;
constexpr double FUNCTION_BITS = 2.5;
/* Rounding makes whole values alternate, and breaks their pattern now and then. So parity costs
 * more, and so does each whole value that is set aside. */
constexpr double PARITY_BITS = 5;
constexpr double EXCEPTION_BITS = 3;
/* More for each term, if whole values end before the telling size, where only an exponential
 * has clearly bent. */
constexpr double SMALL_SIZE_BITS = 1.5;
/* The most that a size earns by lying far from the one before. */
constexpr double GAP_BITS = 3;
constexpr double FRACTION_BITS = 0.5;
/* A conjecture meets a size this many times the largest that it was solved from. */
constexpr int64_t REACH = 2;
/* The ratio of sizes within which a slow staircase takes its next step. */
constexpr int64_t STAIR_SPAN = 8;

constexpr uint32_t NO_RESIDUE = UINT32_MAX;

typedef struct {
  const Expr *function;
  uint32_t *residues; /* by size; NO_RESIDUE where it is undefined or irrational */
} ExactColumn;

typedef struct {
  const FunctionFamily *family;
  ExactColumn columns[EXACT_TERM_LIMIT];
  size_t count; /* 0 until it is first needed */
} FamilyTable;

struct Recoverer {
  Arena *arena;
  const int64_t *sizes;
  size_t size_count;
  const Expr *const *declared;
  size_t declared_count;
  FamilyTable tables[FUNCTION_FAMILY_COUNT];
  size_t table_count;
};

typedef struct {
  size_t index; /* among the recoverer's sizes */
  int64_t n;
  mpq_srcptr value;
  uint32_t residue;
} KnownValue;

/* The values that a formula has to meet, and the columns that it is made of. */
typedef struct {
  const KnownValue *known;
  size_t count, dropped;
  const ExactColumn *columns[EXACT_TERM_LIMIT];
  size_t column_count;
} ExactSystem;

Recoverer *recoverer_new(Arena *arena, const int64_t *sizes, size_t size_count,
                         const Expr *const *declared, size_t declared_count) {
  Recoverer *recoverer = ARENA_NEW(arena, Recoverer);
  *recoverer = (Recoverer){
      arena,    sizes,          size_count,
      declared, declared_count, .table_count = declared_count ? 1 : FUNCTION_FAMILY_COUNT};
  for (size_t k = 0; k < recoverer->table_count; k++)
    recoverer->tables[k].family = declared_count ? &DECLARED_FAMILY : FUNCTION_FAMILIES + k;
  return recoverer;
}

static uint32_t *add_column(FamilyTable *table, const Recoverer *recoverer, const Expr *function) {
  g_assert(table->count < EXACT_TERM_LIMIT);
  uint32_t *residues = ARENA_ARRAY(recoverer->arena, uint32_t, recoverer->size_count);
  table->columns[table->count++] = (ExactColumn){function, residues};
  return residues;
}

static void add_evaluated_column(FamilyTable *table, const Recoverer *recoverer,
                                 const Expr *function) {
  uint32_t *residues = add_column(table, recoverer, function);
  mpq_ptr value = arena_rationals(recoverer->arena, 1);
  for (size_t i = 0; i < recoverer->size_count; i++)
    residues[i] = expr_exact(value, function, recoverer->sizes[i]) ? residue_of(value) : NO_RESIDUE;
}

static void add_stepped_columns(FamilyTable *table, const Recoverer *recoverer) {
  const Expr *functions[STEPPED_FUNCTION_COUNT];
  stepped_functions(functions, recoverer->arena, table->family);
  for (size_t j = 0; j < STEPPED_FUNCTION_COUNT; j++)
    add_column(table, recoverer, functions[j]);
  for (size_t i = 0; i < recoverer->size_count; i++) {
    uint32_t row[STEPPED_FUNCTION_COUNT];
    stepped_residues(row, table->family, recoverer->sizes[i]);
    for (size_t j = 0; j < STEPPED_FUNCTION_COUNT; j++)
      table->columns[j].residues[i] = row[j];
  }
}

static void fill_table(FamilyTable *table, const Recoverer *recoverer) {
  if (table->family->step_base) {
    add_stepped_columns(table, recoverer);
    return;
  }
  for (size_t j = 0; j < recoverer->declared_count; j++)
    add_evaluated_column(table, recoverer, recoverer->declared[j]);
  for (const char *const *text = table->family->functions; *text; text++)
    add_evaluated_column(table, recoverer, expr_parse(recoverer->arena, *text));
}

static bool is_whole(mpq_srcptr value) { return mpz_cmp_ui(mpq_denref(value), 1) == 0; }

static bool has_fractions(const ExactSystem *system) {
  for (size_t i = 0; i < system->count; i++)
    if (!is_whole(system->known[i].value))
      return true;
  return false;
}

static int64_t last_size(const ExactSystem *system) { return system->known[system->count - 1].n; }

static bool is_small_and_whole(const ExactSystem *system) {
  return last_size(system) < EXACT_TELLING_SIZE && !has_fractions(system);
}

/* Whether the largest size is `ratio` times that of the value at `index`, or more. */
static bool reaches(const ExactSystem *system, size_t index, int64_t ratio) {
  return last_size(system) >= ratio * system->known[index].n;
}

/* Only a further step confirms a function that has steps. */
static int64_t reach_of(const FunctionFamily *family) { return MAX(REACH, family->step_base); }

static bool suits(const FunctionFamily *family, const ExactSystem *system) {
  return (!family->size_limit || last_size(system) <= family->size_limit) &&
         (family == &DECLARED_FAMILY || reaches(system, 0, reach_of(family))) &&
         (!family->fractional || has_fractions(system));
}

static bool is_defined(const ExactColumn *column, const ExactSystem *system) {
  for (size_t i = 0; i < system->count; i++)
    if (column->residues[system->known[i].index] == NO_RESIDUE)
      return false;
  return true;
}

/* Sizes that are set aside have to be made up for. */
static size_t spare_needed(size_t dropped) { return WITHHELD + MIN(dropped, IRREGULAR_POINTS); }

/* The matrix that sparse_span takes, for the first `rows` values. The caller frees it. */
static uint32_t *residue_matrix(const ExactSystem *system, const ExactColumn *const *columns,
                                size_t count, size_t rows) {
  uint32_t *matrix = g_new(uint32_t, (count + 1) * rows);
  for (size_t i = 0; i < rows; i++) {
    for (size_t j = 0; j < count; j++)
      matrix[j * rows + i] = columns[j]->residues[system->known[i].index];
    matrix[count * rows + i] = system->known[i].residue;
  }
  return matrix;
}

static bool choose_columns(ExactSystem *system, const FamilyTable *table) {
  const ExactColumn *usable[EXACT_TERM_LIMIT];
  size_t count = 0, rows = system->count;
  for (size_t j = 0; j < table->count; j++)
    if (is_defined(table->columns + j, system))
      usable[count++] = table->columns + j;
  g_autofree uint32_t *matrix = residue_matrix(system, usable, count, rows);
  uint32_t chosen = 0;
  if (!sparse_span(&chosen, matrix, rows, count, rows - spare_needed(system->dropped),
                   system->dropped ? IRREGULAR_SUBSET_LIMIT : SUBSET_LIMIT) ||
      (table->family->step_base && !stepped_sizes_suffice(matrix, rows)))
    return false;
  for (size_t j = 0; j < count; j++)
    if (chosen >> j & 1)
      system->columns[system->column_count++] = usable[j];
  return true;
}

static void set_entry(fmpq_mat_t matrix, size_t row, size_t column, mpq_srcptr value) {
  fmpq *entry = fmpq_mat_entry(matrix, (slong)row, (slong)column);
  fmpz_set_mpz(fmpq_numref(entry), mpq_numref(value));
  fmpz_set_mpz(fmpq_denref(entry), mpq_denref(value));
}

/* False unless the values give the columns exactly one set of coefficients. */
static bool solve(mpq_ptr coefficients, const ExactSystem *system) {
  size_t count = system->column_count;
  fmpq_mat_t matrix;
  fmpq_mat_init(matrix, (slong)system->count, (slong)count + 1);
  mpq_t value;
  mpq_init(value);
  for (size_t i = 0; i < system->count; i++) {
    for (size_t j = 0; j < count; j++)
      if (expr_exact(value, system->columns[j]->function, system->known[i].n))
        set_entry(matrix, i, j, value);
    set_entry(matrix, i, count, system->known[i].value);
  }
  mpq_clear(value);
  bool solved = fmpq_mat_rref(matrix, matrix) == (slong)count;
  for (size_t j = 0; solved && j < count; j++) {
    solved = fmpq_is_one(fmpq_mat_entry(matrix, (slong)j, (slong)j));
    const fmpq *entry = fmpq_mat_entry(matrix, (slong)j, (slong)count);
    fmpz_get_mpz(mpq_numref(coefficients + j), fmpq_numref(entry));
    fmpz_get_mpz(mpq_denref(coefficients + j), fmpq_denref(entry));
  }
  fmpq_mat_clear(matrix);
  return solved;
}

/* Solves on all the values, and keeps only the columns that they need. */
static bool set_terms(Recovery *recovery, Arena *arena, ExactSystem *system) {
  size_t count = system->column_count;
  mpq_ptr coefficients = arena_rationals(arena, count + 1);
  if (!solve(coefficients, system))
    return false;
  *recovery = (Recovery){ARENA_ARRAY(arena, Term, count), .first = system->known[0].n};
  system->column_count = 0;
  for (size_t j = 0; j < count; j++)
    if (mpq_sgn(coefficients + j) != 0) {
      recovery->terms[recovery->term_count++] =
          (Term){system->columns[j]->function, rational_value(coefficients + j),
                 .exact = coefficients + j};
      system->columns[system->column_count++] = system->columns[j];
    }
  return true;
}

/* How many of the first values it takes to fix the coefficients. The others test them. */
static size_t values_solved_from(const ExactSystem *system) {
  size_t rows = MAX(system->column_count, 1);
  for (; rows < system->count; rows++) {
    g_autofree uint32_t *matrix =
        residue_matrix(system, system->columns, system->column_count, rows);
    if (columns_are_independent(matrix, rows, system->column_count))
      break;
  }
  return rows;
}

static size_t length_of(mpq_srcptr value) {
  return mpz_sizeinbase(mpq_numref(value), 2) + mpz_sizeinbase(mpq_denref(value), 2);
}

/* Coefficients as long as the values only restate them. */
static bool is_short(const Recovery *recovery, const ExactSystem *system) {
  size_t formula = 0, values = 0;
  for (size_t j = 0; j < recovery->term_count; j++)
    formula += length_of(recovery->terms[j].exact);
  for (size_t i = 0; i < system->count; i++)
    values += length_of(system->known[i].value);
  return formula < values;
}

/* How unlikely the spare values were to fit by chance, in bits. A smooth function, rounded, follows
 * a wrong formula to the next size about every other time, however large it is. So a value earns
 * one bit, and more only for a jump in size or for a denominator, above all for one that no
 * coefficient accounts for. */
static double evidence(const Recovery *recovery, const ExactSystem *system) {
  mpq_t common, scaled;
  mpq_inits(common, scaled, nullptr);
  mpq_set_ui(common, 1, 1);
  for (size_t j = 0; j < recovery->term_count; j++)
    mpz_lcm(mpq_numref(common), mpq_numref(common), mpq_denref(recovery->terms[j].exact));
  double bits = 0;
  for (size_t i = MAX(recovery->term_count, 1); i < system->count; i++) {
    const KnownValue *known = system->known + i;
    mpq_mul(scaled, common, known->value);
    bits += (double)mpz_sizeinbase(mpq_denref(scaled), 2) +
            (is_whole(known->value) ? 0 : FRACTION_BITS) +
            fmin(log2((double)(known->n - known[-1].n)), GAP_BITS);
  }
  mpq_clears(common, scaled, nullptr);
  return bits;
}

static bool has_term_as_fast(const Recovery *recovery, Growth growth) {
  for (size_t j = 0; j < recovery->term_count; j++)
    if (growth_compare(growth_of(recovery->terms[j].basis), growth) >= 0)
      return true;
  return false;
}

static double evidence_needed(const Recovery *recovery, const ExactSystem *system) {
  double bits = BASE_BITS + (has_fractions(system) ? system->dropped > 0
                                                   : EXCEPTION_BITS * (double)system->dropped);
  if (is_small_and_whole(system) && !has_term_as_fast(recovery, (Growth){.rate = 0.1}))
    bits += SMALL_SIZE_BITS * (double)recovery->term_count;
  for (const Term *term = recovery->terms; term < recovery->terms + recovery->term_count; term++) {
    const Expr *base = term->basis->op == OP_POWER ? term->basis->args[0] : term->basis;
    if (base->op == OP_N || term->basis->kind == KIND_NUMBER)
      bits += POWER_BITS;
    else
      bits += base->op == OP_MODULO ? PARITY_BITS : FUNCTION_BITS;
  }
  return fmax(bits, BASE_BITS + POWER_BITS);
}

/* Whether the formula at n differs by a whole number from `other`, or from 0 if that is null. */
static bool is_whole_at(const Recovery *recovery, int64_t n, mpq_srcptr other) {
  mpq_t sum, value;
  mpq_inits(sum, value, nullptr);
  if (other)
    mpq_neg(sum, other);
  bool rational = true;
  for (size_t j = 0; rational && j < recovery->term_count; j++) {
    rational = expr_exact(value, recovery->terms[j].basis, n);
    mpq_mul(value, value, recovery->terms[j].exact);
    mpq_add(sum, sum, value);
  }
  bool whole = rational && is_whole(sum);
  mpq_clears(sum, value, nullptr);
  return whole;
}

/* At multiples of ten, floor(n^2/100) passes for n^2/100, and at powers of two floor(lg(n)) for
 * lg(n). Such a formula gives itself away by not being whole at the sizes between. */
static bool may_hide_rounding(const Recovery *recovery, const ExactSystem *system) {
  int64_t last = last_size(system);
  int64_t first = MAX(recovery->first, last - EXACT_TERM_LIMIT);
  for (int64_t n = first; !has_fractions(system) && n < last; n++)
    if (!is_whole_at(recovery, n, nullptr))
      return true;
  return false;
}

/* An exception that is off by a whole number may be a step of a slow staircase, whose next one
 * lies several times further out. Size 1 is special in most programs. */
static bool may_step_again(const Recovery *recovery, const ExactSystem *system) {
  const KnownValue *exception = system->dropped ? system->known - 1 : nullptr;
  return exception && exception->n > 1 && !reaches(system, 0, STAIR_SPAN) &&
         is_whole_at(recovery, exception->n, exception->value);
}

/* Only at a power of the base do a logarithm's floor and its ceiling differ by other than 1. */
static bool shows_step_side(const FunctionFamily *family, const ExactSystem *system) {
  for (size_t i = 0; i < system->count; i++) {
    int64_t n = system->known[i].n;
    while (n % family->step_base == 0)
      n /= family->step_base;
    if (n == 1)
      return true;
  }
  return false;
}

static bool recover_in(Recovery *recovery, Recoverer *recoverer, FamilyTable *table,
                       ExactSystem system) {
  if (!suits(table->family, &system))
    return false;
  if (table->count == 0)
    fill_table(table, recoverer);
  if (!choose_columns(&system, table) || !set_terms(recovery, recoverer->arena, &system) ||
      !is_short(recovery, &system))
    return false;
  const FunctionFamily *family = table->family;
  size_t solved = values_solved_from(&system);
  /* The digits of fractions, which `evidence` counts, stand in for distance. */
  bool is_far = reaches(&system, has_fractions(&system) && !family->step_base ? 0 : solved - 1,
                        reach_of(family));
  if (solved + WITHHELD > system.count || (family->step_base && !is_far))
    return false;
  bool ample = evidence(recovery, &system) >= evidence_needed(recovery, &system);
  bool steps = may_step_again(recovery, &system);
  bool sound = is_far && ample && !steps && !may_hide_rounding(recovery, &system) &&
               (!family->step_base || shows_step_side(family, &system));
  /* A square is large enough by then to have brought a rounded coefficient to light. */
  recovery->premature =
      sound && is_small_and_whole(&system) && !has_term_as_fast(recovery, (Growth){.power = 2});
  recovery->convincing = sound && !recovery->premature;
  if (sound || recoverer->declared_count > 0)
    return true;
  /* On less evidence it serves as a fit, if the sizes are large enough to show the growth. */
  return !steps && last_size(&system) >= EXACT_TELLING_SIZE &&
         (ample || (family->plain && 2 * recovery->term_count + system.dropped <= system.count));
}

bool exact_recover(Recovery *recovery, Recoverer *recoverer, const mpq_srcptr *values) {
  g_autofree KnownValue *known = g_new(KnownValue, recoverer->size_count + 1);
  size_t count = 0;
  for (size_t i = 0; i < recoverer->size_count; i++)
    if (values[i])
      known[count++] = (KnownValue){i, recoverer->sizes[i], values[i], residue_of(values[i])};
  bool found = false;
  for (size_t dropped = 0; dropped + spare_needed(dropped) <= count; dropped++) {
    if (dropped > IRREGULAR_POINTS && known[dropped - 1].n > IRREGULAR_SIZE)
      break;
    ExactSystem system = {known + dropped, count - dropped, .dropped = dropped};
    for (size_t k = 0; k < recoverer->table_count; k++) {
      Recovery attempt;
      if (!recover_in(&attempt, recoverer, recoverer->tables + k, system))
        continue;
      bool settles = attempt.convincing || attempt.premature;
      if (!found || settles)
        *recovery = attempt;
      if (settles)
        return true;
      found = true;
    }
  }
  return found;
}
