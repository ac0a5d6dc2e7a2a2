#include "spec/program.h"

#include "expr/print.h"
#include "front/words/subject.h"
#include "spec/plan.h"

#include <string.h>

static const Language *const languages[] = {&mix_language, &ir_language};

static const Language *language_of_path(const char *path) {
  const char *dot = strrchr(path, '.');
  g_autofree char *ending = g_ascii_strdown(dot ? dot : "", -1);
  for (size_t k = 0; k < G_N_ELEMENTS(languages); k++)
    if (g_strv_contains(languages[k]->endings, ending))
      return languages[k];
  return nullptr;
}

const char *program_name_for_path(Arena *arena, const char *path) {
  g_autofree char *stem = g_path_get_basename(path);
  *strrchr(stem, '.') = '\0';
  g_strcanon(stem, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
  bool is_name = g_ascii_isalpha(*stem) && op_named(stem) == OP_COUNT;
  return arena_format(arena, "%s%s", is_name ? "" : "program_", stem);
}

const Source *plan_spec_for_program(Arena *arena, const char *path) {
  if (!language_of_path(path))
    return nullptr;
  const char *name = program_name_for_path(arena, path);
  const char *file = expr_text(arena, expr_leaf(arena, OP_TEXT, KIND_TEXT, NO_SPAN, path));
  return source_new(arena, "(default spec)",
                    arena_format(arena, "program %s = %s\nanalyze %s\n", name, file, name));
}

static void report_language(Diagnostics *diagnostics, Span span, bool by_tag) {
  g_autoptr(GString) known = g_string_new(nullptr);
  for (size_t k = 0; k < G_N_ELEMENTS(languages); k++)
    for (const char *const *name = by_tag ? languages[k]->tags : languages[k]->endings; *name;
         name++)
      g_string_append_printf(known, "%s%s", known->len ? ", " : "", *name);
  diagnose_error(diagnostics, span,
                 by_tag ? "code in a spec must start with its language: %s"
                        : "a program's file must end in one of: %s",
                 known->str);
}

const Language *program_language_for_path(const char *path, Diagnostics *diagnostics) {
  const Language *language = language_of_path(path);
  if (!language)
    report_language(diagnostics, NO_SPAN, false);
  return language;
}

static const Language *language_of(const Context *context, const Node *node) {
  if (node->kind != NODE_TEXT && node->kind != NODE_INLINE) {
    diagnose_error(context->diagnostics, node->span,
                   "expected a file's name in quotes, or code as in mix \"\"\"...\"\"\"");
    return nullptr;
  }
  const Language *language = node->kind == NODE_TEXT ? language_of_path(node->text) : nullptr;
  for (size_t k = 0; node->kind == NODE_INLINE && k < G_N_ELEMENTS(languages); k++)
    if (g_strv_contains(languages[k]->tags, node->text))
      language = languages[k];
  if (!language)
    report_language(context->diagnostics, node->span, node->kind == NODE_INLINE);
  return language;
}

static void declare_own_cost(Program *program, const Statement *setting) {
  Context *context = &program->context;
  const Node *target = setting->targets.items[0];
  if (!shape_check_declared(context, target, true))
    return;
  if (scope_find(context->own_costs, target->text))
    diagnose_error(context->diagnostics, target->span, "there are two costs named '%s'",
                   target->text);
  Declaration cost = {.kind = DECLARED_COST,
                      .name = target->text,
                      .span = target->span,
                      .statement = setting,
                      .scope = context->scope};
  Context inner;
  cost.broken = !context_enter(&inner, context, &cost, nullptr) ||
                !context_lower(&inner, setting->values.items[0], KIND_FORM);
  context->own_costs = scope_add(context->arena, context->own_costs, cost);
}

/* Fills in all but the sources. */
static bool enter(Program *program, const Context *outer, const Declaration *declaration,
                  const Node *use) {
  *program = (Program){.declaration = declaration};
  Context *context = &program->context;
  if (!context_enter(context, outer, declaration, use))
    return false;
  context->own_costs = nullptr;
  Nodes files = declaration->statement->values;
  for (size_t k = 0; k < files.count; k++) {
    const Language *language = language_of(context, files.items[k]);
    if (language && k > 0 && language != program->language)
      diagnose_error(context->diagnostics, files.items[k]->span,
                     "this cannot be linked with the program's first file");
    if (!language || (k > 0 && language != program->language))
      return false;
    program->language = language;
  }
  bool is_encoding = statement_is(declaration->statement, "encoding");
  if (is_encoding)
    program->language = &encoding_language;
  g_assert(program->language);
  Statements settings = {}, block = declaration->statement->block;
  for (size_t k = 0; k < block.count; k++)
    if (!is_encoding || !block.items[k]->alternatives.count)
      *ARENA_PUSH(context->arena, settings.items, settings.count) = block.items[k];
  program->settings =
      settings_check(context, settings, program->language->shapes, program->language->setting_noun);
  for (size_t k = 0; k < program->settings.count; k++)
    if (statement_is(program->settings.items[k], "cost"))
      declare_own_cost(program, program->settings.items[k]);
  return true;
}

void program_check(const Context *context, const Declaration *declaration) {
  Program program;
  enter(&program, context, declaration, nullptr);
}

bool program_read_source(ProgramSource *source, const Language *language, Arena *arena,
                         Span mention, Diagnostics *diagnostics) {
  if (language->binary_ending && g_str_has_suffix(source->path, language->binary_ending))
    return true;
  const Source *file = diagnose_read(diagnostics, arena, source->path, mention);
  if (file)
    source->code = source_whole(file);
  return file != nullptr;
}

static bool read_sources(Program *program) {
  const Context *context = &program->context;
  Nodes files = program->declaration->statement->values;
  for (size_t k = 0; k < files.count; k++) {
    const Node *node = files.items[k];
    ProgramSource source = {.name = node->text};
    if (node->kind == NODE_INLINE) {
      source.name = program->declaration->name;
      source.code = node->children.items[0]->span;
    } else {
      source.path = span_resolve_path(context->arena, node->span, node->text);
    }
    if (source.path && !program_read_source(&source, program->language, context->arena, node->span,
                                            context->diagnostics))
      continue;
    *ARENA_PUSH(context->arena, program->sources, program->source_count) = source;
  }
  return program->source_count == files.count;
}

static void report_no_program(const Context *context, const Node *use) {
  bool is_name = use->kind == NODE_NAME || use->kind == NODE_CALL;
  const Declaration *other = is_name ? scope_find(context->scope, use->text) : nullptr;
  Spelling spelling = spelling_start(is_name ? use->text : "");
  for (const Scope *link = context->scope; link && !diagnostics_are_full(context->diagnostics);
       link = link->next)
    if (link->declaration->kind == DECLARED_PROGRAM)
      spelling_offer(&spelling, link->declaration->name);
  if (!is_name)
    diagnose_error(context->diagnostics, use->span,
                   "expected the name of a program, declared as in: program NAME = \"FILE\"");
  else if (other)
    diagnose_error(context->diagnostics, use->span, "'%s' is %s, not a program", use->text,
                   declared_name(other->kind));
  else
    diagnose_error(context->diagnostics, use->span,
                   "no program or encoding '%s' is declared before this%s", use->text,
                   spelling.hint);
}

bool program_open(Program *program, const Context *context, const Node *use) {
  const Declaration *declaration = context_find(context, use, DECLARED_PROGRAM);
  if (!declaration)
    report_no_program(context, use);
  return declaration && enter(program, context, declaration, use) && read_sources(program);
}

Exprs program_arguments(const Program *program, const Subject *subject, Parts parts,
                        const char *input, Span mention) {
  const Node *origin = program->declaration->statement->origin;
  Program writer;
  if (origin)
    return program_open(&writer, &program->context, origin)
               ? program_arguments(&writer, words_subject_writer(subject), parts, input, mention)
               : (Exprs){};
  /* The parts hide outer names, and the program's own parameters hide them in turn. */
  Context context = program->context;
  context.scope = parts_declare(context.arena, context.scope, parts);
  for (const Scope *link = program->context.scope; link != program->declaration->scope;
       link = link->next)
    context.scope = scope_add(context.arena, context.scope, *link->declaration);
  Exprs arguments = program->language->arguments(program, subject, &context);
  for (size_t k = 0; k < arguments.count; k++)
    if (!arguments.items[k]) {
      g_autoptr(GString) names = g_string_new(nullptr);
      for (size_t part = 0; part < parts.count; part++)
        g_string_append_printf(names, "%s'%s'", part ? ", " : "", parts.items[part].name);
      diagnose_note(context.diagnostics, mention, "the input %s has only %s", input, names->str);
      return (Exprs){};
    }
  return arguments;
}

Span program_sorted_check(const Program *program) {
  const Statement *setting = settings_find(program->settings, "check");
  const Node *value = setting ? setting->values.items[0] : nullptr;
  if (value && value->kind == NODE_NAME && g_str_equal(value->text, "sorted"))
    return span_join(setting->head->span, value->span);
  if (value)
    diagnose_error(program->context.diagnostics, value->span, "the only check is 'sorted'");
  return NO_SPAN;
}
