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
  Prose reason;
  Prose conditions[MOMENT_COUNT]; /* by the order of the moment */
} Deriver;

static void remark(Deriver *deriver, Prose clause) {
  deriver->reason = prose_clauses(deriver->arena, deriver->reason, clause);
}

static void G_GNUC_PRINTF(2, 3) explain(Deriver *deriver, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  remark(deriver,
         prose_text(arena_own(deriver->arena, g_strdup_vprintf(format, arguments), g_free)));
  va_end(arguments);
}

/* Copies `expr` out of its field. Returns null after explaining why `what` cannot be given. */
static const Expr *keep(Deriver *deriver, Field *field, const Expr *expr, const char *what) {
  if (field_failure(field)) {
    explain(deriver, "the %s is left out, as it %s", what, field_failure(field));
    return nullptr;
  }
  if (strlen(expr_text(field_arena(field), expr)) <= FORMULA_LENGTH_LIMIT)
    return expr_copy(deriver->arena, expr);
  explain(deriver, "the %s is left out, as it needs more than %d characters", what,
          FORMULA_LENGTH_LIMIT);
  return nullptr;
}

static const Expr *derive_generating_function(Deriver *deriver) {
  const EquationSystem *system = deriver->system;
  if (!system->linear) {
    explain(deriver, "the generating function is left out, as a rule has several nonterminals");
    return nullptr;
  }
  g_autoptr(Arena) scratch = arena_new();
  Field *field = field_new(scratch, system->probability_count + system->coefficient_count + 1);
  const Fraction *function = solve_generating_function(&(Problem){field, system, nullptr});
  return keep(deriver, field, compact_fraction(field, function), "generating function");
}

/* The mean for order 1, and the variance for order 2. */
static const Expr *derive_moment(Deriver *deriver, size_t order, const char *what) {
  const EquationSystem *system = deriver->system;
  g_autoptr(Arena) scratch = arena_new();
  size_t capacity = system->probability_count + 2;
  for (size_t k = 0; k < system->coefficient_count; k++)
    capacity += function_atom_bound(system->coefficients[k]);
  Field *field = field_new(scratch, capacity);
  size_t n = function_n(field);
  const Fraction *moments[MOMENT_COUNT];
  Problem problem = {field, system, nullptr};
  Conditioning conditioning = {};
  if (!deriver->sized || system->linear)
    solve_moments(&problem, deriver->sized, order, moments);
  else if (!skeleton_moments(&problem, moments))
    conditioning.refusal =
        "a rule has several nonterminals, and the probabilities are kept as symbols";
  if (deriver->sized && system->linear && !field_failure(field))
    conditioning = condition_on_size(deriver->arena, field, moments, order);
  if (conditioning.refusal && !field_failure(field)) {
    explain(deriver, "the %s at size n has no closed form here: %s", what, conditioning.refusal);
    return nullptr;
  }
  const Expr *moment = nullptr;
  if (!field_failure(field) && order == 1)
    moment = compact_fraction_in(field, moments[1], n);
  else if (!field_failure(field))
    moment = compact_fraction(
        field, fraction_subtract(field, moments[2], fraction_power(field, moments[1], 2)));
  const Expr *kept = keep(deriver, field, moment, what);
  deriver->conditions[order] = kept ? conditioning.condition : (Prose){};
  return kept;
}

static void derive_moments(Deriver *deriver, Derivation *derivation) {
  derivation->mean = derive_moment(deriver, 1, "mean");
  if (!derivation->mean) {
    explain(deriver, "the variance needs the mean");
    return;
  }
  derivation->variance = derive_moment(deriver, 2, "variance");
  Arena *arena = deriver->arena;
  Prose mean = deriver->conditions[1], variance = deriver->conditions[2];
  if (!prose_is_empty(mean) &&
      g_strcmp0(prose_plain(arena, mean), prose_plain(arena, variance)) == 0) {
    remark(deriver, PROSE(arena, "the mean and variance hold ", mean));
    return;
  }
  if (!prose_is_empty(mean))
    remark(deriver, PROSE(arena, "the mean holds ", mean));
  if (!prose_is_empty(variance))
    remark(deriver, PROSE(arena, "the variance holds ", variance));
  if (!deriver->system->linear && !deriver->sized)
    explain(deriver,
            "the formulas hold for probabilities under which a run's mean length is finite");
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
static bool check_system(Deriver *deriver, const Cost *marker) {
  const EquationSystem *system = deriver->system;
  if (marker && !is_marker(marker))
    explain(deriver, "a size marker must have whole coefficients, none of them negative");
  else if (system->probability_count > PROBABILITY_LIMIT)
    explain(deriver, "the grammar has %zu probabilities, and formulas are derived for %d at most",
            system->probability_count, PROBABILITY_LIMIT);
  else if (system->count > SOLVE_EQUATION_LIMIT)
    explain(deriver, "the grammar has %zu equations, and formulas are derived for %d at most",
            system->count, SOLVE_EQUATION_LIMIT);
  return prose_is_empty(deriver->reason);
}

Derivation derive(Arena *arena, const Cost *cost, const Cost *marker) {
  Derivation derivation = {.marker = marker ? marker->expr : nullptr,
                           .conditioned = marker != nullptr};
  if (cost->kirchhoff->grammar->open)
    derivation.reason =
        prose_text("the program's flow of control is not fixed, as it may rewrite its code");
  else if (cost->kirchhoff->bound_count == 0)
    derivation.reason = prose_text("no run of the grammar can finish");
  if (!prose_is_empty(derivation.reason))
    return derivation;
  g_autoptr(Arena) scratch = arena_new();
  Deriver deriver = {
      .arena = arena, .system = system_new(scratch, cost, marker), .sized = marker != nullptr};
  derivation.equations = system_equations(arena, deriver.system);
  if (check_system(&deriver, marker)) {
    derivation.generating_function = derive_generating_function(&deriver);
    derive_moments(&deriver, &derivation);
  }
  derivation.reason = deriver.reason;
  return derivation;
}

Exprs derive_equations(Arena *arena, const Cost *cost, const Cost *marker) {
  g_autoptr(Arena) scratch = arena_new();
  return system_equations(arena, system_new(scratch, cost, marker));
}
