static int helper(int key) { return key + STEP; }
int other(int key) { return helper(key); }
int main(void) { return other(1); }
