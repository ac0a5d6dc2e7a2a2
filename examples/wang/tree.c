/* Draws the top of one position's tree, as in Wang's Diagrams 1 to 3, with the library alone:
 *
 *   cc -Istdlib examples/wang/tree.c stdlib/selfsort*.c -lm && ./a.out
 */
#include "selfsort.h"

#include <math.h>
#include <stdint.h>

enum { KEYS = 200, POSITION = 99, LEVELS = 2 };

/* In (0, 1), by a linear congruence. */
static double uniform(uint64_t *state) {
  *state = *state * UINT64_C(6364136223846793005) + 1;
  return ((double)(*state >> 12) + 0.5) * 0x1p-52;
}

static double normal(uint64_t *state) {
  double radius = sqrt(-2 * log(uniform(state)));
  return radius * cos(2 * acos(-1) * uniform(state));
}

typedef struct {
  const char *name;
  uint64_t state;
} Input;

static bool draw(double *keys, size_t n, void *context) {
  Input *input = context;
  for (size_t k = 0; k < n; k++) {
    keys[k] = *input->name == 'f'   ? uniform(&input->state)
              : *input->name == 'g' ? 3 * (double)(k % 40) + normal(&input->state)
                                    : 0;
    for (size_t term = 0; *input->name == 'c' && term < 5 * (1 + k % 40); term++)
      keys[k] += pow(normal(&input->state), 2);
  }
  return true;
}

int main(void) {
  Input inputs[] = {{"flat", 1}, {"chi2", 2}, {"gauss", 3}};
  for (size_t k = 0; k < sizeof inputs / sizeof *inputs; k++) {
    Selfsort *sorter = NULL;
    SelfsortOptions options = {.method = SELFSORT_OPTIMAL, .samples = 500};
    SelfsortStatus status = selfsort_train(&sorter, KEYS, options, draw, &inputs[k]);
    if (status != SELFSORT_DONE) {
      fprintf(stderr, "%s\n", selfsort_message(status));
      return 1;
    }
    printf("key %d of %s: ", POSITION + 1, inputs[k].name);
    selfsort_print_tree(stdout, sorter, POSITION, LEVELS);
    selfsort_free(sorter);
  }
  return 0;
}
