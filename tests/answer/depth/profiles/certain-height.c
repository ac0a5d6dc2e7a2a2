#include <mla.h>
void even(int n) {
  if (!n) return;
  mla_emit("("); even(n / 2); mla_emit(")"); even(n - 1 - n / 2);
}
