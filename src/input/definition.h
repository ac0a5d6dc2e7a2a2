/* What an opened input holds, for the files of this folder. */
#ifndef MLA_INPUT_DEFINITION_H
#define MLA_INPUT_DEFINITION_H

#include "input/data/data.h"
#include "input/input.h"
#include "input/sort.h"

struct Input {
  InputPart *parts;
  size_t part_count;
  InputOrigin origin;
  bool enumerated; /* it has an all(...) */
  uint64_t digest; /* of the printed definition */
  Data *data;      /* all columns, or all rows */
  size_t data_count;
  const WordFiles *words; /* or null; with them, there is nothing to draw */
  size_t column_length;   /* of the shortest column */
  /* Under rows(...): each row's length and number, in order of length. */
  SortItem *rows;
  int64_t *sizes;
  size_t *size_starts; /* where each size starts in `rows`, and where the last ends */
  size_t size_count;
};

static inline bool op_is_chance(Op op) {
  return op_info(op)->family == FAMILY_DISTRIBUTION || op == OP_PERMUTATION || op == OP_SHUFFLED;
}

static inline bool op_is_data(Op op) {
  return op == OP_COLUMN || op == OP_ROWS || op == OP_FILES || op_is_words(op);
}

/* The windows or rows of data at one size. */
typedef struct {
  size_t first, count; /* `first` indexes the input's `rows` */
} Records;

Records input_records(const Input *input, int64_t n);

#endif
