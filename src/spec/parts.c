#include "spec/parts.h"

#include "spec/shape.h"

constexpr int PART_LIMIT = 100;

const Scope *parts_declare(Arena *arena, const Scope *scope, Parts parts) {
  for (size_t k = 0; k < parts.count; k++) {
    const Expr *value = parts.items[k].value;
    Expr *part = nullptr;
    if (value) {
      part = expr_leaf(arena, OP_PART, MAX(value->kind, KIND_RANDOM), value->span,
                       parts.items[k].name);
      part->part = k;
    }
    scope = scope_add_value(arena, scope, parts.items[k].name, part);
  }
  return scope;
}

const Expr *parts_lower_value(const Context *context, const Node *node) {
  const Expr *value = context_lower_any(context, node);
  if (!value || value->kind <= KIND_SEQUENCE)
    return value;
  diagnose_error(context->diagnostics, node->span,
                 "expected a sequence or a number, but this is %s", kind_name(value->kind));
  return nullptr;
}

static const Expr *lower_part(const Context *context, const Statement *setting, Parts earlier) {
  const Node *name = setting->head;
  if (setting->broken || !shape_check_declared(context, name, false))
    return nullptr;
  if (setting->targets.count || setting->values.count != 1) {
    diagnose_error(context->diagnostics, name->span,
                   "a part of an input is written as: NAME = VALUE");
    return nullptr;
  }
  for (size_t k = 0; k < earlier.count; k++)
    if (g_str_equal(earlier.items[k].name, name->text)) {
      diagnose_error(context->diagnostics, name->span, "there are two parts named '%s'",
                     name->text);
      return nullptr;
    }
  Context inner = *context;
  inner.scope = parts_declare(context->arena, context->scope, earlier);
  return parts_lower_value(&inner, setting->values.items[0]);
}

Parts parts_of_declaration(const Context *context, const Statement *statement) {
  Statements block = statement->block;
  if (statement->values.count == 1 && !statement->has_block)
    return parts_lower(context, statement->values.items[0]);
  if (statement->values.count || block.count == 0 || block.count > PART_LIMIT) {
    diagnose_error(context->diagnostics, statement->targets.items[0]->span,
                   "an input is either '= SEQUENCE' or a block of 1 to %d named parts", PART_LIMIT);
    return (Parts){};
  }
  Parts parts = {};
  bool sound = true;
  for (size_t k = 0; k < block.count; k++) {
    const Expr *value = lower_part(context, block.items[k], parts);
    *ARENA_PUSH(context->arena, parts.items, parts.count) =
        (InputPart){block.items[k]->head->text, value};
    sound = sound && value;
  }
  return sound ? parts : (Parts){};
}

Parts parts_lower(const Context *context, const Node *node) {
  const Declaration *named = context_find(context, node, DECLARED_INPUT);
  Context inner;
  if (named)
    return context_enter(&inner, context, named, node)
               ? parts_of_declaration(&inner, named->statement)
               : (Parts){};
  InputPart *keys = ARENA_NEW(context->arena, InputPart);
  *keys = (InputPart){"keys", context_lower(context, node, KIND_SEQUENCE)};
  return (Parts){keys, keys->value != nullptr};
}
