/* Compiles an input at one size into steps, and runs them for each draw. */
#include "input/definition.h"
#include "input/generate/step.h"

#include <inttypes.h>
#include <string.h>

struct Sampler {
  Sampling sampling;
  StepProgram recipe;
  const Step **parts;
  Keys *keys; /* the parts', then the arguments' */
  uint64_t stream;
  Records records;
  size_t record_stride;
};

static const Step *compile(Sampler *sampler, const Expr *expr, size_t length);

static bool check_length(StepProgram *recipe, const Expr *expr, int64_t length) {
  if (length >= 0 && length <= INPUT_LENGTH_LIMIT)
    return true;
  step_fail(&(Step){.expr = expr}, recipe, 0, "a sequence has 0 to %d keys, not %" PRId64,
            INPUT_LENGTH_LIMIT, length);
  recipe->fault->too_large = length > 0;
  return false;
}

static bool repeat(Step *step, StepProgram *recipe [[maybe_unused]]) {
  for (size_t k = 0; k < step->length; k++)
    memcpy(&step->integers[k], step->a->values, sizeof(int64_t));
  return true;
}

static const Step *compile_each(Sampler *sampler, const Expr *expr) {
  StepProgram *recipe = &sampler->recipe;
  int64_t length = recipe->n;
  if (expr->count > 1) {
    const Step *given = step_convert(recipe, step_constant(recipe, expr->args[1]), VALUE_INTEGER);
    if (!given)
      return nullptr;
    length = given->integers[0];
  }
  if (!check_length(recipe, expr, length))
    return nullptr;
  const Step *key = step_as_keys(recipe, compile(sampler, expr->args[0], (size_t)length));
  if (!key || key->length == (size_t)length)
    return key;
  return recipe_add(
      recipe,
      (Step){
          .expr = expr, .action = repeat, .a = key, .type = key->type, .length = (size_t)length});
}

static bool copy_record(Step *step, StepProgram *recipe) {
  const Data *data = step->source;
  size_t start = recipe->record * step->length;
  if (data->row_starts) {
    start = data->row_starts[recipe->record];
    size_t length = data->row_starts[recipe->record + 1] - start;
    if (length != step->length)
      return step_fail(&(Step){.expr = step->expr}, recipe, 0,
                       "rows for one size must be equally long, but these have %zu and %zu keys",
                       step->length, length);
  }
  if (step->expr->op == OP_FILES)
    for (size_t k = 0; k < step->length; k++)
      step->integers[k] = data->bytes[start + k];
  else
    memcpy(step->values, data->integers + start, step->length * sizeof(int64_t));
  return true;
}

static bool name_record(Step *step, StepProgram *recipe) {
  step->integers[0] = (int64_t)recipe->record;
  return true;
}

static const Step *compile_data(Sampler *sampler, const Expr *expr) {
  const Input *input = sampler->sampling.input;
  const Data *data = input->data;
  while (data->expr != expr)
    data++;
  if (sampler->records.count == 0) {
    step_fail(&(Step){.expr = expr}, &sampler->recipe, 0, "these data have no input of this size");
    sampler->recipe.fault->too_large = !input->rows && sampler->recipe.n > 0;
    return nullptr;
  }
  if (expr->op == OP_WORDS)
    return recipe_add(&sampler->recipe, (Step){.expr = expr,
                                               .action = name_record,
                                               .type = VALUE_INTEGER,
                                               .length = 1,
                                               .varies = true});
  const size_t *row =
      input->rows ? &data->row_starts[input->rows[sampler->records.first].value] : nullptr;
  return recipe_add(&sampler->recipe,
                    (Step){.expr = expr,
                           .action = copy_record,
                           .type = data->is_real ? VALUE_REAL : VALUE_INTEGER,
                           .length = row ? row[1] - row[0] : (size_t)sampler->recipe.n,
                           .varies = true,
                           .labels = data->labels,
                           .source = data});
}

typedef struct {
  const Step **items;
  size_t count;
} LeafSteps;

static const Step *share(const Step *step) {
  if (step)
    ((Step *)step)->shared = true;
  return step;
}

/* `leaves` collects them for the jumps around `expr` that are to be settled, if there are any. */
static const Step *compile_arithmetic(Sampler *sampler, const Expr *expr, size_t length,
                                      LeafSteps *leaves) {
  StepProgram *recipe = &sampler->recipe;
  if (step_is_leaf(expr)) {
    const Step *leaf = compile(sampler, expr, length);
    if (leaves && !step_is_constant(expr))
      *ARENA_PUSH(recipe->arena, leaves->items, leaves->count) = share(leaf);
    return leaf;
  }
  bool settles = step_may_miss_jump(expr);
  LeafSteps own = {};
  leaves = settles && !leaves ? &own : leaves;
  size_t first = leaves ? leaves->count : 0;
  const Step *a = compile_arithmetic(sampler, expr->args[0], length, leaves);
  const Step *b =
      a && expr->count > 1 ? compile_arithmetic(sampler, expr->args[1], length, leaves) : nullptr;
  if (!a || (expr->count > 1 && !b))
    return nullptr;
  if (!settles || (a->type == VALUE_INTEGER && (!b || b->type == VALUE_INTEGER)))
    return step_arithmetic(recipe, expr, a, b);
  const Step *jump = step_arithmetic(recipe, expr, share(a), share(b));
  return jump ? step_settled(recipe, jump, a, b, leaves->items + first, leaves->count - first)
              : nullptr;
}

/* `length` is that of the each(...) around a scalar, or 1 outside any. */
static const Step *compile(Sampler *sampler, const Expr *expr, size_t length) {
  StepProgram *recipe = &sampler->recipe;
  Op op = expr->op;
  if (op == OP_PART)
    return sampler->parts[expr->part];
  if (step_is_constant(expr))
    return step_constant(recipe, expr);
  if (op_info(op)->family == FAMILY_ARITHMETIC)
    return compile_arithmetic(sampler, expr, length, nullptr);
  if (op == OP_I)
    return step_positions(recipe, expr, length);
  if (op == OP_EACH)
    return compile_each(sampler, expr);
  if (op_is_data(op))
    return compile_data(sampler, expr);
  if (op == OP_PERMUTATION)
    return check_length(recipe, expr, recipe->n) ? step_shuffled(recipe, expr, nullptr) : nullptr;

  const Step *a = compile(sampler, expr->args[0], length);
  const Step *b = a && expr->count > 1 ? compile(sampler, expr->args[1], length) : nullptr;
  if (!a || (expr->count > 1 && !b))
    return nullptr;
  if (op_info(op)->family == FAMILY_DISTRIBUTION)
    return step_distribution(recipe, expr, a, b, length);
  return op == OP_ALL        ? a
         : op == OP_SHUFFLED ? step_shuffled(recipe, expr, a)
                             : step_ordered(recipe, expr, a);
}

static bool look_up_labels(Step *step, StepProgram *recipe [[maybe_unused]]) {
  const char **texts = step->values;
  for (size_t k = 0; k < step->length; k++)
    texts[k] = step->a->labels[step->a->integers[k]];
  return true;
}

static bool expose(StepProgram *recipe, const Step *step, const Expr *expr, Keys *keys) {
  step = step_as_keys(recipe, step);
  if (!step)
    return false;
  *keys = (Keys){.type = step->labels               ? KEYS_TEXT
                         : step->type == VALUE_REAL ? KEYS_REAL
                                                    : KEYS_INTEGER,
                 .single = expr->kind != KIND_SEQUENCE,
                 .length = step->length};
  if (step->labels)
    step = recipe_add(
        recipe, (Step){.expr = expr, .action = look_up_labels, .a = step, .length = step->length});
  keys->integers = step ? step->integers : nullptr;
  return step != nullptr;
}

static bool compile_parts(Sampler *sampler) {
  const Input *input = sampler->sampling.input;
  for (size_t k = 0; k < input->part_count; k++) {
    const Step *step = compile(sampler, input->parts[k].value, 1);
    if (!step)
      return false;
    Step *part = ARENA_NEW(sampler->recipe.arena, Step);
    *part = *step;
    part->shared = true;
    sampler->parts[k] = part;
    if (!expose(&sampler->recipe, part, input->parts[k].value, &sampler->keys[k]))
      return false;
  }
  return true;
}

static bool check_argument(const Expr *expr, Fault *fault) {
  if (!kind_is_scalar(expr->kind) && expr->kind != KIND_SEQUENCE)
    return fault_set(fault, STATUS_MISTAKE, expr->span,
                     "expected a number or a sequence, but this is %s", kind_name(expr->kind));
  if (op_is_chance(expr->op) || expr->op == OP_ALL || op_is_data(expr->op))
    return fault_set(fault, STATUS_MISTAKE, expr->span,
                     "'%s' belongs in the input: give it a part there, and use that part's name",
                     op_info(expr->op)->name);
  for (size_t k = 0; k < expr->count; k++)
    if (!check_argument(expr->args[k], fault))
      return false;
  return true;
}

/* Steps of about 0.618 of the way round, coprime to `count`, visit every record once, and any first
 * few of them are spread evenly over the file. */
static size_t spreading_stride(size_t count) {
  size_t stride = (size_t)(((Unsigned128)count * HASH_STEP) >> 64) + 1;
  while (count > 1 &&
         fraction_reduced(fraction_exact((int64_t)stride, (int64_t)count)).bottom != (int64_t)count)
    stride++;
  return stride;
}

Sampler *sampler_new(Arena *arena, const Sampling *sampling, Fault *fault) {
  const Input *input = sampling->input;
  Sampler *sampler = ARENA_NEW(arena, Sampler);
  *sampler = (Sampler){
      .sampling = *sampling,
      .recipe = {.arena = arena,
                 .fault = fault,
                 .n = sampling->n,
                 .outcomes = input->enumerated ? outcomes_new(arena) : nullptr},
      .parts = ARENA_ARRAY(arena, const Step *, input->part_count),
      .keys = ARENA_ARRAY(arena, Keys, input->part_count + sampling->argument_count),
      .stream = hash_combine(hash_combine(sampling->seed, input->digest), (uint64_t)sampling->n)};
  if (input->origin == ORIGIN_DATA) {
    sampler->records = input_records(input, sampling->n);
    sampler->record_stride = spreading_stride(sampler->records.count);
  }
  if (!compile_parts(sampler))
    return nullptr;
  for (size_t k = 0; k < sampling->argument_count; k++) {
    const Expr *argument = sampling->arguments[k];
    Keys *keys = &sampler->keys[input->part_count + k];
    if (argument->op == OP_PART)
      *keys = sampler->keys[argument->part];
    else if (!check_argument(argument, fault) ||
             !expose(&sampler->recipe, compile(sampler, argument, 1), argument, keys))
      return nullptr;
  }
  return sampler;
}

/* Chooses the run's window or row, and returns its group. */
static size_t seek_record(Sampler *sampler, uint64_t run) {
  const Input *input = sampler->sampling.input;
  Records records = sampler->records;
  g_assert(run < records.count);
  size_t record = run * sampler->record_stride % records.count, n = (size_t)sampler->recipe.n;
  size_t groups = sampler->sampling.group_count;
  sampler->recipe.record = input->rows ? (size_t)input->rows[records.first + record].value : record;
  return input->rows ? (records.first + run) % groups
                     : (record * n + n / 2) * groups / input->column_length;
}

bool sampler_draw(Sampler *sampler, uint64_t run, Instance *instance, Fault *fault) {
  const Sampling *sampling = &sampler->sampling;
  StepProgram *recipe = &sampler->recipe;
  uint64_t stream = hash_combine(sampler->stream, run);
  recipe->random = (Random){stream};
  recipe->fault = fault;
  *instance =
      (Instance){.parts = sampler->keys,
                 .arguments = sampler->keys + sampling->input->part_count,
                 .n = sampling->n,
                 .weight = recipe->outcomes ? outcomes_seek(recipe->outcomes, run) : 1,
                 .group = sampling->input->origin == ORIGIN_DATA ? seek_record(sampler, run)
                                                                 : run % sampling->group_count,
                 .seed = hash_mix(~stream)};
  if (sampling->input->data_count && sampling->input->data->paths)
    instance->file = sampling->input->data->paths[recipe->record];
  for (size_t k = 0; k < recipe->step_count; k++)
    if (!recipe->steps[k]->action(recipe->steps[k], recipe))
      return false;
  return true;
}

bool input_runs(const Input *input, int64_t n, uint64_t *runs, Fault *fault) {
  *runs = input->origin == ORIGIN_RANDOM ? UINT64_MAX
          : input->origin == ORIGIN_DATA ? input_records(input, n).count
                                         : 1;
  if (!input->enumerated)
    return true;
  g_autoptr(Arena) arena = arena_new();
  const Sampler *sampler = sampler_new(arena, &(Sampling){.input = input, .n = n}, fault);
  *runs = sampler ? sampler->recipe.outcomes->count : 0;
  return sampler != nullptr;
}
