#include "answer/recover/families.h"

#include <math.h>

/* floor(lg(n)) and ceil(lg(n)) for whole n. A formula's basis has no lg, and the thirds keep the
 * quotient's rounding error from mattering at a power of two. */
#define FLOOR_LG "floor(ln(n + 1/3)/ln(2))"
#define CEIL_LG "ceil(ln(n - 1/3)/ln(2))"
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
static const char *const FLOORS[] = {"1",           "n",   FLOOR_LG, "n*" FLOOR_LG,
                                     "2^" FLOOR_LG, "n^2", nullptr};
static const char *const CEILINGS[] = {"1",          "n",   CEIL_LG, "n*" CEIL_LG,
                                       "2^" CEIL_LG, "n^2", nullptr};
static const char *const EXPONENTIALS[] = {"1",       "2^n",          "n",   "n*2^n", "3^n",  "4^n",
                                           FIBONACCI, NEXT_FIBONACCI, "n^2", "n % 2", nullptr};
static const char *const OFFSETS[] = {"1", "n % 2", nullptr};

const FunctionFamily FUNCTION_FAMILIES[] = {
    {POWERS, .plain = true},
    {PARITIES, .plain = true},
    {HARMONICS, .size_limit = SMALL_SIZES, .fractional = true},
    {RECIPROCALS, .size_limit = 4096, .fractional = true},
    {LOGARITHMS, .plain = true},
    {FLOORS, .stepped = true},
    {CEILINGS, .stepped = true},
    {EXPONENTIALS, .size_limit = SMALL_SIZES},
};
const FunctionFamily DECLARED_FAMILY = {OFFSETS, .plain = true};

bool function_exact(mpq_ptr value, const Expr *function, int64_t n) {
  if (expr_exact(value, function, n))
    return true;
  Op op = function->op;
  if (op == OP_FLOOR || op == OP_CEIL || op == OP_ROUND) {
    double whole = expr_value(function, (double)n);
    if (!(fabs(whole) < 0x1p46))
      return false;
    mpq_set_d(value, whole);
    return true;
  }
  if (op_info(op)->family != FAMILY_ARITHMETIC || function->count != 2)
    return false;
  mpq_t second;
  mpq_init(second);
  bool exact = function_exact(value, function->args[0], n) &&
               function_exact(second, function->args[1], n) && op_exact(value, op, value, second);
  mpq_clear(second);
  return exact;
}
