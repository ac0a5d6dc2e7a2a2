#include "spec/shape.h"

bool statement_is(const Statement *statement, const char *head) {
  return g_str_equal(statement->head->text, head);
}

const StatementShape *shape_find(const Context *context, const Statement *statement,
                                 const StatementShape *shapes, const char *noun) {
  if (statement->alternatives.count) {
    diagnose_error(context->diagnostics, statement->head->span,
                   "a rule stands inside an encoding, as in: encoding NAME { RULES }");
    return nullptr;
  }
  Spelling spelling = spelling_start(statement->head->text);
  g_autoptr(GString) heads = g_string_new(nullptr);
  for (const StatementShape *shape = shapes; shape->head; shape++) {
    if (statement_is(statement, shape->head))
      return shape;
    spelling_offer(&spelling, shape->head);
    g_string_append_printf(heads, "%s%s", shape == shapes ? "; there are " : ", ", shape->head);
  }
  diagnose_error(context->diagnostics, statement->head->span, "'%s' is no %s%s",
                 statement->head->text, noun, *spelling.hint ? spelling.hint : heads->str);
  return nullptr;
}

static bool count_fits(Multiplicity wanted, size_t count) {
  return wanted == COUNT_ANY || (wanted == COUNT_MANY ? count > 0 : count == (wanted == COUNT_ONE));
}

bool shape_check(const Context *context, const Statement *statement, const StatementShape *shape) {
  bool sound = count_fits(shape->targets, statement->targets.count) &&
               count_fits(shape->values, statement->values.count) &&
               (shape->has_block || !statement->has_block) &&
               (!statement->origin || statement_is(statement, "encoding"));
  if (!sound && !statement->broken)
    diagnose_error(context->diagnostics, statement->head->span, "'%s' is written as: %s %s",
                   shape->head, shape->head, shape->usage);
  return sound && !statement->broken;
}

const Statement *settings_find(Statements settings, const char *head) {
  for (size_t k = 0; k < settings.count; k++)
    if (statement_is(settings.items[k], head))
      return settings.items[k];
  return nullptr;
}

Statements settings_check(const Context *context, Statements block, const StatementShape *shapes,
                          const char *noun) {
  Statements sound = {};
  for (size_t k = 0; k < block.count; k++) {
    const Statement *setting = block.items[k];
    const StatementShape *shape = shape_find(context, setting, shapes, noun);
    if (!shape || !shape_check(context, setting, shape))
      continue;
    const Statement *first = setting->targets.count ? nullptr : settings_find(sound, shape->head);
    if (first) {
      diagnose_error(context->diagnostics, setting->head->span, "'%s' is set twice", shape->head);
      diagnose_note(context->diagnostics, first->head->span, "it was first set here");
    } else {
      *ARENA_PUSH(context->arena, sound.items, sound.count) = setting;
    }
  }
  return sound;
}

bool shape_check_declared(const Context *context, const Node *target, bool may_have_parameters) {
  if (target->kind != NODE_NAME && (target->kind != NODE_CALL || !may_have_parameters)) {
    diagnose_error(context->diagnostics, target->span, "expected a name");
    return false;
  }
  if (g_str_equal(target->text, "n")) {
    diagnose_error(context->diagnostics, target->span,
                   "'n' is the size of an input and cannot be declared");
    return false;
  }
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  for (size_t k = 0; k < target->children.count; k++) {
    const Node *parameter = target->children.items[k];
    if (!shape_check_declared(context, parameter, false))
      return false;
    if (!g_hash_table_add(names, (gpointer)parameter->text)) {
      diagnose_error(context->diagnostics, parameter->span, "there are two parameters named '%s'",
                     parameter->text);
      return false;
    }
  }
  return true;
}
