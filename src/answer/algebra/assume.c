/* Solves the assumptions for the free rules' counts, by Gauss-Jordan elimination over functions of
 * n. Each row remembers the assumptions that it came from, so that a message can name them. */
#include "answer/algebra/assume.h"

#include "answer/algebra/compact.h"
#include "answer/algebra/functions.h"
#include "answer/algebra/naming.h"
#include "answer/algebra/profile.h"

constexpr int ASSUMPTION_LIMIT = 500;
constexpr int NOTE_LIMIT = 5;

/* A row is a weight for each free rule, a constant, and how much of each assumption went into it.
 * The rows of the solver say that their sum is zero. */
typedef const Fraction **AssumptionRow;

typedef struct {
  Field *field;
  const Kirchhoff *kirchhoff;
  const Assumption *assumptions;
  size_t free_count, count;
  AssumptionRow *pivots; /* by free rule: the row that fixes it, with weight 1, or null */
  Span analysis;
  Diagnostics *diagnostics;
} AssumptionSolver;

static size_t row_length(const AssumptionSolver *solver) {
  return solver->free_count + 1 + solver->count;
}

static AssumptionRow row_new(const AssumptionSolver *solver, const Fraction **weights) {
  AssumptionRow row = ARENA_ARRAY(field_arena(solver->field), const Fraction *, row_length(solver));
  for (size_t k = 0; k < row_length(solver); k++)
    row[k] = k <= solver->free_count ? weights[k] : fraction_integer(solver->field, 0);
  return row;
}

static void clear_column(const AssumptionSolver *solver, AssumptionRow row, size_t column) {
  const Fraction *factor = row[column];
  for (size_t k = 0; !fraction_is_zero(factor) && k < row_length(solver); k++)
    row[k] = fraction_subtract(solver->field, row[k],
                               fraction_multiply(solver->field, factor, solver->pivots[column][k]));
}

/* Puts in what is known. Once every count is, the constant is the row's value. */
static AssumptionRow reduce(const AssumptionSolver *solver, AssumptionRow row) {
  for (size_t k = 0; k < solver->free_count; k++)
    if (solver->pivots[k])
      clear_column(solver, row, k);
  return row;
}

static Signs signs_of(const AssumptionSolver *solver, const Fraction *function) {
  if (fraction_is_zero(function))
    return (Signs){.vanishes = true};
  mpq_srcptr number = fraction_as_number(solver->field, function);
  if (number)
    return (Signs){.negative_when_large = mpq_sgn(number) < 0};
  Formula formula = function_formula(solver->field, function);
  return function_signs(&formula);
}

static const char *text_of(const AssumptionSolver *solver, const Fraction *function) {
  Formula formula = function_formula(solver->field, function);
  return formula_text(field_arena(solver->field), &formula);
}

static const char *cost_text(const AssumptionSolver *solver, const Cost *cost) {
  return expr_text(field_arena(solver->field), cost->expr);
}

/* False after reporting that the field has failed, which makes any other finding void. */
static bool check_field(const AssumptionSolver *solver, Span span, const char *what) {
  const char *failure = field_failure(solver->field);
  if (failure)
    diagnose_error(solver->diagnostics, span, "%s %s", what, failure);
  return !failure;
}

static bool check_work(const AssumptionSolver *solver) {
  return check_field(solver, solver->analysis, "solving the assumptions");
}

static bool uses_assumption(const AssumptionSolver *solver, AssumptionRow row, size_t index) {
  return !fraction_is_zero(row[solver->free_count + 1 + index]);
}

/* Reports at the last assumption that went into the row, with notes at the others. Returns false.
 */
static bool G_GNUC_PRINTF(3, 4)
    blame(const AssumptionSolver *solver, AssumptionRow row, const char *format, ...) {
  if (!check_work(solver))
    return false;
  size_t last = solver->count, notes = 0;
  for (size_t k = 0; k < solver->count; k++)
    last = uses_assumption(solver, row, k) ? k : last;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  diagnose_error(solver->diagnostics,
                 last < solver->count ? solver->assumptions[last].span : solver->analysis, "%s",
                 message);
  for (size_t k = 0; k < last; k++)
    if (uses_assumption(solver, row, k) && notes++ < NOTE_LIMIT)
      diagnose_note(solver->diagnostics, solver->assumptions[k].span,
                    "that follows from the assumption on %s",
                    cost_text(solver, solver->assumptions[k].count));
  return false;
}

static void add_pivot(AssumptionSolver *solver, AssumptionRow row, size_t column) {
  const Fraction *weight = row[column];
  for (size_t k = 0; k < row_length(solver); k++)
    row[k] = fraction_divide(solver->field, row[k], weight);
  solver->pivots[column] = row;
  for (size_t k = 0; k < solver->free_count; k++)
    if (k != column && solver->pivots[k])
      clear_column(solver, solver->pivots[k], column);
}

/* The row of an assumption that the earlier ones already decide must come to nothing. */
static bool check_agreement(const AssumptionSolver *solver, size_t index, AssumptionRow row,
                            const Fraction *value) {
  const Fraction *gap = row[solver->free_count];
  if (signs_of(solver, gap).vanishes)
    return true;
  bool alone = true;
  for (size_t k = 0; k < index; k++)
    alone = alone && !uses_assumption(solver, row, k);
  return blame(solver, row, "this assumption conflicts with %s %s come out as %s, not %s",
               alone ? "Kirchhoff's law, which makes" : "earlier ones, which make",
               cost_text(solver, solver->assumptions[index].count),
               text_of(solver, fraction_add(solver->field, gap, value)), text_of(solver, value));
}

static bool add_assumption(AssumptionSolver *solver, size_t index) {
  Field *field = solver->field;
  const Assumption *assumption = &solver->assumptions[index];
  const Fraction *value = function_read(field, assumption->value);
  AssumptionRow row = row_new(solver, profile_cost_weights(field, assumption->count));
  bool undefined = signs_of(solver, value).undefined_when_large;
  for (size_t k = 0; k <= solver->free_count; k++)
    undefined = undefined || signs_of(solver, row[k]).undefined_when_large;
  if (undefined)
    field_fail(field, "is undefined for large n");
  if (!check_field(solver, assumption->span, "this assumption"))
    return false;
  row[solver->free_count] = fraction_subtract(field, row[solver->free_count], value);
  row[solver->free_count + 1 + index] = fraction_integer(field, 1);
  reduce(solver, row);
  for (size_t k = 0; k < solver->free_count; k++)
    if (!signs_of(solver, row[k]).vanishes) {
      add_pivot(solver, row, k);
      return check_work(solver);
    }
  return check_agreement(solver, index, row, value) && check_work(solver);
}

typedef struct {
  const AssumptionSolver *solver;
  size_t column; /* a free rule without a pivot */
} OpenCount;

/* True if the count changes with that of the open rule, when all assumptions are kept. */
static bool depends_on_gap(Form count, const void *context) {
  const OpenCount *gap = context;
  Field *field = gap->solver->field;
  const Fraction *through_others = fraction_integer(field, 0);
  for (size_t k = 0; k < count.count; k++)
    if (gap->solver->pivots[k] && !fraction_is_zero(gap->solver->pivots[k][gap->column]))
      through_others =
          fraction_add_product(field, through_others, fraction_number(field, count.weights + k),
                               gap->solver->pivots[k][gap->column]);
  return !fraction_is_zero(fraction_subtract(
      field, fraction_number(field, count.weights + gap->column), through_others));
}

static bool check_complete(const AssumptionSolver *solver) {
  OpenCount gap = {solver, 0};
  size_t missing = 0;
  for (size_t k = solver->free_count; k-- > 0;)
    if (!solver->pivots[k]) {
      gap.column = k;
      missing++;
    }
  if (missing == 0)
    return true;
  const char *name = name_count(field_arena(solver->field), solver->kirchhoff, depends_on_gap, &gap,
                                solver->kirchhoff->free_rules[gap.column]);
  diagnose_error(solver->diagnostics, solver->analysis,
                 "the assumptions leave %zu count%s open; assume a value for %s", missing,
                 missing == 1 ? "" : "s", name);
  return false;
}

static AssumptionRow rule_row(const AssumptionSolver *solver, size_t rule) {
  g_autoptr(Arena) scratch = arena_new();
  Form form = kirchhoff_rule_form(scratch, solver->kirchhoff, rule);
  return reduce(solver, row_new(solver, profile_form_weights(solver->field, form)));
}

static bool blame_rule(const AssumptionSolver *solver, size_t rule, const char *problem) {
  AssumptionRow row = rule_row(solver, rule);
  return blame(solver, row, "the assumptions make %s come out as %s, %s",
               name_rule_count(field_arena(solver->field), solver->kirchhoff, rule),
               text_of(solver, row[solver->free_count]), problem);
}

/* Kirchhoff's law alone lets a loop turn although nothing enters it. */
static bool check_reached(const AssumptionSolver *solver, const bool *branches, const bool *used) {
  const Grammar *grammar = solver->kirchhoff->grammar;
  const bool *reached = kirchhoff_among(field_arena(solver->field), grammar, used)->useful;
  for (size_t r = 0; r < grammar->rule_count; r++)
    if (used[r] && !reached[r] && branches[grammar->rules[r].left])
      return blame_rule(solver, r, "though they let no run get there");
  return true;
}

/* Every other count is a sum of those of the rules at branches. */
static bool check_counts(const AssumptionSolver *solver) {
  const Kirchhoff *kirchhoff = solver->kirchhoff;
  const Grammar *grammar = kirchhoff->grammar;
  bool *branches = ARENA_ARRAY(field_arena(solver->field), bool, grammar->symbol_count);
  bool *used = ARENA_ARRAY(field_arena(solver->field), bool, grammar->rule_count);
  for (size_t k = 0; k < kirchhoff->free_count; k++)
    branches[grammar->rules[kirchhoff->free_rules[k]].left] = true;
  for (size_t r = 0; r < grammar->rule_count; r++) {
    used[r] = kirchhoff->useful[r];
    if (!used[r] || !branches[grammar->rules[r].left])
      continue;
    Signs signs = signs_of(solver, rule_row(solver, r)[solver->free_count]);
    if (signs.negative_when_large || signs.undefined_when_large)
      return blame_rule(solver, r,
                        signs.negative_when_large ? "which is negative for large n"
                                                  : "which is undefined for large n");
    used[r] = !signs.vanishes;
  }
  return check_work(solver) && check_reached(solver, branches, used);
}

static bool check_marker(const AssumptionSolver *solver, const Cost *marker) {
  Field *field = solver->field;
  AssumptionRow row = reduce(solver, row_new(solver, profile_cost_weights(field, marker)));
  const Fraction *size = row[solver->free_count], *n = fraction_variable(field, function_n(field));
  return signs_of(solver, fraction_subtract(field, size, n)).vanishes ||
         blame(solver, row, "the assumptions make the size marker %s come out as %s, not n",
               cost_text(solver, marker), text_of(solver, size));
}

static bool check_grammar(const AssumptionSolver *solver) {
  if (solver->kirchhoff->grammar->open)
    diagnose_error(solver->diagnostics, solver->analysis,
                   "assumptions cannot replace training here: the program may rewrite its code, so "
                   "its flow of control is only known from runs");
  else if (solver->kirchhoff->bound_count == 0)
    diagnose_error(solver->diagnostics, solver->analysis, "no run of this subject can finish");
  else if (solver->count > ASSUMPTION_LIMIT)
    diagnose_error(solver->diagnostics, solver->analysis,
                   "an analysis may have %d assumptions at most", ASSUMPTION_LIMIT);
  else
    return true;
  return false;
}

const Profile *profile_solve(Arena *arena, const Kirchhoff *kirchhoff,
                             const Assumption *assumptions, size_t count, const Cost *marker,
                             Span analysis, Diagnostics *diagnostics) {
  Field *field = field_new(arena, FIELD_VARIABLE_LIMIT);
  size_t free_count = kirchhoff->free_count;
  AssumptionSolver solver = {field,      kirchhoff,  assumptions,
                             free_count, count,      ARENA_ARRAY(arena, AssumptionRow, free_count),
                             analysis,   diagnostics};
  bool sound = check_grammar(&solver);
  for (size_t k = 0; sound && k < count; k++)
    sound = add_assumption(&solver, k);
  if (!sound || !check_complete(&solver) || !check_counts(&solver) ||
      (marker && !check_marker(&solver, marker)))
    return nullptr;
  Profile *profile = ARENA_NEW(arena, Profile);
  *profile = (Profile){kirchhoff, ARENA_ARRAY(arena, const Expr *, free_count)};
  for (size_t k = 0; k < free_count; k++)
    profile->counts[k] = compact_fraction(
        field, fraction_subtract(field, fraction_integer(field, 0), solver.pivots[k][free_count]));
  return check_work(&solver) ? profile : nullptr;
}
