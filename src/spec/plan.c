/* A spec's top level: its declarations, its imports, and the constants that the caller overrides.
 */
#include "spec/analysis.h"
#include "spec/entropy.h"
#include "spec/program.h"
#include "spec/sizes.h"

#include <stdlib.h>
#include <string.h>

constexpr int IMPORT_DEPTH_LIMIT = 100;
constexpr int STATEMENT_LIMIT = 10000;

typedef struct {
  const Scope *scope;
  bool finished;
} Module;

typedef struct {
  const PlanOptions *options;
  Plan *plan;
  GHashTable *modules;   /* by real path */
  GHashTable *constants; /* the names of all `let` statements */
  size_t statement_count;
} Loader;

static const StatementShape shapes[] = {
    [DECLARED_VALUE] = {"let", COUNT_ONE, COUNT_ONE, false, "NAME = VALUE"},
    [DECLARED_INPUT] = {"input", COUNT_ONE, COUNT_ANY, true, "NAME = SEQUENCE"},
    [DECLARED_COST] = {"cost", COUNT_ONE, COUNT_ONE, false, "NAME = COST"},
    [DECLARED_BASIS] = {"basis", COUNT_ONE, COUNT_MANY, false, "NAME = n^2, n, 1"},
    [DECLARED_PROGRAM] = {"program", COUNT_ONE, COUNT_MANY, true, "NAME = \"FILE\" { SETTINGS }"},
    {"encoding", COUNT_ONE, COUNT_NONE, true,
     "NAME { RULES }, or encoding NAME of PROGRAM { RULES }"},
    {"import", COUNT_MANY, COUNT_NONE, false, "MODULE, or import \"FILE\""},
    {"analyze", COUNT_MANY, COUNT_NONE, true, "PROGRAM, ... { SETTINGS }"},
    {"entropy", COUNT_MANY, COUNT_NONE, true, "INPUT, ... { SETTINGS }"},
    {},
};

static const Scope *load(Loader *loader, Context context, const Source *source, size_t depth);

static char *override_name(Arena *arena, const char *override) {
  return g_strstrip(arena_format(arena, "%.*s", (int)strcspn(override, "="), override));
}

/* The text after the last NAME= for this name, or null. */
static const char *find_override(const Loader *loader, Arena *arena, const char *name) {
  const char *found = nullptr;
  for (const char *const *override = loader->options->overrides; override && *override; override++)
    if (strchr(*override, '=') && g_str_equal(override_name(arena, *override), name))
      found = strchr(*override, '=') + 1;
  return found;
}

static const Expr *lower_override(const Context *context, const char *text, bool is_string) {
  const Source *source = source_new(context->arena, "--set", text);
  if (is_string && *text != '"')
    return expr_leaf(context->arena, OP_TEXT, KIND_TEXT, source_whole(source), source->text);
  Nodes nodes = syntax_parse_list(context->arena, source, context->diagnostics);
  if (nodes.count > 1)
    diagnose_error(context->diagnostics, nodes_span(nodes),
                   "expected one value; decimals are written with a point");
  return nodes.count == 1
             ? context_lower(context, nodes.items[0], is_string ? KIND_TEXT : KIND_FUNCTION)
             : nullptr;
}

static const Expr *lower_constant(const Loader *loader, const Context *context,
                                  const Declaration *declaration) {
  const Node *node = declaration->statement->values.items[0];
  const Expr *value = context_lower_any(context, node);
  if (value && value->kind > KIND_FUNCTION && value->kind != KIND_TEXT) {
    diagnose_error(context->diagnostics, node->span,
                   "expected a constant, but this is %s; an input or a cost is declared as such",
                   kind_name(value->kind));
    return nullptr;
  }
  const char *override = find_override(loader, context->arena, declaration->name);
  return value && override ? lower_override(context, override, value->kind == KIND_TEXT) : value;
}

/* Finds the mistakes of a declaration where it stands, whether or not it is ever used. */
static void check_body(const Loader *loader, const Context *context, Declaration *declaration) {
  const Statement *statement = declaration->statement;
  size_t errors = context->diagnostics->error_count;
  Context inner;
  if (!context_enter(&inner, context, declaration, nullptr))
    return;
  switch (declaration->kind) {
  case DECLARED_VALUE:
    declaration->value = lower_constant(loader, context, declaration);
    declaration->broken = !declaration->value;
    break;
  case DECLARED_INPUT:
    declaration->broken = !parts_of_declaration(&inner, statement).count;
    break;
  case DECLARED_COST:
    declaration->broken = !context_lower(&inner, statement->values.items[0], KIND_FORM);
    break;
  case DECLARED_BASIS:
    context_basis(&inner, statement->values);
    break;
  case DECLARED_PROGRAM:
    program_check(context, declaration);
    break;
  }
  declaration->broken |= context->diagnostics->error_count > errors;
}

static const Declaration *find_own(const Context *context, const char *name, const Source *file) {
  const Declaration *found = scope_find(context->scope, name);
  return found && found->span.source == file ? found : nullptr;
}

static void declare(const Loader *loader, Context *context, const Statement *statement,
                    const StatementShape *shape) {
  /* An encoding is named wherever a program is. */
  Declared kind = (Declared)MIN(shape - shapes, DECLARED_PROGRAM);
  bool sound = shape_check(context, statement, shape);
  const Node *target = statement->targets.count ? statement->targets.items[0] : nullptr;
  if (!target || !shape_check_declared(context, target, kind != DECLARED_VALUE))
    return;
  const Declaration *earlier = find_own(context, target->text, target->span.source);
  if (earlier) {
    diagnose_error(context->diagnostics, target->span, "'%s' is declared twice", target->text);
    diagnose_note(context->diagnostics, earlier->span, "it was first declared here");
    return;
  }
  if (kind == DECLARED_VALUE)
    g_hash_table_add(loader->constants, (gpointer)target->text);
  Declaration declaration = {kind,    target->text, target->span,  !sound,
                             nullptr, statement,    context->scope};
  check_body(loader, context, &declaration);
  context->scope = scope_add(context->arena, context->scope, declaration);
}

static void offer_modules(Spelling *spelling, const char *folder) {
  g_autoptr(GDir) entries = g_dir_open(folder, 0, nullptr);
  for (const char *file; entries && (file = g_dir_read_name(entries));) {
    g_autofree char *name = g_strndup(file, strcspn(file, "."));
    if (g_str_has_suffix(file, ".mla"))
      spelling_offer(spelling, name);
  }
}

static const char *find_module(const Loader *loader, const Context *context, const Node *node) {
  if (node->kind == NODE_TEXT)
    return span_resolve_path(context->arena, node->span, node->text);
  if (node->kind != NODE_NAME) {
    diagnose_error(context->diagnostics, node->span,
                   "expected a module's name, or a file's name in quotes");
    return nullptr;
  }
  Spelling spelling = spelling_start(node->text);
  for (const char *const *folder = loader->options->module_folders; folder && *folder; folder++) {
    const char *path = arena_format(context->arena, "%s/%s.mla", *folder, node->text);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
      return path;
    offer_modules(&spelling, *folder);
  }
  diagnose_error(context->diagnostics, node->span,
                 "there is no module '%s' in MLA_PATH or the standard library%s", node->text,
                 *spelling.hint ? spelling.hint : "; a file is imported by its name in quotes");
  return nullptr;
}

static const Module *find_loaded(const Loader *loader, const char *path) {
  g_autofree char *real = realpath(path, nullptr);
  return real ? g_hash_table_lookup(loader->modules, real) : nullptr;
}

static const Scope *load_module(Loader *loader, const Context *context, const Node *node,
                                size_t depth) {
  const char *path = find_module(loader, context, node);
  const Module *module = path ? find_loaded(loader, path) : nullptr;
  if (module && !module->finished)
    diagnose_error(context->diagnostics, node->span, "'%s' imports itself through this", path);
  if (!path || module)
    return module ? module->scope : nullptr;
  if (depth >= IMPORT_DEPTH_LIMIT) {
    diagnose_error(context->diagnostics, node->span, "imports are nested more than %d deep",
                   IMPORT_DEPTH_LIMIT);
    return nullptr;
  }
  const Source *source = diagnose_read(context->diagnostics, context->arena, path, node->span);
  return source ? load(loader, *context, source, depth + 1) : nullptr;
}

/* An import hides earlier imports, but none of the file's own names. */
static void import(Loader *loader, Context *context, const Node *node, size_t depth) {
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GSList) oldest_first = nullptr;
  for (const Scope *link = load_module(loader, context, node, depth); link; link = link->next)
    if (g_hash_table_add(seen, (gpointer)link->declaration->name))
      oldest_first = g_slist_prepend(oldest_first, (gpointer)link->declaration);
  for (const GSList *link = oldest_first; link; link = link->next) {
    const Declaration *declaration = link->data;
    if (++loader->statement_count <= STATEMENT_LIMIT &&
        !find_own(context, declaration->name, node->span.source))
      context->scope = scope_add(context->arena, context->scope, *declaration);
  }
}

static void load_statement(Loader *loader, Context *context, const Statement *statement,
                           size_t depth) {
  const StatementShape *shape = shape_find(context, statement, shapes, "statement");
  if (shape && (shape - shapes <= DECLARED_PROGRAM || statement_is(statement, "encoding"))) {
    declare(loader, context, statement, shape);
  } else if (!shape || !shape_check(context, statement, shape)) {
    return;
  } else if (statement_is(statement, "import")) {
    for (size_t k = 0; k < statement->targets.count && loader->statement_count <= STATEMENT_LIMIT;
         k++)
      import(loader, context, statement->targets.items[k], depth);
  } else if (depth == 0) {
    (statement_is(statement, "entropy") ? entropy_add : analysis_add)(loader->plan, context,
                                                                      statement);
  }
}

static const Scope *load(Loader *loader, Context context, const Source *source, size_t depth) {
  Module *module = ARENA_NEW(context.arena, Module);
  char *real = realpath(source->path, nullptr);
  if (real)
    g_hash_table_insert(loader->modules, real, module);
  context.scope = nullptr;
  g_checksum_update(loader->plan->texts, (const guchar *)source->text, (gssize)source->length + 1);
  Statements statements = syntax_parse(context.arena, source, context.diagnostics);
  for (size_t k = 0; k < statements.count; k++) {
    if (context.diagnostics->error_count && diagnostics_are_full(context.diagnostics))
      break;
    loader->statement_count +=
        1 + statements.items[k]->block.count + statements.items[k]->targets.count / 2;
    if (loader->statement_count <= STATEMENT_LIMIT)
      load_statement(loader, &context, statements.items[k], depth);
    if (loader->statement_count > STATEMENT_LIMIT) {
      diagnose_error(context.diagnostics, statements.items[k]->head->span,
                     "a spec, with its imports, may have %d statements and settings at most",
                     STATEMENT_LIMIT);
      break;
    }
  }
  *module = (Module){context.scope, true};
  return context.scope;
}

static void check_overrides(const Loader *loader, const Context *context) {
  for (const char *const *override = loader->options->overrides; override && *override;
       override++) {
    const char *name = override_name(context->arena, *override);
    Spelling spelling = spelling_start(name);
    g_autoptr(GList) constants =
        g_list_sort(g_hash_table_get_keys(loader->constants), (GCompareFunc)g_strcmp0);
    for (const GList *link = constants; link; link = link->next)
      spelling_offer(&spelling, link->data);
    if (!strchr(*override, '='))
      diagnose_error(context->diagnostics, NO_SPAN, "--set takes NAME=VALUE, not '%s'", *override);
    else if (!g_hash_table_contains(loader->constants, name))
      diagnose_error(context->diagnostics, NO_SPAN, "--set: the spec has no 'let %s'%s", name,
                     spelling.hint);
  }
}

static void override_budget(Plan *plan, const Context *context, const char *text) {
  const Source *source = source_new(context->arena, "--budget", text);
  double budget =
      analysis_budget(context, syntax_parse_list(context->arena, source, context->diagnostics));
  for (size_t k = 0; k < plan->model.analysis_count; k++)
    plan->analyses[k].budget = budget;
}

Plan *plan_build(Arena *arena, const Source *spec, const PlanOptions *options,
                 Diagnostics *diagnostics) {
  g_autoptr(GHashTable) modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
  g_autoptr(GHashTable) constants = g_hash_table_new(g_str_hash, g_str_equal);
  Loader loader = {options, ARENA_NEW(arena, Plan), modules, constants, 0};
  Context context = context_start(arena, diagnostics);
  context.module_folders = options->module_folders;
  loader.plan->texts =
      arena_own(arena, g_checksum_new(G_CHECKSUM_SHA256), (GDestroyNotify)g_checksum_free);
  for (const char *const *override = options->overrides; override && *override; override++)
    g_checksum_update(loader.plan->texts, (const guchar *)*override, (gssize)strlen(*override) + 1);
  load(&loader, context, spec, 0);
  check_overrides(&loader, &context);
  if (options->budget)
    override_budget(loader.plan, &context, options->budget);
  return loader.plan;
}

Exprs plan_parse_sizes(Arena *arena, const Source *text, Diagnostics *diagnostics) {
  Context context = context_start(arena, diagnostics);
  return sizes_lower(&context, syntax_parse_list(arena, text, diagnostics));
}

SizeSelection plan_parse_size_ranges(Arena *arena, const Source *text, Diagnostics *diagnostics) {
  Context context = context_start(arena, diagnostics);
  return sizes_lower_ranges(&context, syntax_parse_list(arena, text, diagnostics));
}

Exprs plan_parse_basis(Arena *arena, const Source *text, Diagnostics *diagnostics) {
  Context context = context_start(arena, diagnostics);
  return context_basis(&context, syntax_parse_list(arena, text, diagnostics));
}

NamedCosts plan_parse_costs(Arena *arena, const Source *text, NamedCosts declared,
                            Diagnostics *diagnostics) {
  Context context = context_start(arena, diagnostics);
  for (size_t k = 0; k < declared.count; k++)
    context.scope =
        scope_add_value(arena, context.scope, declared.items[k].name, declared.items[k].expr);
  return context_costs(&context, syntax_parse_list(arena, text, diagnostics));
}
