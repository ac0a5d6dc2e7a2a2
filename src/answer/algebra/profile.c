/* Questions to a solved profile: means, probabilities, and whether Theorem 5 holds for a marker. */
#include "answer/algebra/profile.h"

#include "answer/algebra/compact.h"
#include "answer/algebra/functions.h"
#include "answer/algebra/solve.h"

#include <math.h>
#include <string.h>

constexpr int QUOTIENT_CHECKS = 3;
constexpr int SHORT_FRACTION_LENGTH = 15;

const Fraction **profile_form_weights(Field *field, Form form) {
  const Fraction **weights = ARENA_ARRAY(field_arena(field), const Fraction *, form.count + 1);
  for (size_t k = 0; k <= form.count; k++)
    weights[k] = fraction_number(field, form.weights + k);
  return weights;
}

const Fraction **profile_cost_weights(Field *field, const Cost *cost) {
  size_t count = cost->kirchhoff->free_count;
  const Fraction **weights = ARENA_ARRAY(field_arena(field), const Fraction *, count + 1);
  for (size_t k = 0; k <= count; k++)
    weights[k] = k < count ? fraction_integer(field, 0) : function_read(field, cost->constant);
  for (size_t p = 0; p < cost->part_count; p++) {
    const Fraction *coefficient = function_read(field, cost->parts[p].coefficient);
    for (size_t k = 0; k <= count; k++)
      weights[k] = fraction_add_product(field, weights[k], coefficient,
                                        fraction_number(field, cost->parts[p].form.weights + k));
  }
  return weights;
}

static const Fraction *mean_of(Field *field, const Profile *profile, const Fraction **weights) {
  const Fraction *sum = weights[profile->kirchhoff->free_count];
  for (size_t k = 0; k < profile->kirchhoff->free_count; k++)
    if (!fraction_is_zero(weights[k]))
      sum = fraction_add_product(field, sum, weights[k], function_read(field, profile->counts[k]));
  return sum;
}

Formula profile_mean(Arena *arena, const Profile *profile, const Cost *cost) {
  Field *field = field_new(arena, FIELD_VARIABLE_LIMIT);
  Formula mean =
      function_formula(field, mean_of(field, profile, profile_cost_weights(field, cost)));
  const char *failure = field_failure(field);
  if (!failure && function_signs(&mean).undefined_when_large)
    failure = "is undefined for large n";
  if (failure)
    return (Formula){.status = FORMULA_UNRESOLVED,
                     .reason = arena_format(arena, "the mean of this cost %s", failure)};
  return mean;
}

/* How often the rule is used, and how often any rule with its left side is. */
typedef struct {
  Form rule, left;
} RuleShare;

static RuleShare share_of(Arena *arena, const Kirchhoff *kirchhoff, size_t rule) {
  const Grammar *grammar = kirchhoff->grammar;
  int64_t *weights = ARENA_ARRAY(arena, int64_t, grammar->rule_count);
  for (size_t r = 0; r < grammar->rule_count; r++)
    weights[r] = grammar->rules[r].left == grammar->rules[rule].left;
  return (RuleShare){kirchhoff_rule_form(arena, kirchhoff, rule),
                     kirchhoff_rules_form(arena, kirchhoff, weights)};
}

const Expr *profile_probability(Arena *arena, const Profile *profile, size_t rule) {
  g_autoptr(Arena) scratch = arena_new();
  Field *field = field_new(scratch, FIELD_VARIABLE_LIMIT);
  RuleShare share = share_of(scratch, profile->kirchhoff, rule);
  const Fraction *total = mean_of(field, profile, profile_form_weights(field, share.left));
  Formula visits = function_formula(field, total);
  if (function_signs(&visits).vanishes)
    return nullptr;
  const Fraction *uses = mean_of(field, profile, profile_form_weights(field, share.rule));
  const Expr *probability = compact_fraction(field, fraction_divide(field, uses, total));
  return field_failure(field) ? nullptr : expr_copy(arena, probability);
}

/* The profile at one size, where everything is a number. */
typedef struct {
  Field *field;
  const Profile *profile;
  int64_t n;
  mpq_ptr counts; /* by free rule */
} ProfileAtSize;

static mpq_srcptr value_at(const ProfileAtSize *point, Form form) {
  Arena *arena = field_arena(point->field);
  Form value = form_new(arena, 0);
  mpq_set(value.weights, form_constant(form));
  for (size_t k = 0; k < form.count; k++)
    form_add(value, form.weights + k, (Form){point->counts + k, 0});
  return value.weights;
}

/* False if a count is undefined or negative there. */
static bool find_probabilities(ProfileAtSize *point, GHashTable *probabilities) {
  Field *field = point->field;
  const Kirchhoff *kirchhoff = point->profile->kirchhoff;
  const Grammar *grammar = kirchhoff->grammar;
  for (size_t k = 0; k < kirchhoff->free_count; k++)
    if (!expr_rational(point->counts + k, point->profile->counts[k], point->n))
      return false;
  RuleIndex index = grammar_index_left(field_arena(field), grammar);
  for (size_t r = 0; r < grammar->rule_count; r++) {
    const Rule *rule = &grammar->rules[r];
    size_t choices = index.first[rule->left + 1] - index.first[rule->left];
    if (choices == 1 || !kirchhoff->useful[r])
      continue;
    RuleShare share = share_of(field_arena(field), kirchhoff, r);
    mpq_srcptr uses = value_at(point, share.rule), total = value_at(point, share.left);
    if (mpq_sgn(uses) < 0)
      return false;
    /* Where a run never comes, any probabilities will do that let it leave. */
    const Fraction *probability =
        mpq_sgn(total) == 0
            ? fraction_power(field, fraction_integer(field, (int64_t)choices), -1)
            : fraction_divide(field, fraction_number(field, uses), fraction_number(field, total));
    if (rule->probability)
      g_hash_table_insert(probabilities, (gpointer)rule->probability, (gpointer)probability);
  }
  return true;
}

/* The cost with its coefficients taken at size n, where all of them are defined. */
static const Cost *cost_at(Arena *arena, const Cost *cost, int64_t n) {
  Cost *fixed = ARENA_NEW(arena, Cost);
  mpq_ptr value = arena_rationals(arena, 1);
  *fixed = *cost;
  fixed->parts = ARENA_ARRAY(arena, CostPart, cost->part_count);
  for (size_t k = 0; k < cost->part_count; k++) {
    expr_rational(value, cost->parts[k].coefficient, n);
    fixed->parts[k] = cost->parts[k];
    fixed->parts[k].coefficient = expr_number(arena, NO_SPAN, value);
  }
  expr_rational(value, cost->constant, n);
  fixed->constant = expr_number(arena, NO_SPAN, value);
  return fixed;
}

/* null where the quotient is undefined or out of reach. */
static mpq_srcptr quotient_at(ProfileAtSize *point, const Cost *cost, const Cost *marker) {
  Field *field = point->field;
  Arena *arena = field_arena(field);
  const EquationSystem *system = system_new(arena, cost_at(arena, cost, point->n), marker);
  g_autoptr(GHashTable) probabilities = g_hash_table_new(g_str_hash, g_str_equal);
  if (!system->linear || system->count > SOLVE_EQUATION_LIMIT ||
      !find_probabilities(point, probabilities))
    return nullptr;
  const Fraction *moments[MOMENT_COUNT];
  solve_moments(&(Problem){field, system, probabilities}, true, 1, moments);
  for (size_t k = 0; k <= 1; k++)
    moments[k] = fraction_series_coefficient(field, moments[k], solve_z(field), point->n);
  const Fraction *quotient = fraction_divide(field, moments[1], moments[0]);
  return field_failure(field) ? nullptr : fraction_as_number(field, quotient);
}

/* Irrational counts were rounded, which errs in proportion to the terms and not to their sum. */
static bool differs(const ProfileAtSize *point, Form form, mpq_srcptr mean, mpq_srcptr quotient) {
  double scale = fabs(rational_value(form_constant(form)));
  for (size_t k = 0; k < form.count; k++)
    scale += fabs(rational_value(form.weights + k) * rational_value(point->counts + k));
  return fabs(rational_value(mean) - rational_value(quotient)) > 1e-9 * scale;
}

static const char *number_text(Arena *arena, mpq_srcptr value) {
  const char *text = expr_text(arena, expr_number(arena, NO_SPAN, value));
  return strlen(text) <= SHORT_FRACTION_LENGTH
             ? text
             : arena_format(arena, "%.10g", rational_value(value));
}

const char *profile_check_quotient(Arena *arena, const Profile *profile, const Cost *cost,
                                   const Cost *marker) {
  static const int64_t sizes[] = {4, 7, 16, 33, 60, 125, 256};
  size_t checked = 0;
  for (size_t k = 0; marker && k < G_N_ELEMENTS(sizes) && checked < QUOTIENT_CHECKS; k++) {
    g_autoptr(Arena) scratch = arena_new();
    ProfileAtSize point = {field_new(scratch, 1), profile, sizes[k],
                           arena_rationals(scratch, profile->kirchhoff->free_count)};
    Form form = cost_form(scratch, cost, point.n);
    mpq_srcptr quotient = form.weights ? quotient_at(&point, cost, marker) : nullptr;
    if (!quotient)
      continue;
    checked++;
    mpq_srcptr mean = value_at(&point, form);
    if (differs(&point, form, mean, quotient))
      return arena_format(arena,
                          "with this size marker the paper's quotient is not the mean: at n = "
                          "%" G_GINT64_FORMAT " it gives %s, and the mean is %s",
                          point.n, number_text(scratch, quotient), number_text(scratch, mean));
  }
  return nullptr;
}
