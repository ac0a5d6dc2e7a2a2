#include "tests/input/drawing.h"

#include "expr/lower.h"

#include <inttypes.h>
#include <math.h>

static bool resolve_part(const Lowering *lowering, const Node *node, const Expr **result) {
  const Drawing *drawing = lowering->context;
  for (size_t k = 0; k < drawing->part_count; k++)
    if (g_str_equal(drawing->parts[k].name, node->text)) {
      Kind kind = MAX(drawing->parts[k].value->kind, KIND_RANDOM);
      Expr *part = expr_leaf(lowering->arena, OP_PART, kind, node->span, node->text);
      part->part = k;
      *result = part;
      return true;
    }
  return false;
}

static const Expr *lower(Drawing *drawing, const Node *node) {
  Lowering lowering = {.arena = drawing->arena,
                       .diagnostics = drawing->diagnostics,
                       .resolve = resolve_part,
                       .context = drawing};
  const Expr *expr = expr_lower(&lowering, node);
  if (!expr)
    g_error("%s", messages_text(drawing->arena, drawing->diagnostics));
  return expr;
}

static void add_part(Drawing *drawing, const char *name, const Node *node) {
  InputPart part = {name, lower(drawing, node)};
  drawing->parts[drawing->part_count++] = part;
}

Drawing *drawing_open_at(Arena *arena, const char *path, const char *text) {
  Drawing *drawing = ARENA_NEW(arena, Drawing);
  *drawing = (Drawing){.arena = arena, .diagnostics = messages_catch(arena)};
  if (!g_str_has_prefix(text, "input "))
    text = arena_format(arena, "input x =\n%s", text);
  Statements spec = syntax_parse(arena, source_new(arena, path, text), drawing->diagnostics);
  g_assert(spec.count == 1 && drawing->diagnostics->error_count == 0);
  const Statement *declaration = spec.items[0];
  if (!declaration->has_block)
    add_part(drawing, "keys", declaration->values.items[0]);
  for (size_t k = 0; k < declaration->block.count; k++)
    add_part(drawing, declaration->block.items[k]->head->text,
             declaration->block.items[k]->values.items[0]);
  drawing->input = input_open(arena, drawing->parts, drawing->part_count, drawing->diagnostics);
  return drawing;
}

Drawing *drawing_open(Arena *arena, const char *text) {
  return drawing_open_at(arena, "spec.mla", text);
}

bool drawing_prepare(Drawing *drawing, int64_t n, uint64_t seed, const char *arguments) {
  Arena *arena = drawing->arena;
  if (!drawing->input)
    g_error("%s", messages_text(arena, drawing->diagnostics));
  Nodes nodes = {nullptr, 0};
  if (arguments)
    nodes = syntax_parse_list(arena, source_new(arena, "call", arguments), drawing->diagnostics);
  const Expr **lowered = ARENA_ARRAY(arena, const Expr *, nodes.count);
  for (size_t k = 0; k < nodes.count; k++)
    lowered[k] = lower(drawing, nodes.items[k]);
  Sampling sampling = {.input = drawing->input,
                       .arguments = lowered,
                       .argument_count = nodes.count,
                       .seed = seed,
                       .n = n,
                       .group_count = 4};
  drawing->sampler = sampler_new(arena, &sampling, &drawing->fault);
  return drawing->sampler != nullptr;
}

Drawing *drawing_start(Arena *arena, const char *text, int64_t n) {
  Drawing *drawing = drawing_open(arena, text);
  if (!drawing_prepare(drawing, n, 1, nullptr))
    g_error("%s: %s", text, drawing->fault.message);
  return drawing;
}

Instance drawing_draw(Drawing *drawing, uint64_t run) {
  Instance instance;
  if (!sampler_draw(drawing->sampler, run, &instance, &drawing->fault))
    g_error("%s", drawing->fault.message);
  return instance;
}

uint64_t drawing_runs(Drawing *drawing, int64_t n) {
  uint64_t runs = 0;
  g_assert(drawing->input && input_runs(drawing->input, n, &runs, &drawing->fault));
  return runs;
}

const char *drawing_error(Drawing *drawing, int64_t n) {
  if (drawing->input) {
    uint64_t runs = 0;
    Instance instance;
    bool sound = input_runs(drawing->input, n, &runs, &drawing->fault) &&
                 drawing_prepare(drawing, n, 1, nullptr);
    for (uint64_t run = 0; sound && run < MIN(runs, 100); run++)
      sound = sampler_draw(drawing->sampler, run, &instance, &drawing->fault);
    if (sound)
      return "no error";
    diagnose_fault(drawing->diagnostics, &drawing->fault);
  }
  g_assert_cmpint(drawing->diagnostics->status, ==, STATUS_MISTAKE);
  return messages_text(drawing->arena, drawing->diagnostics);
}

double keys_at(const Keys *keys, size_t k) {
  return keys->type == KEYS_INTEGER ? (double)keys->integers[k] : keys->reals[k];
}

const char *keys_text(Arena *arena, const Keys *keys) {
  GString *out = g_string_new(nullptr);
  for (size_t k = 0; k < keys->length; k++) {
    g_string_append(out, k ? " " : "");
    if (keys->type == KEYS_INTEGER)
      g_string_append_printf(out, "%" PRId64, keys->integers[k]);
    else if (keys->type == KEYS_TEXT)
      g_string_append_printf(out, "<%s>", keys->texts[k]);
    else
      g_string_append_printf(out, keys->reals[k] == floor(keys->reals[k]) ? "%.0f." : "%.15g",
                             keys->reals[k]);
  }
  return arena_take_string(arena, out);
}
