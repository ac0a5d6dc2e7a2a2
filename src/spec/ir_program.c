/* The settings of a C, C++ or LLVM IR program. */
#include "front/native/ir.h"
#include "spec/draft.h"

constexpr int64_t default_memory = INT64_C(1) << 30;
constexpr int64_t least_memory = INT64_C(1) << 20;
constexpr int64_t most_memory = INT64_C(1) << 40;
constexpr int64_t largest_origin = 1000;

static const StatementShape shapes[] = {
    {"run", COUNT_NONE, COUNT_MANY, false, "= sort(keys, n)"},
    {"setup", COUNT_NONE, COUNT_MANY, false, "= fill(keys, n)"},
    {"prepare", COUNT_NONE, COUNT_MANY, false, "= train(n)"},
    {"origin", COUNT_NONE, COUNT_ONE, false, "= 1"},
    {"element", COUNT_NONE, COUNT_ONE, false, "= \"int\""},
    {"flags", COUNT_NONE, COUNT_ONE, false, "= \"-Iinclude -DNDEBUG\""},
    {"memory", COUNT_NONE, COUNT_ONE, false, "= 4*2^30"},
    PROGRAM_SHAPES,
};

static Nodes calls_of(const Program *program, const char *head) {
  const Statement *setting = settings_find(program->settings, head);
  for (size_t k = 0; setting && k < setting->values.count; k++)
    if (setting->values.items[k]->kind != NODE_CALL)
      diagnose_error(program->context.diagnostics, setting->values.items[k]->span,
                     "expected a call of one of the program's functions, such as sort(keys, n)");
  return setting ? setting->values : (Nodes){};
}

static size_t number_of(const Program *program, const char *head, int64_t least, int64_t most,
                        int64_t value) {
  const Statement *setting = settings_find(program->settings, head);
  if (setting)
    context_integer(&program->context, setting->values.items[0],
                    arena_format(program->context.arena, "'%s'", head), least, most, &value);
  return (size_t)value;
}

static const char *text_of(const Program *program, const char *head, Span *span) {
  const Statement *setting = settings_find(program->settings, head);
  const Expr *value =
      setting ? context_lower(&program->context, setting->values.items[0], KIND_TEXT) : nullptr;
  *span = setting ? setting->values.items[0]->span : NO_SPAN;
  return value ? value->text : nullptr;
}

static Element element_setting(const Program *program) {
  Span span;
  const char *name = text_of(program, "element", &span);
  Element element = element_named(name ? name : "");
  if (name && element.kind == ELEMENT_UNKNOWN)
    diagnose_error(program->context.diagnostics, span,
                   "expected one of C's own types, such as \"int\", \"unsigned char\", \"long\", "
                   "\"double\" or \"char *\"");
  return element;
}

static Subject *build(const Program *program) {
  const Context *context = &program->context;
  size_t errors = context->diagnostics->error_count;
  IrSource *sources = ARENA_ARRAY(context->arena, IrSource, program->source_count);
  for (size_t k = 0; k < program->source_count; k++) {
    const ProgramSource *source = &program->sources[k];
    const Node *node = program->declaration->statement->values.items[k];
    sources[k] =
        (IrSource){ir_language_of(node->text, source->path != nullptr), source->name, source->path,
                   source->code, source->path ? node->span : program->declaration->span};
  }
  IrOptions *options = ARENA_NEW(context->arena, IrOptions);
  *options = (IrOptions){.sources = sources,
                         .source_count = program->source_count,
                         .declaration = program->declaration->span,
                         .header_folders = context->module_folders};
  options->calls[PHASE_PREPARE] = calls_of(program, "prepare");
  options->calls[PHASE_SETUP] = calls_of(program, "setup");
  options->calls[PHASE_RUN] = calls_of(program, "run");
  options->flags = text_of(program, "flags", &options->flags_span);
  options->element = element_setting(program);
  options->origin = number_of(program, "origin", 0, largest_origin, 0);
  options->memory_limit = number_of(program, "memory", least_memory, most_memory, default_memory);
  options->check = program_sorted_check(program);
  return context->diagnostics->error_count == errors
             ? ir_subject_new(context->arena, options, context->diagnostics)
             : nullptr;
}

static const char *mismatch(const Expr *value, HostArgument use) {
  if (use.for_prepare && expr_find(value, OP_PART))
    return "'prepare' comes before any input; its function can get inputs from mla_draw";
  if (use.is_array == (value->kind == KIND_SEQUENCE))
    return nullptr;
  return use.is_array ? "this parameter takes a sequence, but this is a number"
                      : "this parameter takes a number, but this is a sequence";
}

static Exprs arguments(const Program *program [[maybe_unused]], const Subject *subject,
                       const Context *context) {
  size_t count = 0;
  const IrValue *values = ir_subject_values(subject, &count);
  Exprs exprs = {.items = ARENA_ARRAY(context->arena, const Expr *, count), .count = count};
  for (size_t k = 0; k < count; k++) {
    exprs.items[k] = parts_lower_value(context, values[k].node);
    const char *problem = exprs.items[k] ? mismatch(exprs.items[k], values[k].use) : nullptr;
    if (problem)
      diagnose_error(context->diagnostics, values[k].node->span, "%s", problem);
  }
  return exprs;
}

const Language ir_language = {
    .tags = (const char *const[]){"c", "cpp", nullptr},
    .endings = (const char *const[]){".c", ".cc", ".cpp", ".cxx", ".ll", ".bc", nullptr},
    .binary_ending = ".bc",
    .setting_noun = "setting of a C program",
    .shapes = shapes,
    .build = build,
    .arguments = arguments,
    .suggest = suggest_ir,
};
