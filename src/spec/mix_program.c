/* The settings of a MIXAL program. */
#include "front/mix/mix.h"
#include "spec/draft.h"

static const StatementShape shapes[] = {
    {"define", COUNT_ONE, COUNT_ONE, false, "SYMBOL = VALUE"},
    {"store", COUNT_ONE, COUNT_ONE, false, "\"ADDRESS\" = keys"},
    {"byte", COUNT_NONE, COUNT_ONE, false, "= 64"},
    PROGRAM_SHAPES,
};

/* A symbol such as 2ND is no name in a spec, so either may be in quotes. */
static const char *target_text(const Context *context, const Statement *setting) {
  const Node *target = setting->targets.items[0];
  if (target->kind == NODE_TEXT || target->kind == NODE_NAME || target->kind == NODE_NUMBER)
    return target->text;
  diagnose_error(context->diagnostics, target->span, "write this in quotes: \"%s\"",
                 node_label(context->arena, target));
  return nullptr;
}

static void add_definitions(MixOptions *options, const Program *program) {
  const Context *context = &program->context;
  MixDefinition *definitions = nullptr;
  bool defines_size = false;
  for (size_t k = 0; k < program->settings.count; k++) {
    const Statement *setting = program->settings.items[k];
    const char *symbol = statement_is(setting, "define") ? target_text(context, setting) : nullptr;
    if (!symbol)
      continue;
    Span span = setting->targets.items[0]->span;
    for (size_t earlier = 0; earlier < options->definition_count; earlier++)
      if (g_ascii_strcasecmp(definitions[earlier].symbol, symbol) == 0)
        diagnose_error(context->diagnostics, span, "'%s' is defined twice", symbol);
    *ARENA_PUSH(context->arena, definitions, options->definition_count) = (MixDefinition){
        symbol, context_lower(context, setting->values.items[0], KIND_FUNCTION), span};
    defines_size = defines_size || g_ascii_strcasecmp(symbol, "N") == 0;
  }
  if (!defines_size)
    *ARENA_PUSH(context->arena, definitions, options->definition_count) =
        (MixDefinition){"N", expr_apply(context->arena, OP_N, NO_SPAN, nullptr, 0), NO_SPAN};
  options->definitions = definitions;
}

static void add_stores(MixOptions *options, const Program *program) {
  const Context *context = &program->context;
  MixStore *stores = nullptr;
  for (size_t k = 0; k < program->settings.count; k++) {
    const Statement *setting = program->settings.items[k];
    if (statement_is(setting, "store"))
      *ARENA_PUSH(context->arena, stores, options->store_count) =
          (MixStore){target_text(context, setting), setting->targets.items[0]->span};
  }
  options->default_store = options->store_count == 0;
  if (options->default_store)
    *ARENA_PUSH(context->arena, stores, options->store_count) =
        (MixStore){"INPUT+1", options->declaration};
  options->stores = stores;
}

static Subject *build(const Program *program) {
  const Context *context = &program->context;
  size_t errors = context->diagnostics->error_count;
  if (program->source_count > 1)
    diagnose_error(context->diagnostics, program->declaration->statement->values.items[1]->span,
                   "a MIXAL program is a single file");
  const Statement *byte_setting = settings_find(program->settings, "byte");
  int64_t byte = MIX_SMALLEST_BYTE;
  bool sound = !byte_setting || context_integer(context, byte_setting->values.items[0], "'byte'",
                                                MIX_SMALLEST_BYTE, MIX_LARGEST_BYTE, &byte);
  MixOptions *options = ARENA_NEW(context->arena, MixOptions);
  *options = (MixOptions){.name = program->sources[0].name,
                          .code = program->sources[0].code,
                          .declaration = program->declaration->span,
                          .byte = (int)byte,
                          .check = program_sorted_check(program)};
  options->check_sorted = options->check.source != nullptr;
  add_definitions(options, program);
  add_stores(options, program);
  for (size_t k = 0; k < options->definition_count; k++)
    sound = sound && options->definitions[k].value;
  return sound && context->diagnostics->error_count == errors
             ? mix_subject_new(context->arena, options, context->diagnostics)
             : nullptr;
}

static Exprs arguments(const Program *program, const Subject *subject [[maybe_unused]],
                       const Context *context) {
  Exprs values = {};
  for (size_t k = 0; k < program->settings.count; k++)
    if (statement_is(program->settings.items[k], "store"))
      *ARENA_PUSH(context->arena, values.items, values.count) =
          parts_lower_value(context, program->settings.items[k]->values.items[0]);
  if (values.count)
    return values;
  const Declaration *keys = scope_find(context->scope, "keys");
  const Expr *value = keys && keys->value && keys->value->op == OP_PART ? keys->value : nullptr;
  if (!value)
    diagnose_error(context->diagnostics, program->declaration->span,
                   "'%s' has no 'store', so it takes an input's part named 'keys'",
                   program->declaration->name);
  *ARENA_PUSH(context->arena, values.items, values.count) = value;
  return values;
}

const Language mix_language = {
    .tags = (const char *const[]){"mix", nullptr},
    .endings = (const char *const[]){".mixal", ".mix", nullptr},
    .setting_noun = "setting of a MIXAL program",
    .shapes = shapes,
    .build = build,
    .arguments = arguments,
    .suggest = suggest_mix,
};
