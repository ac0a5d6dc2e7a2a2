/* Keys from files. They are read whole when the input is opened. */
#ifndef MLA_INPUT_DATA_DATA_H
#define MLA_INPUT_DATA_DATA_H

#include "base/diagnostics.h"
#include "expr/expr.h"

typedef struct {
  const Expr *expr; /* the column(...), rows(...) or files(...) that names them */
  size_t count;
  bool is_real;
  union {
    int64_t *integers;
    double *reals;
    const unsigned char *bytes; /* of files */
  };
  /* Of texts and dates: the distinct ones in order, which the integers index. Else null. */
  const char *const *labels;
  /* Of rows and files: row k has the keys from row_starts[k] up to row_starts[k + 1]. Else null. */
  const size_t *row_starts;
  size_t row_count;
  const char *const *paths; /* of files: each row's. Else null */
} Data;

/* These return false after reporting what is wrong. On success there is at least one key. */
[[nodiscard]] bool data_read_column(Data *data, Arena *arena, const Expr *expr,
                                    Diagnostics *diagnostics);
[[nodiscard]] bool data_read_rows(Data *data, Arena *arena, const Expr *expr,
                                  Diagnostics *diagnostics);
[[nodiscard]] bool data_read_files(Data *data, Arena *arena, const Expr *expr,
                                   Diagnostics *diagnostics);

/* The files that a pattern in a spec names, in byte order. `path` is the pattern, resolved. */
GPtrArray *data_matching_files(const char *path, const char *pattern);

#endif
