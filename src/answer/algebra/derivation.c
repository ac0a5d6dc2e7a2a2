/* Each formula is derived in a field of its own, so one that passes a limit leaves the others. */
#include "answer/algebra/derivation.h"

#include "answer/algebra/compact.h"
#include "answer/algebra/condition.h"
#include "answer/algebra/functions.h"
#include "answer/algebra/skeleton.h"

#include <string.h>

constexpr int PROBABILITY_LIMIT = 32;
constexpr int FORMULA_LENGTH_LIMIT = 20000;

typedef struct {
  Arena *arena; /* the caller's */
  const EquationSystem *system;
  bool sized;
  GString *reason;
  const char *caveats[MOMENT_COUNT]; /* by the order of the moment */
} Work;

static void G_GNUC_PRINTF(2, 3) explain(Work *work, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (work->reason->len)
    g_string_append(work->reason, "; ");
  g_string_append_vprintf(work->reason, format, arguments);
  va_end(arguments);
}

/* Returns null after explaining why `what` cannot be given. */
static const char *write_out(Work *work, Field *field, const Expr *expr, const char *what) {
  if (field_failure(field)) {
    explain(work, "the %s is left out, as it %s", what, field_failure(field));
    return nullptr;
  }
  const char *text = expr_text(field_arena(field), expr);
  if (strlen(text) <= FORMULA_LENGTH_LIMIT)
    return arena_text(work->arena, text);
  explain(work, "the %s is left out, as it needs more than %d characters", what,
          FORMULA_LENGTH_LIMIT);
  return nullptr;
}

static const char *derive_generating_function(Work *work) {
  const EquationSystem *system = work->system;
  if (!system->linear) {
    explain(work, "the generating function is left out, as a rule has several nonterminals");
    return nullptr;
  }
  g_autoptr(Arena) scratch = arena_new();
  Field *field = field_new(scratch, system->probability_count + system->coefficient_count + 1);
  const Fraction *function = solve_generating_function(&(Problem){field, system, nullptr});
  return write_out(work, field, compact_fraction(field, function), "generating function");
}

/* The mean for order 1, and the variance for order 2. */
static const char *derive_moment(Work *work, size_t order, const char *what) {
  const EquationSystem *system = work->system;
  g_autoptr(Arena) scratch = arena_new();
  size_t capacity = system->probability_count + 2;
  for (size_t k = 0; k < system->coefficient_count; k++)
    capacity += function_atom_bound(system->coefficients[k]);
  Field *field = field_new(scratch, capacity);
  size_t n = function_n(field);
  const Fraction *moments[MOMENT_COUNT];
  Problem problem = {field, system, nullptr};
  Conditioning conditioning = {};
  if (!work->sized || system->linear)
    solve_moments(&problem, work->sized, order, moments);
  else if (!skeleton_moments(&problem, moments))
    conditioning.refusal = "with several nonterminals in a rule, the probabilities must be numbers";
  if (work->sized && system->linear && !field_failure(field))
    conditioning = condition_on_size(field, moments, order);
  if (conditioning.refusal && !field_failure(field)) {
    explain(work, "the %s at size n has no closed form here: %s", what, conditioning.refusal);
    return nullptr;
  }
  const Expr *moment = nullptr;
  if (!field_failure(field) && order == 1)
    moment = compact_fraction_in(field, moments[1], n);
  else if (!field_failure(field))
    moment = compact_fraction(
        field, fraction_subtract(field, moments[2], fraction_power(field, moments[1], 2)));
  const char *text = write_out(work, field, moment, what);
  work->caveats[order] = text ? arena_text(work->arena, conditioning.caveat) : nullptr;
  return text;
}

static void derive_moments(Work *work, Derivation *derivation) {
  derivation->mean = derive_moment(work, 1, "mean");
  if (!derivation->mean) {
    explain(work, "the variance needs the mean");
    return;
  }
  derivation->variance = derive_moment(work, 2, "variance");
  const char *mean = work->caveats[1], *variance = work->caveats[2];
  if (mean && g_strcmp0(mean, variance) == 0) {
    explain(work, "the mean and variance hold %s", mean);
    return;
  }
  if (mean)
    explain(work, "the mean holds %s", mean);
  if (variance)
    explain(work, "the variance holds %s", variance);
  if (!work->system->linear && !work->sized)
    explain(work, "the formulas hold for probabilities under which a run's mean length is finite");
}

static bool is_whole(const Expr *expr) {
  return expr->op == OP_NUMBER && mpz_cmp_ui(mpq_denref(expr->number), 1) == 0;
}

static bool is_marker(const Cost *marker) {
  bool sound = is_whole(marker->constant);
  for (size_t k = 0; sound && k < marker->part_count; k++)
    sound = is_whole(marker->parts[k].coefficient) &&
            mpq_sgn(marker->parts[k].coefficient->number) >= 0;
  return sound;
}

/* False after explaining why nothing can be solved. */
static bool check_system(Work *work, const Cost *marker) {
  const EquationSystem *system = work->system;
  if (marker && !is_marker(marker))
    explain(work, "a size marker must have whole coefficients, none of them negative");
  else if (system->probability_count > PROBABILITY_LIMIT)
    explain(work, "the grammar has %zu probabilities, and formulas are derived for %d at most",
            system->probability_count, PROBABILITY_LIMIT);
  else if (system->count > SOLVE_EQUATION_LIMIT)
    explain(work, "the grammar has %zu equations, and formulas are derived for %d at most",
            system->count, SOLVE_EQUATION_LIMIT);
  return work->reason->len == 0;
}

Derivation derive(Arena *arena, const Cost *cost, const Cost *marker) {
  Derivation derivation = {.marker = marker ? marker->expr : nullptr,
                           .conditioned = marker != nullptr};
  if (cost->kirchhoff->grammar->open)
    derivation.reason = "the program's flow of control is not fixed, as it may rewrite its code";
  else if (cost->kirchhoff->bound_count == 0)
    derivation.reason = "no run of the grammar can finish";
  if (derivation.reason)
    return derivation;
  g_autoptr(Arena) scratch = arena_new();
  g_autoptr(GString) reason = g_string_new(nullptr);
  Work work = {arena, system_new(scratch, cost, marker), marker != nullptr, reason, {nullptr}};
  derivation.equations = system_text(arena, work.system);
  if (check_system(&work, marker)) {
    derivation.generating_function = derive_generating_function(&work);
    derive_moments(&work, &derivation);
  }
  derivation.reason = reason->len ? arena_text(arena, reason->str) : nullptr;
  return derivation;
}

const char *derive_equations(Arena *arena, const Cost *cost, const Cost *marker) {
  g_autoptr(Arena) scratch = arena_new();
  return system_text(arena, system_new(scratch, cost, marker));
}
