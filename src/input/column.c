#include "input/data.h"

bool data_read_column(Data *data G_GNUC_UNUSED, Arena *arena G_GNUC_UNUSED, const Expr *expr,
                      Diagnostics *diagnostics) {
  diagnose_error(diagnostics, expr->span, "this build cannot read data files");
  return false;
}

bool data_read_rows(Data *data, Arena *arena, const Expr *expr, Diagnostics *diagnostics) {
  return data_read_column(data, arena, expr, diagnostics);
}
