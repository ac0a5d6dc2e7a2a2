#include "answer/fit/wording.h"

#include <flint/ulong_extras.h>
#include <inttypes.h>
#include <math.h>

/* A count is taken to be fixed once so many runs have repeated the value of their size. */
constexpr int STEADY_RUNS = 1000;
constexpr int HEADLINE_TERMS = 3;
/* Shares of the value: what a formula may always be off by, and what is worth a remark. */
constexpr double TOLERANCE = 0.01;
constexpr double NOTABLE_WOBBLE = 0.005;
constexpr double VAGUE_COEFFICIENT = 0.15;
/* A larger budget is no advice past this factor, nor a size past what memory holds. */
constexpr double LARGEST_ADVISED_BUDGET = 1000;
constexpr double LARGEST_ADVISED_SIZE = 1e8;

const char *percentage(Arena *arena, double share) {
  return share < 0.0995 ? arena_format(arena, "%.2g%%", 100 * share)
                        : arena_format(arena, "%.0f%%", 100 * share);
}

const char *reasons_joined(Arena *arena, const char *first, const char *second) {
  return first && second ? arena_format(arena, "%s; %s", first, second) : first ? first : second;
}

static void remark(Formula *formula, Arena *arena, const char *text) {
  formula->reason = reasons_joined(arena, formula->reason, text);
}

static uint64_t total_runs(const Training *training) {
  uint64_t runs = 0;
  for (size_t i = 0; i < training->cell_count; i++)
    runs += training->cells[i]->runs;
  return runs;
}

const char *steadiness_note(Arena *arena, const Training *training) {
  return arena_format(
      arena, "none of %" PRIu64 " runs differed from the others of its size, but a rarer one may",
      total_runs(training));
}

/* By what share of the formula a point is off it, beyond so many standard errors. */
static double miss_of(const Formula *formula, const Point *point, double errors) {
  double value = formula_value(formula, point->n);
  double miss = fmax(fabs(point->value - value) - errors * sqrt(point->noise), 0);
  return isfinite(value) ? miss / fmax(fabs(value), point->scale / 2) : INFINITY;
}

static double largest_miss(const Formula *formula, Series series) {
  double largest = 0;
  for (size_t i = 0; i < series.count; i++)
    largest = fmax(largest, miss_of(formula, series.points + i, 2));
  return largest;
}

/* The rise in chi-square that a change of 1 in a term's coefficient would cause. */
static double sensitivity_of(const Term *term, Series series, double wobble) {
  double sum = 0;
  for (const Point *point = series.points; point < series.points + series.count; point++)
    sum += pow(expr_value(term->basis, point->n), 2) /
           (point->noise + pow(fmax(wobble, 1e-4) * point->scale, 2));
  return sum;
}

/* Errors of coefficients cancel between terms, and errors of rounding do not. So a term has the
 * digits that its error supports, and more until rounding hardly moves the formula. */
static void set_decimals(Term *term, double sensitivity) {
  double magnitude = fabs(term->coefficient);
  double error = fmax(term->standard_error, 1e-5 * magnitude);
  term->decimals = (int)fmax(ceil(-log10(error / 2)), 1 - floor(log10(magnitude)));
  for (int most = term->decimals + 12; term->decimals < most; term->decimals++)
    if (!(pow(remainder(term->coefficient, pow(10, -term->decimals)), 2) * sensitivity > 1))
      break;
}

/* Keeps the leading term, and those that make the most of the largest value. */
static void shorten(Formula *formula, double n) {
  while (formula->term_count > HEADLINE_TERMS) {
    Term *least = formula->terms + 1, *end = formula->terms + formula->term_count--;
    for (Term *term = least; term < end; term++)
      if (fabs(term->coefficient * expr_value(term->basis, n)) <
          fabs(least->coefficient * expr_value(least->basis, n)))
        least = term;
    memmove(least, least + 1, (size_t)(end - least - 1) * sizeof *least);
  }
}

static double largest_size(const Fit *fit) { return series_last(fit->series)->n; }

static const Fit *largest_part(FittedSum sum) {
  const Fit *largest = nullptr;
  double most = -1;
  for (const FittedPart *part = sum.parts; part < sum.parts + sum.count; part++) {
    double size = fabs(expr_value(part->weight, largest_size(part->fit))) *
                  series_last(part->fit->series)->scale;
    if (part->fit->posterior && size > most) {
      most = size;
      largest = part->fit;
    }
  }
  return largest;
}

/* Says what the largest sizes do that the formula does not. Returns its size. */
static double describe_wobble(Formula *formula, Arena *arena, const Fit *fit, Series series) {
  const Whitened *whitened = fit->range.leader->whitened;
  Kernel kernel = whitened->kernel;
  double periodic = kernel.ripple + kernel.step, span = periodic > 0 ? fmax(kernel.base, 8) : 8;
  double change = whitened->design->rows[kernel.first].n;
  double wobble =
      largest_miss(formula, series_from(series, fmax(series_last(series)->n / span, change)));
  if (wobble < NOTABLE_WOBBLE || series.noise == NOISE_UNKNOWN)
    return wobble;
  if (periodic > kernel.scatter)
    remark(formula, arena,
           arena_format(arena, "±%s with the position of n between powers of %g",
                        percentage(arena, wobble), kernel.base));
  else if (kernel.scatter > 0 && wobble >= TOLERANCE)
    remark(formula, arena,
           arena_format(arena, "±%s from one size to another", percentage(arena, wobble)));
  return wobble;
}

static Headline fitted_headline(Arena *arena, Formula formula, FittedSum sum, Series series) {
  const Fit *fit = largest_part(sum);
  double wobble = fit ? describe_wobble(&formula, arena, fit, series) : 0;
  const Point *first = series_last(series);
  while (first > series.points && miss_of(&formula, first - 1, 3.5) <= TOLERANCE + 2 * wobble)
    first--;
  if (first > series.points)
    remark(&formula, arena, arena_format(arena, "from about n = %.0f on", first->n));
  size_t kept = 0;
  for (size_t k = 0; k < formula.term_count; k++) {
    Term term = formula.terms[k];
    double sensitivity = sensitivity_of(&term, series_from(series, first->n), wobble);
    bool is_vague =
        fabs(term.coefficient) < 2 * term.standard_error || term.basis->kind == KIND_NUMBER;
    /* A lower term that the observations cannot show is left out. */
    if (k && is_vague && pow(term.coefficient, 2) * sensitivity < 2)
      continue;
    if (!term.exact)
      set_decimals(&term, sensitivity);
    formula.terms[kept++] = term;
  }
  formula.term_count = kept;
  const Term *leader = formula.terms;
  if (formula.term_count &&
      2 * leader->standard_error > VAGUE_COEFFICIENT * fabs(leader->coefficient))
    remark(&formula, arena,
           arena_format(arena, "its leading coefficient may be off by %s",
                        percentage(arena, 2 * leader->standard_error / fabs(leader->coefficient))));
  return (Headline){formula, wobble, first > series.points ? first->n : 0};
}

static const char *conjecture_scope(Arena *arena, Series series) {
  ulong first = (ulong)series.points->n, step = 0;
  bool powers_of_two = true;
  for (size_t i = 0; i < series.count; i++) {
    ulong n = (ulong)series.points[i].n;
    step = n_gcd(step, n - first);
    powers_of_two = powers_of_two && (n & (n - 1)) == 0;
  }
  if (step < 2 && !powers_of_two)
    return nullptr;
  const char *kind = powers_of_two ? "powers of two"
                     : first % step == 0
                         ? arena_format(arena, "multiples of %lu", step)
                         : arena_format(arena, "n %% %lu = %lu", step, first % step);
  return arena_format(arena, "for %s, as no other size was tried", kind);
}

static Headline exact_headline(Arena *arena, const Training *training, Formula formula,
                               FittedSum sum, Series series, bool is_declared) {
  double first = 0;
  bool is_convincing =
      !training->from_data &&
      (training->exhaustive || total_runs(training) >= training->cell_count + STEADY_RUNS);
  bool is_premature = !is_declared;
  for (const FittedPart *part = sum.parts; part < sum.parts + sum.count; part++) {
    Recovery recovery = part->fit->recovery;
    first = fmax(first, (double)recovery.first);
    is_premature &= recovery.premature;
    is_convincing &= recovery.premature || !part->fit->posterior;
    is_convincing &= recovery.premature || recovery.convincing;
  }
  Series held = series_from(series, first);
  for (Term *term = formula.terms; term < formula.terms + formula.term_count; term++)
    if (!term->exact)
      set_decimals(term, sensitivity_of(term, held, 0));
  if (is_premature)
    return (Headline){
        {.terms = formula.terms,
         .term_count = formula.term_count,
         .reason = arena_format(arena,
                                "from n = %.0f to %.0f it is %s, but at such small sizes a rounded "
                                "curve can pass for that; sizes up to %d would settle it%s",
                                first, series_last(series)->n, formula_text(arena, &formula),
                                EXACT_TELLING_SIZE,
                                training->exhaustive ? ", and need no all(...)" : "")},
        0,
        first};
  if (held.count < series.count)
    remark(&formula, arena, arena_format(arena, "holds from n = %.0f on", first));
  if (is_convincing) {
    formula.status = FORMULA_CONJECTURED;
    remark(&formula, arena, formula.term_count ? conjecture_scope(arena, held) : nullptr);
    remark(&formula, arena, training->exhaustive ? nullptr : steadiness_note(arena, training));
  }
  return (Headline){formula, 0, held.count < series.count ? first : 0};
}

/* The next of 1, 2, 5, 10 and so on. */
static double rounded_up(double x) {
  double unit = pow(10, floor(log10(x)));
  return unit * (x <= unit ? 1 : x <= 2 * unit ? 2 : x <= 5 * unit ? 5 : 10);
}

static const char *advice(Arena *arena, const Training *training, const Fit *fit) {
  double top = largest_size(fit), size = posterior_telling_size(fit->posterior, fit->range);
  if (training->from_data)
    return "more data, with larger sizes, would settle it";
  if (training->exhaustive && training->cells[training->cell_count - 1]->runs > 1)
    return "larger sizes, sampled in place of all(...), would settle it";
  if (top >= EXACT_TELLING_SIZE && posterior_lacks_runs(fit->posterior))
    return "ten times the samples, or ten times the budget where mla chooses them, would narrow it";
  size = size > 2 * top ? rounded_up(size) : ceil(size);
  double budget = rounded_up(pow(size / top, training_work_power(training)));
  if (budget > LARGEST_ADVISED_BUDGET || size > LARGEST_ADVISED_SIZE)
    return arena_format(
        arena, "it would take sizes up to %.0f to settle it, or a basis if you know the form",
        size);
  return arena_format(arena,
                      "sizes up to %.0f would settle it, as would %.0f times the budget where mla "
                      "chooses them",
                      size, budget);
}

static const char *range_text(Arena *arena, const Formula *formula) {
  const char *least = expr_text(arena, growth_function(arena, formula->slowest));
  const char *most = expr_text(arena, growth_function(arena, formula->fastest));
  if (!formula->has_fastest)
    return formula->has_slowest ? arena_format(arena, "it grows at least like %s", least)
                                : "its growth is not known";
  if (!formula->has_slowest || g_str_equal(least, most))
    return arena_format(arena, "it grows at most like %s", most);
  return arena_format(arena, "its growth is between %s and %s", least, most);
}

static Headline open_headline(Arena *arena, const Training *training, Formula known,
                              FittedSum sum) {
  Formula formula = {.has_slowest = known.has_slowest,
                     .has_fastest = known.has_fastest,
                     .slowest = known.slowest,
                     .fastest = known.fastest};
  formula.reason = range_text(arena, &formula);
  const FittedPart *part = sum.parts;
  while (part->fit->is_clear && part + 1 < sum.parts + sum.count)
    part++;
  if (!part->fit->posterior)
    return (Headline){.formula = formula};
  const Whitened *likeliest = part->fit->range.leader->whitened;
  const DesignRow *change = likeliest->design->rows + likeliest->first;
  if (likeliest->first > likeliest->design->row_count / 2)
    remark(&formula, arena, arena_format(arena, "the behaviour changes near n = %.0f", change->n));
  remark(&formula, arena, advice(arena, training, part->fit));
  return (Headline){.formula = formula};
}

Headline headline_of(Arena *arena, const Training *training, FittedSum sum, Series series,
                     bool is_declared) {
  Formula formula = sum_formula(arena, sum);
  if (sum.settled && growth_compare(formula.fastest, sum.settled->fastest) > 0) {
    Headline rest =
        open_headline(arena, training, sum_formula(arena, sum_of_one(arena, sum.settled)), sum);
    rest.formula.reason = arena_format(
        arena,
        "%s; a branch is still becoming more common, and sizes at which that ends would "
        "settle the formula",
        range_text(arena, &rest.formula));
    return rest;
  }
  if (sum.looming) {
    Formula open = {.has_slowest = formula.has_slowest,
                    .has_fastest = isfinite(sum.looming->fastest.rate),
                    .slowest = formula.slowest,
                    .fastest = sum.looming->fastest};
    open.reason = arena_format(
        arena, "%s; a loop that grows faster calls the costly code, and %s",
        range_text(arena, &open),
        "a cost such as 'instructions', which counts that loop itself, would settle it");
    return (Headline){.formula = open};
  }
  if (sum_is_exact(sum))
    return exact_headline(arena, training, formula, sum, series, is_declared);
  if (formula.status == FORMULA_UNRESOLVED && !is_declared)
    return open_headline(arena, training, formula, sum);
  formula.status = FORMULA_FITTED;
  if (!is_declared)
    shorten(&formula, series_last(series)->n);
  return fitted_headline(arena, formula, sum, series);
}
