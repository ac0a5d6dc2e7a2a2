typedef int bool;

bool is_positive(key) int key;
{
  return key > 0;
}

void run(int *keys, int n) {
  while (n--)
    is_positive(keys[n]);
}
