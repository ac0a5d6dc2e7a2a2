#include "spec/scope.h"

#include "expr/print.h"

Context context_start(Arena *arena, Diagnostics *diagnostics) {
  return (Context){.arena = arena, .diagnostics = diagnostics, .terms = ARENA_NEW(arena, size_t)};
}

const Scope *scope_add(Arena *arena, const Scope *scope, Declaration declaration) {
  Declaration *copy = ARENA_NEW(arena, Declaration);
  *copy = declaration;
  Scope *link = ARENA_NEW(arena, Scope);
  *link = (Scope){copy, scope, g_str_hash(declaration.name)};
  return link;
}

const Scope *scope_add_value(Arena *arena, const Scope *scope, const char *name,
                             const Expr *value) {
  return scope_add(
      arena, scope,
      (Declaration){.kind = DECLARED_VALUE, .name = name, .broken = !value, .value = value});
}

static const Scope *find_link(const Scope *scope, const char *name) {
  guint hash = g_str_hash(name);
  while (scope && (scope->hash != hash || !g_str_equal(scope->declaration->name, name)))
    scope = scope->next;
  return scope;
}

const Declaration *scope_find(const Scope *scope, const char *name) {
  const Scope *link = find_link(scope, name);
  return link ? link->declaration : nullptr;
}

const char *declared_name(Declared kind) {
  static const char *const names[] = {
      [DECLARED_VALUE] = "a constant", [DECLARED_INPUT] = "an input",    [DECLARED_COST] = "a cost",
      [DECLARED_BASIS] = "a basis",    [DECLARED_PROGRAM] = "a program",
  };
  return names[kind];
}

const Declaration *context_find(const Context *context, const Node *use, Declared kind) {
  bool is_name = use->kind == NODE_NAME || use->kind == NODE_CALL;
  const Declaration *found = is_name ? scope_find(context->scope, use->text) : nullptr;
  return found && found->kind == kind ? found : nullptr;
}

static bool check_argument_count(const Context *context, const Declaration *declaration,
                                 const Node *use) {
  const Node *target = declaration->statement ? declaration->statement->targets.items[0] : nullptr;
  if (use->children.count == (target ? target->children.count : 0))
    return true;
  if (target && target->children.count)
    diagnose_error(context->diagnostics, use->span, "'%s' is written as %s", use->text,
                   node_label(context->arena, target));
  else
    diagnose_error(context->diagnostics, use->span, "'%s' is %s and takes no arguments", use->text,
                   declared_name(declaration->kind));
  return false;
}

static const Expr *lower_argument(const Context *context, const Node *node) {
  const Expr *value = context_lower_any(context, node);
  /* Each use of a random argument would be drawn anew, which is not what a call suggests. */
  if (!value || value->kind <= KIND_FUNCTION || value->kind == KIND_TEXT)
    return value;
  diagnose_error(context->diagnostics, node->span, "expected a constant, but this is %s",
                 kind_name(value->kind));
  return nullptr;
}

static bool check_expansion(const Context *inner, const Node *use) {
  if (inner->depth <= SYNTAX_DEPTH_LIMIT)
    return context_count(inner, use->span, 1);
  diagnose_error(inner->diagnostics, use->span,
                 "this expression is too large once its names are written out");
  return false;
}

bool context_enter(Context *inner, const Context *outer, const Declaration *declaration,
                   const Node *use) {
  if (declaration->broken || (use && !check_argument_count(outer, declaration, use)))
    return false;
  const Statement *statement = declaration->statement;
  *inner = *outer;
  inner->scope = declaration->scope;
  inner->depth += 1 + (statement->values.count ? statement->values.items[0]->depth : 0);
  bool sound = !use || check_expansion(inner, use);
  Nodes parameters = statement->targets.items[0]->children;
  for (size_t k = 0; sound && k < parameters.count; k++) {
    const Node *parameter = parameters.items[k];
    const Expr *value =
        use ? lower_argument(outer, use->children.items[k])
            : expr_leaf(outer->arena, OP_UNKNOWN, KIND_NUMBER, parameter->span, parameter->text);
    inner->scope = scope_add_value(outer->arena, inner->scope, parameter->text, value);
    sound = value != nullptr;
  }
  return sound;
}

static const Expr *write_out(const Context *context, const Declaration *declaration,
                             const Node *use, const Scope *own_costs) {
  Context inner;
  if (!context_enter(&inner, context, declaration, use))
    return nullptr;
  inner.own_costs = own_costs;
  if (declaration->statement->has_block) {
    diagnose_error(context->diagnostics, use->span,
                   "'%s' has named parts, so it can only stand by itself as an input", use->text);
    return nullptr;
  }
  return context_lower(&inner, declaration->statement->values.items[0],
                       declaration->kind == DECLARED_COST ? KIND_FORM : KIND_SEQUENCE);
}

static const Expr *lower_use(const Context *context, const Declaration *declaration,
                             const Node *use) {
  switch (declaration->kind) {
  case DECLARED_VALUE:
    return check_argument_count(context, declaration, use) && declaration->value &&
                   context_count(context, use->span, declaration->value->size)
               ? declaration->value
               : nullptr;
  case DECLARED_INPUT:
    return write_out(context, declaration, use, nullptr);
  case DECLARED_COST:
    return write_out(context, declaration, use, context->own_costs);
  case DECLARED_BASIS:
  case DECLARED_PROGRAM:
    diagnose_error(context->diagnostics, use->span, "'%s' is %s, which cannot stand here",
                   use->text, declared_name(declaration->kind));
    break;
  }
  return nullptr;
}

static bool resolve(const Lowering *lowering, const Node *node, const Expr **result) {
  const Context *context = lowering->context;
  const Declaration *found = scope_find(context->scope, node->text);
  const Scope *own = find_link(context->own_costs, node->text);
  /* An own cost sees only those before it, so it can build on an outer one of its name. */
  if (own && (!found || found->kind == DECLARED_COST))
    *result = write_out(context, own->declaration, node, own->next);
  else if (found)
    *result = lower_use(context, found, node);
  return own || found;
}

static void offer_names(const Lowering *lowering, Spelling *spelling) {
  const Context *context = lowering->context;
  for (const Scope *link = context->own_costs; link; link = link->next)
    spelling_offer(spelling, link->declaration->name);
  for (const Scope *link = context->scope; link; link = link->next)
    spelling_offer(spelling, link->declaration->name);
}

static Lowering lowering_in(const Context *context) {
  return (Lowering){context->arena, context->diagnostics, resolve, offer_names,
                    context,        context->terms,       false};
}

bool context_count(const Context *context, Span span, size_t terms) {
  Lowering lowering = lowering_in(context);
  return lowering_count(&lowering, span, terms);
}

const Expr *context_lower_any(const Context *context, const Node *node) {
  Lowering lowering = lowering_in(context);
  return expr_lower(&lowering, node);
}

const Expr *context_lower(const Context *context, const Node *node, Kind wanted) {
  Lowering lowering = lowering_in(context);
  return expr_lower_as(&lowering, node, wanted);
}

bool context_integer(const Context *context, const Node *node, const char *what, int64_t least,
                     int64_t most, int64_t *value) {
  const Expr *expr = context_lower(context, node, KIND_NUMBER);
  bool sound = expr && expr_as_integer(expr, value) && least <= *value && *value <= most;
  if (expr && !sound)
    diagnose_error(context->diagnostics, node->span,
                   "%s must be a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT
                   ", but this is %.40s",
                   what, least, most, expr_text(context->arena, expr));
  return sound;
}

NamedCosts context_costs(const Context *context, Nodes nodes) {
  NamedCosts costs = {};
  for (size_t k = 0; k < nodes.count; k++) {
    const Expr *expr = context_lower(context, nodes.items[k], KIND_FORM);
    if (expr)
      *ARENA_PUSH(context->arena, costs.items, costs.count) =
          (NamedCost){node_label(context->arena, nodes.items[k]), expr};
  }
  return costs;
}

static void add_basis(Exprs *basis, const Context *context, Nodes nodes) {
  for (size_t k = 0; k < nodes.count; k++) {
    const Declaration *named = context_find(context, nodes.items[k], DECLARED_BASIS);
    const Expr *function = named ? nullptr : context_lower(context, nodes.items[k], KIND_FUNCTION);
    Context inner;
    if (named && context_enter(&inner, context, named, nodes.items[k]))
      add_basis(basis, &inner, named->statement->values);
    else if (function)
      *ARENA_PUSH(context->arena, basis->items, basis->count) = function;
  }
}

Exprs context_basis(const Context *context, Nodes nodes) {
  Exprs basis = {.span = nodes_span(nodes)};
  add_basis(&basis, context, nodes);
  return basis;
}

const char *node_label(Arena *arena, const Node *node) {
  g_autoptr(GString) label = g_string_new(nullptr);
  g_auto(GStrv) lines = g_strsplit(span_text(arena, node->span), "\n", -1);
  for (char **line = lines; *line; line++)
    g_string_append_printf(label, line == lines ? "%s" : " %s", g_strstrip(*line));
  return arena_text(arena, label->str);
}

Span nodes_span(Nodes nodes) {
  return nodes.count ? span_join(nodes.items[0]->span, nodes.items[nodes.count - 1]->span)
                     : NO_SPAN;
}
