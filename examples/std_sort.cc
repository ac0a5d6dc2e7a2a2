#include <algorithm>

static bool before(int x, int y) { return x < y; }

void library_sort(int *keys, int n) { std::sort(keys, keys + n, before); }
