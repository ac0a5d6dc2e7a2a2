/* Opening an input: checks its definition, reads its files and finds the sizes that they offer. */
#include "input/definition.h"

#include "base/hash.h"
#include "expr/print.h"

#include <string.h>

typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
  Input *input;
  bool *random_parts;
} InputOpener;

static void check_enumerable(InputOpener *opening, const Expr *expr, bool has_random_argument) {
  const OpInfo *info = op_info(expr->op);
  if (op_is_data(expr->op))
    diagnose_error(opening->diagnostics, expr->span,
                   "data from files cannot stand in an input that uses all(...)");
  else if (info->family != FAMILY_DISTRIBUTION)
    return;
  else if (expr->op != OP_INTEGER && expr->op != OP_BERNOULLI)
    diagnose_error(opening->diagnostics, expr->span,
                   "all(...) cannot list the outcomes of %s, %s; it takes integer, bernoulli, "
                   "permutation and shuffled",
                   info->name,
                   expr->op == OP_ZIPF ? "whose weights it does not have exactly"
                                       : "which has infinitely many");
  else if (has_random_argument)
    diagnose_error(opening->diagnostics, expr->span,
                   "under all(...), the parameters of %s may depend on n and i but not on chance",
                   info->name);
}

static void read_data(InputOpener *opening, const Expr *expr) {
  Input *input = opening->input;
  for (size_t k = 0; k < input->data_count; k++)
    if (input->data[k].expr == expr)
      return;
  Data data = {.expr = expr};
  if (input->data_count && input->data[0].expr->op != expr->op)
    diagnose_error(opening->diagnostics, expr->span,
                   "one input cannot use both %s(...) and %s(...)",
                   op_info(MIN(expr->op, input->data[0].expr->op))->name,
                   op_info(MAX(expr->op, input->data[0].expr->op))->name);
  else if ((expr->op == OP_COLUMN ? data_read_column
            : expr->op == OP_ROWS
                ? data_read_rows
                : data_read_files)(&data, opening->arena, expr, opening->diagnostics))
    *ARENA_PUSH(opening->arena, input->data, input->data_count) = data;
}

/* Returns whether `expr` depends on chance. */
static bool survey(InputOpener *opening, const Expr *expr) {
  bool has_random_argument = false;
  for (size_t k = 0; k < expr->count; k++)
    has_random_argument |= survey(opening, expr->args[k]);
  if (op_is_words(expr->op))
    diagnose_error(opening->diagnostics, expr->span,
                   expr_find(expr, OP_WORDS)
                       ? "words(...) is an input by itself; only replace(...) may stand around it"
                       : "replace(...) takes words(...)");
  else if (opening->input->enumerated)
    check_enumerable(opening, expr, has_random_argument);
  else if (op_is_data(expr->op))
    read_data(opening, expr);
  return has_random_argument || op_is_chance(expr->op) ||
         (expr->op == OP_PART && opening->random_parts[expr->part]);
}

static uint64_t digest_text(uint64_t digest, const char *text) {
  for (; *text; text++)
    digest = hash_combine(digest, (unsigned char)*text);
  return hash_combine(digest, 0);
}

/* Sorts the input's rows, and finds where each size starts. */
static void index_sizes(Arena *arena, Input *input, size_t count) {
  g_autofree SortItem *spare = g_new(SortItem, count);
  sort_items(input->rows, spare, count);
  size_t start_count = 0;
  for (size_t k = 0; k < count; k++)
    if (k == 0 || input->rows[k].key != input->rows[k - 1].key) {
      *ARENA_PUSH(arena, input->sizes, input->size_count) = input->rows[k].key;
      *ARENA_PUSH(arena, input->size_starts, start_count) = k;
    }
  *ARENA_PUSH(arena, input->size_starts, start_count) = count;
}

/* The first rows(...) gives each run its size. Any others go with it line by line. */
static void index_rows(InputOpener *opening) {
  Input *input = opening->input;
  const Data *first = &input->data[0];
  size_t count = first->row_count;
  for (size_t k = 1; k < input->data_count; k++)
    if (input->data[k].row_count != count)
      diagnose_error(opening->diagnostics, input->data[k].expr->span,
                     "the rows(...) of one input are paired line by line, but this has %zu lines "
                     "and the first has %zu",
                     input->data[k].row_count, count);
  input->rows = ARENA_ARRAY(opening->arena, SortItem, count);
  for (size_t k = 0; k < count; k++)
    input->rows[k] =
        (SortItem){(int64_t)(first->row_starts[k + 1] - first->row_starts[k]), (int64_t)k};
  index_sizes(opening->arena, input, count);
}

const Input *input_open(Arena *arena, const InputPart *parts, size_t part_count,
                        Diagnostics *diagnostics) {
  Input *input = ARENA_NEW(arena, Input);
  *input = (Input){.parts = ARENA_ARRAY(arena, InputPart, part_count),
                   .part_count = part_count,
                   .column_length = SIZE_MAX};
  InputOpener opening = {arena, diagnostics, input, ARENA_ARRAY(arena, bool, part_count)};
  size_t earlier_errors = diagnostics->error_count;
  for (size_t k = 0; k < part_count; k++) {
    input->parts[k] = parts[k];
    input->enumerated |= expr_find(parts[k].value, OP_ALL) != nullptr;
    input->digest = digest_text(input->digest, expr_text(arena, parts[k].value));
  }
  if (part_count == 1 && op_is_words(parts->value->op)) {
    input->origin = ORIGIN_DATA;
    input->words = word_files_read(arena, parts->value, diagnostics);
    return input->words ? input : nullptr;
  }
  bool is_random = false;
  for (size_t k = 0; k < part_count; k++) {
    opening.random_parts[k] = survey(&opening, parts[k].value);
    is_random |= opening.random_parts[k];
  }
  input->origin = input->data_count                 ? ORIGIN_DATA
                  : is_random && !input->enumerated ? ORIGIN_RANDOM
                                                    : ORIGIN_EXHAUSTIVE;
  for (size_t k = 0; k < input->data_count; k++)
    input->column_length = MIN(input->column_length, input->data[k].count);
  if (input->data_count && input->data[0].row_starts)
    index_rows(&opening);
  return diagnostics->error_count == earlier_errors ? input : nullptr;
}

const WordFiles *input_words(const Input *input) { return input->words; }

const Input *input_of_records(Arena *arena, const Expr *words, const SortItem *records,
                              size_t count) {
  Input *input = ARENA_NEW(arena, Input);
  *input = (Input){.parts = ARENA_NEW(arena, InputPart),
                   .part_count = 1,
                   .origin = ORIGIN_DATA,
                   .data = ARENA_NEW(arena, Data),
                   .data_count = 1,
                   .rows = ARENA_ARRAY(arena, SortItem, count)};
  *input->parts = (InputPart){"word", words};
  input->data->expr = words;
  memcpy(input->rows, records, count * sizeof *records);
  index_sizes(arena, input, count);
  return input;
}

InputOrigin input_origin(const Input *input) { return input->origin; }

bool input_is_enumerated(const Input *input) { return input->enumerated; }

void input_checksum(const Input *input, GChecksum *checksum) {
  for (size_t k = 0; input->words && k < input->words->sheet_count; k++)
    g_checksum_update(checksum, (const guchar *)input->words->sheets[k]->text, -1);
  for (const Data *data = input->data; data && data < input->data + input->data_count; data++) {
    size_t width = data->expr->op == OP_FILES ? 1 : sizeof(int64_t);
    g_checksum_update(checksum, data->bytes, (gssize)(data->count * width));
    if (data->row_starts)
      g_checksum_update(checksum, (const guchar *)data->row_starts,
                        (gssize)((data->row_count + 1) * sizeof(size_t)));
    int64_t last_label = -1;
    for (size_t k = 0; data->labels && k < data->count; k++)
      last_label = MAX(last_label, data->integers[k]);
    for (int64_t k = 0; k <= last_label; k++)
      g_checksum_update(checksum, (const guchar *)data->labels[k],
                        (gssize)strlen(data->labels[k]) + 1);
  }
}

const int64_t *input_sizes(const Input *input, size_t *count) {
  *count = input->size_count;
  return input->sizes;
}

Records input_records(const Input *input, int64_t n) {
  if (!input->rows)
    return (Records){0, n > 0 ? input->column_length / (size_t)n : 0};
  for (size_t k = 0; k < input->size_count; k++)
    if (input->sizes[k] == n)
      return (Records){input->size_starts[k], input->size_starts[k + 1] - input->size_starts[k]};
  return (Records){0, 0};
}
