#include "answer/fit/design.h"

#include "answer/fit/portable.h"

/* n^power ln(n)^log_power ln(ln(n))^log_log_power, with minus the logarithm of how common it is as
 * a leading term and as a lower one. */
typedef struct {
  double power, log_power, log_log_power;
  double leads, follows;
} CommonTerm;

/* Fastest first. */
typedef struct {
  struct ListedTerm {
    CommonTerm term;
    double base; /* of the ripple that comes with it, or 0 */
    size_t column;
  } items[COLUMN_LIMIT];
  size_t count;
} TermColumns;

constexpr double NEVER = 99;
/* Fastest first. */
// clang-format off
static const CommonTerm COMMON_TERMS[] = {
    {6, 0, 0, 4, NEVER},         {5, 0, 0, 3, 0},             {4, 0, 0, 2, 0},
    {3, 1, 0, 4, NEVER},         {3, 0, 0, 0.5, 0},           {2.5, 0, 0, 3.5, 4},
    {2, 2, 0, 5, NEVER},         {2, 1, 0, 3, 2},             {2, 0, 0, 0, 0},
    {2, -1, 0, 5, 5},            {2, -2, 0, 7, 6},            {1.5, 1, 0, 5.5, NEVER},
    {1.5, 0, 0, 1.5, 4},         {1.5, -1, 0, 5, 6},          {1.5, -2, 0, NEVER, 6},
    {4. / 3, 0, 0, 5, 6},        {1.25, 0, 0, 5, NEVER},      {1, 3, 0, 6, NEVER},
    {1, 2, 0, 3, 5},             {1, 1, 0, 0, 0.5},           {1, 0, 1, 4.5, 6},
    {1, 0, 0, 0, 0},             {1, -1, 0, 4.5, 4},          {1, -2, 0, 7, 6},
    {0.75, 0, 0, 5, NEVER},      {2. / 3, 0, 0, 4, 5},        {0.5, 1, 0, 4, 5},
    {0.5, 0, 0, 1.5, 4},         {1. / 3, 0, 0, 3, 5},        {0.25, 0, 0, 5, NEVER},
    {1. / 6, 0, 0, NEVER, 5},    {0, 3, 0, 6, NEVER},         {0, 2, 0, 3.5, 3},
    {0, 1, 0, 0, 1},             {0, 1, -1, 5, NEVER},        {0, 0, 1, 4.5, 6},
    {0, 0, 0, 0, 0},             {0, -1, 0, 6, 5},            {-1. / 3, 0, 0, NEVER, 6},
    {-0.5, 0, 0, 3, 3},          {-1, 1, 0, 3, 2},            {-1, 0, 0, 1, 0.5},
    {-2, 0, 0, 3, 3},
};
// clang-format on

/* A logarithm seldom comes without a constant beside it, as ln(n/8) does not. */
constexpr double PARTNER_BONUS = 2;
constexpr double DECLARED_PRICE = 1;
constexpr double ZERO_PRICE = 2;
constexpr double DIVIDED_PRICE = 2;
constexpr double POWER_PRICE = 5;
constexpr double EXPONENTIAL_PRICE = 1;
constexpr double UNUSUAL_PRICE = 5;
constexpr int EXPLOSIVE_COLUMNS = 14;
/* In powers of n. A term further below the leader is left to the start-up effect. */
constexpr double DEEPEST_FOLLOWER = 2;
/* A formula that was searched for is only the start of a series. Without this leeway its terms
 * would bend to follow the smallest sizes. The more the slope differs there, the more is left out.
 */
constexpr double START_UP_BY_BEND = 2.5;
constexpr double TELLING_NOISE = 0.03 * 0.03;
/* Sizes further apart than this, in ln n, are never averaged. */
constexpr double WIDEST_ROW = 0.25;

double column_function(const Column *column, double n) {
  if (column->declared)
    return expr_value(column->declared, n);
  Growth growth = column->growth;
  double log_n = portable_log(n), value = portable_exp(growth.rate * n + growth.power * log_n);
  for (int k = 0; k < abs((int)growth.log_power); k++)
    value = growth.log_power > 0 ? value * log_n : value / log_n;
  if (growth.log_log_power == 0)
    return value;
  /* The divisor is kept from its zero at n = e. */
  return growth.log_log_power > 0 ? value * portable_log(log_n) : value / portable_log(1 + log_n);
}

static bool is_constant(Growth growth) { return growth_compare(growth, (Growth){}) == 0; }

double design_log_part(const Design *design, const Column *column, double n) {
  const DesignRow *top = design->rows + design->row_count - 1;
  if (column->kind == COLUMN_LOG_VALUE)
    return portable_log(top->scale) + column->growth.power * (portable_log(n) - top->log_n);
  return is_constant(column->growth) ? 1
                                     : column_function(column, n) - column_function(column, top->n);
}

/* The points behind the rows. */
typedef struct {
  Design *design;
  Series series;
  size_t first[ROW_LIMIT], end[ROW_LIMIT];
  double *weights; /* by point; those of a row sum to 1 */
} RowSources;

static double entry_of(const Design *design, const Column *column, const Point *point) {
  double n = fmax(point->n, 0.5);
  switch (column->kind) {
  case COLUMN_TERM:
    return column_function(column, point->n) / point->scale;
  case COLUMN_VALUE:
    return point->value / point->scale;
  case COLUMN_LOG_TERM:
    return design_log_part(design, column, n);
  case COLUMN_LOG_VALUE:
    /* To first order about the scale, which keeps noisy values unbiased. */
    return portable_log(point->scale) + point->value / point->scale - 1 -
           design_log_part(design, column, n);
  }
  unreachable();
}

static size_t add_column(const RowSources *sources, Column column) {
  Design *design = sources->design;
  for (size_t r = 0; r < design->row_count; r++)
    for (size_t i = sources->first[r]; i < sources->end[r]; i++)
      column.values[r] +=
          sources->weights[i] * entry_of(design, &column, sources->series.points + i);
  g_assert(design->column_count < COLUMN_LIMIT);
  design->columns[design->column_count] = column;
  return design->column_count++;
}

/* Groups the points from the top down, and gives the start of each group. */
static size_t group_points(size_t *starts, Series series, double ratio) {
  size_t count = 0;
  for (size_t end = series.count; end > 0; end = starts[count++]) {
    starts[count] = end - 1;
    while (starts[count] && series.points[starts[count] - 1].n * ratio > series.points[end - 1].n)
      starts[count]--;
  }
  return count;
}

/* A whole number without noise may still be a smooth function, rounded. */
static double relative_noise(const Point *point) {
  bool may_be_rounded = point->noise == 0 && point->value == floor(point->value);
  return (may_be_rounded ? 1.0 / 12 : point->noise) / (point->scale * point->scale);
}

static DesignRow row_of(const RowSources *sources, size_t first, size_t end) {
  const Point *points = sources->series.points;
  double *weights = sources->weights, total = 0, squares = 0, log_scale = 0;
  for (size_t i = first; i < end; i++)
    total += weights[i] = 1 / (relative_noise(points + i) + 1e-8);
  DesignRow row = {};
  for (size_t i = first; i < end; i++) {
    weights[i] /= total;
    row.log_n += weights[i] * portable_log(fmax(points[i].n, 0.5));
    row.noise += weights[i] * weights[i] * relative_noise(points + i);
    log_scale += weights[i] * portable_log(points[i].scale);
    squares += weights[i] * weights[i];
  }
  row.n = first + 1 == end ? fmax(points[first].n, 0.5) : portable_exp(row.log_n);
  row.scale = portable_exp(log_scale);
  row.points = 1 / squares;
  return row;
}

/* Dense sizes are averaged. Of a long sparse ladder, the small sizes are thinned out. */
static void set_rows(RowSources *sources) {
  Series series = sources->series;
  g_autofree size_t *starts = g_new(size_t, series.count);
  size_t count = group_points(starts, series, 1);
  for (double width = 0.002; count > ROW_LIMIT && width < WIDEST_ROW;) {
    count = group_points(starts, series, 1 + width);
    width *= 1.2;
  }
  size_t rows = MIN(count, ROW_LIMIT), whole = count > rows ? rows * 3 / 4 : rows;
  for (size_t k = 0; k < rows; k++) {
    size_t group = k < whole ? k : whole - 1 + (k + 1 - whole) * (count - whole) / (rows - whole);
    size_t r = rows - 1 - k;
    sources->first[r] = starts[group];
    sources->end[r] = group ? starts[group - 1] : series.count;
    sources->design->rows[r] = row_of(sources, sources->first[r], sources->end[r]);
  }
  sources->design->row_count = rows;
}

static double slope_between(const DesignRow *low, const DesignRow *high) {
  return low < high ? portable_log(high->scale / low->scale) / (high->log_n - low->log_n) : 0;
}

/* From `back` rows below the top. */
static double top_slope(const Design *design, size_t back) {
  const DesignRow *top = design->rows + design->row_count - 1;
  return slope_between(top - MIN(back, design->row_count - 1), top);
}

/* How far the slope at the smallest sizes is from that at the larger ones that are measured well.
 */
static double bend_of(const Design *design) {
  const DesignRow *rows = design->rows, *top = rows + design->telling_row,
                  *middle = rows + design->telling_row * 2 / 3;
  const DesignRow *early = rows + MIN(2, design->telling_row);
  return early == rows || middle == top
             ? 1
             : fabs(slope_between(rows, early) - slope_between(middle, top));
}

static FormulaFamily *add_family(Arena *arena, Design *design, FormulaShape shape, size_t response,
                                 double price) {
  FormulaFamily *family = ARENA_PUSH(arena, design->families, design->family_count);
  *family = (FormulaFamily){.shape = shape, .response = response, .price = price};
  return family;
}

static void require(FormulaFamily *family, size_t column) {
  family->columns[family->count++] = (PricedColumn){column, 0};
  family->required++;
}

static gint fastest_first(gconstpointer left, gconstpointer right,
                          gpointer unused [[maybe_unused]]) {
  return growth_order(*(const Expr *const *)left, *(const Expr *const *)right);
}

static void add_declared(Arena *arena, const RowSources *sources, Basis basis) {
  Design *design = sources->design;
  g_autofree const Expr **functions = g_memdup2(basis.functions, basis.count * sizeof *functions);
  g_qsort_with_data(functions, (gint)basis.count, sizeof *functions, fastest_first, nullptr);
  size_t first = design->column_count;
  for (size_t k = 0; k < basis.count; k++)
    add_column(sources, (Column){COLUMN_TERM, growth_of(functions[k]), functions[k], {}});
  for (size_t leader = first; leader < design->column_count; leader++) {
    FormulaFamily *family = add_family(arena, design, SHAPE_SUM, VALUE_COLUMN, DECLARED_PRICE);
    require(family, leader);
    for (size_t column = leader + 1; column < design->column_count; column++)
      family->columns[family->count++] = (PricedColumn){column, DECLARED_PRICE};
    family->optional_limit = TERM_LIMIT - 1;
  }
}

static bool is_partner(CommonTerm leader, CommonTerm term) {
  return leader.power == term.power && leader.log_power > 0 &&
         term.log_power == leader.log_power - 1 && term.log_log_power == 0;
}

/* An expansion goes on as it began: n/ln(n) with n/ln(n)^2, and sqrt(n) with 1 and 1/sqrt(n). */
static double follower_price(CommonTerm leader, CommonTerm term) {
  double gap = leader.power - term.power, step = fabs(remainder(leader.power, 1));
  if (is_partner(leader, term))
    return -PARTNER_BONUS;
  if (gap == 0 && (leader.log_power < 0 || leader.log_log_power != 0))
    return fmin(term.follows, 1);
  if (fabs(remainder(step, 1.0 / 12)) > 1e-9 || step == 0 || gap == 0)
    return term.follows;
  bool is_in_step =
      fabs(remainder(gap, step)) < 1e-9 && term.log_power == 0 && term.log_log_power == 0;
  return is_in_step ? fmin(term.follows, 0.5) : term.follows + 1.5;
}

static void allow_followers(FormulaFamily *family, const TermColumns *columns, size_t index) {
  CommonTerm leader = columns->items[index].term;
  for (size_t k = index + 1; k < columns->count; k++) {
    CommonTerm term = columns->items[k].term;
    double gap = leader.power - term.power, price = follower_price(leader, term);
    family->price += is_partner(leader, term) ? PARTNER_BONUS : 0;
    /* An unusual term follows only closely. */
    if (term.follows < NEVER && gap <= (price <= 2 ? DEEPEST_FOLLOWER : price <= 4 ? 1 : 0.55))
      family->columns[family->count++] = (PricedColumn){columns->items[k].column, price};
  }
  family->optional_limit = 2;
}

static FormulaFamily *add_log_family(Arena *arena, Design *design, FormulaShape shape,
                                     size_t response, double price, size_t column) {
  FormulaFamily *family = add_family(arena, design, shape, response, price);
  require(family, LOG_ONE_COLUMN);
  require(family, column);
  return family;
}

static void allow_plain(FormulaFamily *family, const TermColumns *columns, double below,
                        size_t most) {
  for (const struct ListedTerm *own = columns->items; own < columns->items + columns->count; own++)
    if (own->term.follows <= 0.5 && own->term.power < below)
      family->columns[family->count++] = (PricedColumn){own->column, 0.5 + own->term.follows};
  family->optional_limit = most;
}

static void add_explosive(Arena *arena, const RowSources *sources, const TermColumns *columns) {
  Design *design = sources->design;
  size_t n = add_column(sources, (Column){COLUMN_LOG_TERM, .growth = {.power = 1}});
  static const Growth common[] = {
      {.rate = M_LN2}, {M_LN2, .power = 1}, {M_LN2, .power = 2}, {.rate = 1.0986122886681098}};
  for (size_t k = 0; k < G_N_ELEMENTS(common) && series_last(sources->series)->n < 200; k++) {
    FormulaFamily *family = add_family(arena, design, SHAPE_SUM, VALUE_COLUMN, k ? 2 : 0);
    require(family, add_column(sources, (Column){COLUMN_TERM, .growth = common[k]}));
    for (size_t lower = k; k < 3 && lower-- > 0;)
      family->columns[family->count++] = (PricedColumn){family->columns->column - k + lower, 0};
    allow_plain(family, columns, 2.5, 2);
  }
  static const double powers[] = {0, 1, 2, -0.5, -1, -1.5};
  for (size_t k = 0; k < G_N_ELEMENTS(powers); k++) {
    size_t response = add_column(sources, (Column){COLUMN_LOG_VALUE, .growth.power = powers[k]});
    FormulaFamily *family =
        add_log_family(arena, design, SHAPE_EXPONENTIAL, response, EXPONENTIAL_PRICE + !!k * 2, n);
    allow_plain(family, columns, 2.5, 1);
  }
  static const Growth exponents[] = {
      {.log_power = 2}, {.power = 0.5}, {.power = 1, .log_power = 1}};
  for (size_t k = 0; k < G_N_ELEMENTS(exponents); k++) {
    bool is_factorial = exponents[k].power == 1;
    FormulaFamily *family =
        add_log_family(arena, design, is_factorial ? SHAPE_SUPEREXPONENTIAL : SHAPE_SUBEXPONENTIAL,
                       LOG_VALUE_COLUMN, UNUSUAL_PRICE,
                       add_column(sources, (Column){COLUMN_LOG_TERM, .growth = exponents[k]}));
    require(family, LOG_N_COLUMN);
    if (is_factorial)
      require(family, n);
  }
}

static void list_term(TermColumns *columns, const RowSources *sources, CommonTerm term,
                      double base) {
  Growth growth = {0, term.power, term.log_power, term.log_log_power, false};
  size_t at = columns->count++;
  for (; at && columns->items[at - 1].term.power < term.power; at--)
    columns->items[at] = columns->items[at - 1];
  columns->items[at] =
      (struct ListedTerm){term, base, add_column(sources, (Column){COLUMN_TERM, .growth = growth})};
}

/* Terms far from the slope of the largest sizes cannot matter, and are left out to save time. */
static void list_terms(TermColumns *columns, const RowSources *sources, double near, double far) {
  double least = fmin(fmin(near, far), 2), most = fmin(fmax(fmax(near, far), 0), far + 1);
  for (const CommonTerm *term = COMMON_TERMS; term < COMMON_TERMS + G_N_ELEMENTS(COMMON_TERMS);
       term++) {
    bool is_plain = fmin(term->leads, term->follows) <= 2;
    if (term->power <= fmax(most, 0) + (is_plain ? 1.4 : 0.6) &&
        (is_plain || term->power >= least - 1 || sources->design->is_signed))
      list_term(columns, sources, *term, 0);
  }
  /* Dividing into a parts of size n/b takes n^(log a/log b), with a ripple of base b. */
  for (int b = 2; b <= 3; b++)
    for (int a = 2; a < (b == 2 ? 8 : 6); a++) {
      double power = portable_log(a) / portable_log(b);
      if (fabs(remainder(power, 1)) > 1e-9 && far - 0.55 < power && power < far + 0.25)
        list_term(columns, sources,
                  (CommonTerm){power, .leads = DIVIDED_PRICE, .follows = DIVIDED_PRICE + 4}, b);
    }
}

static void add_common(Arena *arena, const RowSources *sources) {
  Design *design = sources->design;
  double near = top_slope(design, 3), far = top_slope(design, design->row_count / 3);
  TermColumns columns = {};
  list_terms(&columns, sources, near, far);
  for (size_t k = 0; k < columns.count; k++)
    if (columns.items[k].term.leads < NEVER) {
      FormulaFamily *family =
          add_family(arena, design, SHAPE_SUM, VALUE_COLUMN, columns.items[k].term.leads);
      family->ripple_base = columns.items[k].base;
      require(family, columns.items[k].column);
      allow_followers(family, &columns, k);
    }
  if (design->is_signed)
    return;
  allow_plain(add_log_family(arena, design, SHAPE_POWER, LOG_VALUE_COLUMN,
                             POWER_PRICE * (design->is_variance ? 2 : 1), LOG_N_COLUMN),
              &columns, far, 1);
  /* What follows an exponential fades far faster than 1/n. */
  design->start_up = far > COMMON_TERMS->power + 1 ? 0 : design->start_up;
  if (near > 2.2 && far > 2.2 && design->column_count + EXPLOSIVE_COLUMNS <= COLUMN_LIMIT)
    add_explosive(arena, sources, &columns);
}

const Design *design_new(Arena *arena, Series series, Basis basis) {
  Design *design = ARENA_NEW(arena, Design);
  g_autofree double *weights = g_new(double, series.count);
  RowSources sources = {design, series, .weights = weights};
  set_rows(&sources);
  design->is_variance = series.is_variance;
  double best = INFINITY;
  for (size_t r = 0; r < design->row_count; r++) {
    best = fmin(best, design->rows[r].noise);
    design->telling_row =
        design->rows[r].noise <= fmax(9 * best, TELLING_NOISE) ? r : design->telling_row;
  }
  design->start_up = basis.count ? 0 : START_UP_BY_BEND * fmin(bend_of(design), 2);
  design->is_signed = series.is_difference || series_has_sign(series, -1) ||
                      !series_has_sign(series_upper_half(series), 1);
  add_column(&sources, (Column){.kind = COLUMN_VALUE});
  add_column(&sources, (Column){COLUMN_LOG_VALUE, .growth.power = top_slope(design, ROW_LIMIT)});
  add_column(&sources, (Column){.kind = COLUMN_LOG_TERM});
  add_column(&sources, (Column){COLUMN_LOG_TERM, .growth.log_power = 1});
  if (basis.count)
    add_declared(arena, &sources, basis);
  else
    add_common(arena, &sources);
  if (design->is_signed || series_last(series)->value == 0)
    add_family(arena, design, SHAPE_ZERO, VALUE_COLUMN, ZERO_PRICE);
  return design;
}
