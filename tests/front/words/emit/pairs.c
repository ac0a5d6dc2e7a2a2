#include <mla.h>
void noise(void) { mla_emit("?"); }
void f(int n) { while (n--) mla_emit("aé"); }
