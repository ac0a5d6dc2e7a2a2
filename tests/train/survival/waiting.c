#include <stdio.h>
#include <stdlib.h>
int run(int *keys, int n) {
  FILE *log = fopen("log", "a");
  fprintf(log, "%d\n", n);
  fclose(log);
  if (n == 9)
    system("while [ -e hold ]; do sleep 0.05; done");
  int rises = 0;
  for (int k = 1; k < n; k++)
    if (keys[k] > keys[k - 1])
      rises++;
  return rises;
}
