#include "answer/recover/families.h"

#include "answer/recover/sparse.h"

#define FIBONACCI "round(((1 + sqrt(5))/2)^n/sqrt(5))"
#define NEXT_FIBONACCI "round(((1 + sqrt(5))/2)^(n + 1)/sqrt(5))"

/* Beyond this, no count of 64 bits is exponential, and no mean has the denominator of H(n). */
constexpr int SMALL_SIZES = 64;

static const char *const POWERS[] = {"1", "n", "n^2", "n^3", "n^4", "n^5", "n^6", nullptr};
static const char *const PARITIES[] = {"1",   "n",   "n % 2",       "n^2",  "n*(n % 2)",
                                       "n^3", "n^4", "n^2*(n % 2)", nullptr};
static const char *const HARMONICS[] = {
    "1",        "n",      "H(n)",   "n^2",       "n*H(n)",    "1/n",
    "H(n, 2)",  "n^3",    "H(n)/n", "1/(n + 1)", "n*H(n, 2)", "n^2*H(n, 2)",
    "n^2*H(n)", "H(n)^2", "n^4",    "1/n^2",     nullptr};
static const char *const RECIPROCALS[] = {"1",     "n",     "1/n",   "1/(n + 1)",
                                          "n^2",   "1/n^2", "n % 2", "(n % 2)/n",
                                          "1/2^n", "n/2^n", "1/4^n", nullptr};
/* These are rational only where every size is a power of two. */
static const char *const LOGARITHMS[] = {"1", "n", "lg(n)", "n*lg(n)", "n^2", nullptr};
static const char *const EXPONENTIALS[] = {"1",       "2^n",          "n",   "n*2^n", "3^n",  "4^n",
                                           FIBONACCI, NEXT_FIBONACCI, "n^2", "n % 2", nullptr};
static const char *const OFFSETS[] = {"1", "n % 2", nullptr};

/* The powers of n, k and b^k, where k is the rounded logarithm of n to the base b. The first five
 * are independent only on three steps, and the last three only at three values of n/b^k. */
static const int STEPPED_POWERS[STEPPED_FUNCTION_COUNT][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0},
                                                              {1, 1, 0}, {0, 0, 1}, {0, 1, 1},
                                                              {2, 0, 0}, {1, 0, 1}, {0, 0, 2}};

#define STEPS(base)                                                                                \
  {.step_base = (base), .step_rounding = OP_FLOOR}, {                                              \
    .step_base = (base), .step_rounding = OP_CEIL                                                  \
  }

const FunctionFamily FUNCTION_FAMILIES[] = {
    {POWERS, .plain = true},
    {PARITIES, .plain = true},
    {HARMONICS, .size_limit = SMALL_SIZES, .fractional = true},
    {RECIPROCALS, .size_limit = 4096, .fractional = true},
    {LOGARITHMS, .plain = true},
    STEPS(2),
    STEPS(3),
    STEPS(4),
    STEPS(8),
    STEPS(10),
    STEPS(16),
    STEPS(256),
    {EXPONENTIALS, .size_limit = SMALL_SIZES},
};
const FunctionFamily DECLARED_FAMILY = {OFFSETS, .plain = true};

void stepped_functions(const Expr *functions[static STEPPED_FUNCTION_COUNT], Arena *arena,
                       const FunctionFamily *family) {
  const Expr *n = expr_leaf(arena, OP_N, KIND_FUNCTION, NO_SPAN, nullptr);
  const Expr *base = expr_integer(arena, family->step_base), *two = expr_integer(arena, 2);
  const Expr *logarithm = expr_written(arena, OP_DIVIDE, expr_written(arena, OP_LN, n, nullptr),
                                       expr_written(arena, OP_LN, base, nullptr));
  const Expr *k = expr_written(arena, family->step_rounding, logarithm, nullptr);
  const Expr *squared_base = expr_combine(arena, OP_POWER, base, two);
  const Expr *factors[3][3] = {{nullptr, n, expr_written(arena, OP_POWER, n, two)},
                               {nullptr, k},
                               {nullptr, expr_written(arena, OP_POWER, base, k),
                                expr_written(arena, OP_POWER, squared_base, k)}};
  for (size_t j = 0; j < STEPPED_FUNCTION_COUNT; j++) {
    const Expr *product = nullptr;
    for (size_t f = 0; f < 3; f++) {
      const Expr *factor = factors[f][STEPPED_POWERS[j][f]];
      if (factor)
        product = product ? expr_written(arena, OP_MULTIPLY, product, factor) : factor;
    }
    functions[j] = product ? product : expr_integer(arena, 1);
  }
}

void stepped_residues(uint32_t residues[static STEPPED_FUNCTION_COUNT],
                      const FunctionFamily *family, int64_t n) {
  int64_t k = 0, power = 1;
  for (; family->step_rounding == OP_CEIL ? power < n : power <= n / family->step_base; k++)
    power *= family->step_base;
  const int64_t factors[3] = {n, k, power};
  for (size_t j = 0; j < STEPPED_FUNCTION_COUNT; j++) {
    uint64_t residue = 1;
    for (size_t f = 0; f < 3; f++)
      for (int times = STEPPED_POWERS[j][f]; times > 0; times--)
        residue = (uint64_t)factors[f] % RESIDUE_PRIME * residue % RESIDUE_PRIME;
    residues[j] = (uint32_t)residue;
  }
}

bool stepped_sizes_suffice(const uint32_t *matrix, size_t rows) {
  return columns_are_independent(matrix, rows, 5) &&
         columns_are_independent(matrix + (STEPPED_FUNCTION_COUNT - 3) * rows, rows, 3);
}
