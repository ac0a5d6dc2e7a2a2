/* Awkward control flow, with one simple statement a line. */
#include <setjmp.h>
#include <search.h>

static long total;
static jmp_buf out;

static void duff(long count) {
  long turns = (count + 2) / 3;
  switch (count % 3) {
  case 0:
    do {
      total += 1;
    case 2:
      total += 2;
    case 1:
      total += 3;
    } while (--turns > 0);
  }
}

static void tangle(long key) {
  if (key & 1)
    goto second;
first:
  total += key;
  key -= 2;
second:
  key -= 1;
  if (key > 0)
    goto first;
  total ^= key;
}

static void interpret(long *a, long n) {
  static void *const steps[] = {&&add, &&subtract, &&skip};
  long at = 0;
next:
  if (at >= n)
    return;
  goto *steps[a[at++] % 3];
add:
  total += 5;
subtract:
  total -= 2;
  goto next;
skip:
  at++;
  goto next;
}

static int odd(long key);
static int even(long key) {
  if (key == 0)
    return 1;
  return odd(key - 1);
}
static int odd(long key) {
  if (key == 0)
    return 0;
  return even(key - 1);
}

static void dive(long depth) {
  total++;
  if (depth == 7)
    longjmp(out, 1);
  if (depth > 0)
    dive(depth - 2);
  total--;
}

static void attempt(long key) {
  if (setjmp(out)) {
    total += 7;
    return;
  }
  dive(key);
  total += 9;
}

static int compare(const void *a, const void *b) {
  if (*(const long *)a < *(const long *)b)
    return -1;
  return *(const long *)a > *(const long *)b;
}

long run(long *a, long n) {
  int (*const tests[])(long) = {even, odd};
  for (long i = 0; i < n; i++) {
    duff(a[i]);
    tangle(a[i]);
    attempt(a[i]);
    if (a[i] % 4 == 0 || (a[i] > 5 && tests[i & 1](a[i])))
      continue;
    total += a[i] > 3 ? 1 : 2;
    while (1) {
      total++;
      if (total % 3 == 0)
        break;
    }
  }
  int hash = 1;
  for (long i = 0; i < n; i++) {
    hash = hash * 1000003 + 7;
    if (hash < 0)
      total++;
  }
  interpret(a, n);
  size_t count = n;
  lfind(&a[n - 1], a, &count, sizeof *a, compare);
  return total;
}
