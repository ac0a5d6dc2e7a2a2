/* Where a column is in a table: the separator, the header and the decimal mark, all judged from the
 * first rows. Rows with nothing in them are never counted. */
#ifndef MLA_INPUT_DATA_LAYOUT_H
#define MLA_INPUT_DATA_LAYOUT_H

#include "expr/expr.h"
#include "input/data/sheet.h"

typedef struct {
  size_t column;    /* from 0 */
  size_t first_row; /* of the data, from 0 */
  /* A row has from `narrowest` to `widest` fields, and those after the first `named` are empty. */
  size_t narrowest, widest, named;
  char mark; /* the decimal mark, if the table shows it; else 0 */
} Layout;

/* `choice` is a column's name or number. Sets the sheet's separator, or reports why it cannot. */
bool layout_find(Layout *layout, Sheet *sheet, const Expr *choice);

#endif
