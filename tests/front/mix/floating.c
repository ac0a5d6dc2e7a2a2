/* Floating point against exact fractions, which are rounded by the words of Knuth's step N5. */
#include "front/mix/semantics.h"

#include <glib.h>
#include <gmp.h>

static void scale(mpq_t value, int64_t byte, int64_t exponent) {
  mpz_t power;
  mpz_init(power);
  mpz_ui_pow_ui(power, (unsigned long)byte, (unsigned long)ABS(exponent));
  mpz_ptr part = exponent < 0 ? mpq_denref(value) : mpq_numref(value);
  mpz_mul(part, part, power);
  mpq_canonicalize(value);
  mpz_clear(power);
}

static void set_exactly(mpq_t value, int64_t byte, MixWord word) {
  mpq_set_si(value, mix_value(word) % mix_power(byte, 4), 1);
  scale(value, byte, mix_magnitude(word) / mix_power(byte, 4) - byte / 2 - 4);
}

/* Of a value that is not negative. */
static int64_t nearest(int64_t byte, const mpq_t value) {
  mpz_t whole;
  mpz_init(whole);
  mpz_fdiv_q(whole, mpq_numref(value), mpq_denref(value));
  int64_t below = mpz_get_si(whole);
  mpz_clear(whole);
  int side = mpq_cmp_si(value, 2 * below + 1, 2);
  return below + (side > 0 || (side == 0 && (below + byte / 2) % 2 == 0));
}

static void assert_rounded(int64_t byte, const MixRegisters *registers, mpq_t exact) {
  int64_t sign = mpq_sgn(exact), exponent = sign ? byte / 2 + 4 : 0, unit = mix_power(byte, 4);
  mpq_abs(exact, exact);
  for (; sign && mpq_cmp_si(exact, unit / byte, 1) < 0; exponent--)
    scale(exact, byte, 1);
  for (; mpq_cmp_si(exact, unit, 1) >= 0 || nearest(byte, exact) == unit; exponent++)
    scale(exact, byte, -1);
  int64_t wrapped = (exponent + 4 * byte) % byte;
  g_assert_cmpint(mix_value(registers->a), ==, sign * (wrapped * unit + nearest(byte, exact)));
  g_assert_cmpint(registers->overflow, ==, wrapped != exponent);
}

/* Many bytes are extreme, so that there are ties, carries and words that are not normalised. */
static MixWord random_float(GRand *random, int byte) {
  bool moderate = byte > 100 || g_rand_int_range(random, 0, 8);
  int64_t word =
      moderate ? byte / 2 + g_rand_int_range(random, -3, 7) : g_rand_int_range(random, 0, byte);
  for (int k = 0; k < 4; k++) {
    const int digits[] = {0, 0, 1, byte / 2, byte - 1, g_rand_int_range(random, 0, byte)};
    word = word * byte + digits[g_rand_int_range(random, 0, G_N_ELEMENTS(digits))];
  }
  return mix_signed(g_rand_boolean(random), word);
}

/* Location 0 holds epsilon, and location 1 the operand. */
static MixResult execute(MixRegisters *registers, int64_t byte, int64_t code, int64_t field,
                         MixWord operand, MixWord epsilon) {
  g_autofree void *cells = g_malloc(2 * sizeof(MixWord));
  mix_store(cells, byte, 0, epsilon);
  mix_store(cells, byte, 1, operand);
  return mix_execute(registers, cells, byte, (MixInstruction){1, false, 0, field, code});
}

static void check_pair(int64_t byte, MixWord a, MixWord b, mpq_t u, mpq_t v, mpq_t exact) {
  static void (*const operations[])(mpq_ptr, mpq_srcptr, mpq_srcptr) = {mpq_add, mpq_sub, mpq_mul,
                                                                        mpq_div};
  set_exactly(u, byte, a);
  set_exactly(v, byte, b);
  for (int64_t code = MIX_ADD; code <= MIX_DIV; code++) {
    MixRegisters registers = {.a = a};
    bool defined = execute(&registers, byte, code, MIX_FLOATING, b, 0) == MIX_DEFINED;
    g_assert_true(defined == (code != MIX_DIV || mpq_sgn(v) != 0));
    if (defined) {
      operations[code - MIX_ADD](exact, u, v);
      assert_rounded(byte, &registers, exact);
    }
  }
  MixRegisters registers = {.a = a};
  execute(&registers, byte, MIX_COMPARE, MIX_FLOATING, b, 0);
  g_assert_cmpint(mix_value(registers.left), ==, CLAMP(mpq_cmp(u, v), -1, 1));
  execute(&registers, byte, MIX_SPECIAL, MIX_FLOT, 0, 0);
  mpq_set_si(exact, mix_value(a), 1);
  assert_rounded(byte, &registers, exact);
  registers.a = a;
  mpq_abs(exact, u);
  bool fits = mpq_cmp_si(exact, mix_power(byte, 5), 1) < 0;
  g_assert_true((execute(&registers, byte, MIX_SPECIAL, MIX_FIX, 0, 0) == MIX_DEFINED) == fits);
  if (fits)
    g_assert_cmpint(mix_value(registers.a), ==, mpq_sgn(u) * nearest(byte, exact));
}

static void test_exact(void) {
  static const int bytes[] = {64, 65, 100, 4096};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  mpq_t u, v, exact;
  mpq_inits(u, v, exact, nullptr);
  for (size_t k = 0; k < G_N_ELEMENTS(bytes); k++)
    for (int count = 0; count < 4000; count++) {
      MixWord a = random_float(random, bytes[k]);
      check_pair(bytes[k], a, random_float(random, bytes[k]), u, v, exact);
    }
  mpq_clears(u, v, exact, nullptr);
}

/* With bytes of 100, the words can be read as decimals. */
static void test_decimal(void) {
  MixRegisters registers = {.a = mix_word(2, false)};
  execute(&registers, 100, MIX_SPECIAL, MIX_FLOT, 0, 0);
  g_assert_cmpint(mix_value(registers.a), ==, 5102000000);
  execute(&registers, 100, MIX_DIV, MIX_FLOATING, mix_word(5103000000, false), 0);
  g_assert_cmpint(mix_value(registers.a), ==, 5066666667);
  for (int64_t epsilon = 699; epsilon <= 700; epsilon++) {
    execute(&registers, 100, MIX_COMPARE, MIX_FLOATING, mix_word(5066666660, false),
            mix_word(epsilon, false));
    g_assert_cmpint(mix_value(registers.left), ==, epsilon < 700);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/front/mix/floating/exact", test_exact);
  g_test_add_func("/front/mix/floating/decimal", test_decimal);
  return g_test_run();
}
