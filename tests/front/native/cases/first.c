#include <stdio.h>
int other(int key);
static int start;
static int helper(void) { return start; }
__attribute__((constructor)) static void begin(void) { start = 5; }
void tick(void) {}
void first(int n) {
  int total = helper();
  while (n--)
    total = other(total);
  printf("noise %d\n", total);
  fputs("noise\n", stderr);
  fflush(stdout);
  while (total--)
    tick();
}
int main(void) { first(3); }
