/* What each name means: a label, a local label, a definition from the spec, or something that the
 * program uses without defining it. */
#include "front/mix/parser.h"

#include <string.h>

static bool is_local(const char *name, const char *kinds) {
  return g_ascii_isdigit(name[0]) && name[1] && strchr(kinds, name[1]) && !name[2];
}

static size_t add_symbol(MixParser *parser, const char *name) {
  MixProgram *program = parser->program;
  *ARENA_PUSH(parser->arena, program->symbols, program->symbol_count) =
      (MixSymbol){.name = name, .statement = MIX_NONE};
  if (name && !is_local(name, "H"))
    g_hash_table_insert(parser->names, arena_text(parser->arena, name),
                        GSIZE_TO_POINTER(program->symbol_count));
  return program->symbol_count - 1;
}

size_t mix_find_symbol(const MixParser *parser, const char *name) {
  return GPOINTER_TO_SIZE(g_hash_table_lookup(parser->names, name)) - 1;
}

size_t mix_refer_to(MixParser *parser, const char *name) {
  const MixProgram *program = parser->program;
  if (!is_local(name, "BFH")) {
    size_t symbol = mix_find_symbol(parser, name);
    return symbol == MIX_NONE ? add_symbol(parser, name) : symbol;
  }
  size_t step = name[1] == 'F' ? 1 : SIZE_MAX;
  for (size_t s = parser->statement + step; name[1] != 'H' && s < program->statement_count;
       s += step) {
    size_t label = program->statements[s].label;
    if (label != MIX_NONE && program->symbols[label].name[0] == name[0] &&
        is_local(program->symbols[label].name, "H"))
      return label;
  }
  return MIX_NONE;
}

static bool is_symbol_name(const char *name) {
  return name[strspn(name, "0123456789")] && !is_local(name, "BF") &&
         !name[strspn(name, G_CSET_A_2_Z G_CSET_DIGITS "_")];
}

void mix_define_label(MixParser *parser, Span label) {
  MixProgram *program = parser->program;
  label.end -= label.source->text[label.end - 1] == ':';
  const char *name = mix_capitals(parser->arena, label);
  size_t earlier = mix_find_symbol(parser, name);
  if (!is_symbol_name(name))
    diagnose_error(parser->diagnostics, label,
                   "'%.40s' cannot be a label, which has letters, digits and '_', or is one of 0H "
                   "to 9H",
                   name);
  else if (earlier != MIX_NONE)
    diagnose_error(parser->diagnostics, label, "%s is already defined on line %zu", name,
                   program->statements[program->symbols[earlier].statement].line);
  else {
    MixStatement *statement = &program->statements[parser->statement];
    statement->label = add_symbol(parser, name);
    MixSymbol *symbol = &program->symbols[statement->label];
    symbol->kind = statement->directive == MIX_EQU ? MIX_SYMBOL_EQU : MIX_SYMBOL_LABEL;
    symbol->statement = parser->statement;
  }
}

static bool is_store_address(const MixOptions *options, const char *name) {
  for (size_t k = 0; k < options->store_count; k++)
    if (g_ascii_strcasecmp(options->stores[k].address, name) == 0)
      return true;
  return false;
}

static void apply_definition(MixParser *parser, const MixDefinition *definition) {
  MixProgram *program = parser->program;
  const char *name = arena_own(parser->arena, g_ascii_strup(definition->symbol, -1), g_free);
  bool by_default = !definition->span.source;
  if (by_default && is_store_address(program->options, name))
    return;
  if (!is_symbol_name(name) || is_local(name, "H")) {
    diagnose_error(parser->diagnostics, definition->span, "'%s' is no MIXAL symbol", name);
    return;
  }
  size_t index = mix_refer_to(parser, name);
  MixSymbol *symbol = &program->symbols[index];
  if (symbol->kind == MIX_SYMBOL_LABEL && by_default)
    diagnose_warning(parser->diagnostics, program->statements[symbol->statement].span,
                     "%s is a label, so it is not set to the size; store \"%s\" = n would put the "
                     "size in this cell",
                     name, name);
  else if (symbol->kind == MIX_SYMBOL_LABEL)
    diagnose_error(parser->diagnostics, definition->span,
                   "%s labels line %zu, and 'define' only overrides EQU; store \"%s\" = ... sets "
                   "that cell",
                   name, program->statements[symbol->statement].line, name);
  else if (symbol->kind == MIX_SYMBOL_DEFINED && symbol->definition->span.source && !by_default)
    diagnose_error(parser->diagnostics, definition->span, "%s is defined twice", name);
  else if (symbol->kind != MIX_SYMBOL_DEFINED || !by_default) {
    symbol->kind = MIX_SYMBOL_DEFINED;
    symbol->definition = definition;
  }
}

void mix_apply_definitions(MixParser *parser) {
  const MixOptions *options = parser->program->options;
  for (size_t k = 0; k < options->definition_count; k++)
    apply_definition(parser, &options->definitions[k]);
}

size_t mix_add_to_pool(MixParser *parser, MixStatement constant, size_t symbol) {
  constant.directive = MIX_CON;
  constant.label = symbol == MIX_NONE ? add_symbol(parser, nullptr) : symbol;
  parser->program->symbols[constant.label].kind = MIX_SYMBOL_LABEL;
  *ARENA_PUSH(parser->arena, parser->pool, parser->pool_count) = constant;
  return constant.label;
}

/* How a symbol is used, which tells what an undefined one stands for. */
typedef struct {
  bool in_program, written, jumped_to;
  bool indexed; /* or in a longer expression */
  bool as_number;
  size_t unwriting_uses; /* those that are not the target of a store instruction */
} Usage;

static void note_uses(MixProgram *program, Usage *usage, const MixExpression *expression,
                      bool in_program) {
  for (size_t k = 0; k < expression->count; k++) {
    const MixTerm *term = &expression->terms[k];
    if (term->atom != MIX_ATOM_SYMBOL)
      continue;
    MixSymbol *symbol = &program->symbols[term->symbol];
    symbol->first_use = symbol->used ? symbol->first_use : term->span;
    symbol->used = true;
    usage[term->symbol].in_program |= in_program;
    usage[term->symbol].unwriting_uses++;
    usage[term->symbol].indexed |= expression->count > 1;
  }
}

static void note_statement(MixProgram *program, Usage *usage, const MixStatement *statement) {
  for (size_t k = 0; k < statement->part_count; k++) {
    note_uses(program, usage, &statement->parts[k].value, true);
    note_uses(program, usage, &statement->parts[k].field, true);
  }
  note_uses(program, usage, &statement->index, true);
  size_t symbol = statement->parts ? mix_leading_symbol(&statement->parts->value) : MIX_NONE;
  if (symbol == MIX_NONE)
    return;
  MixEffect effect = statement->operation.effect;
  program->symbols[symbol].addressed |= mix_names_cell(effect);
  usage[symbol].written |= effect == MIX_WRITES || effect == MIX_INPUTS;
  usage[symbol].unwriting_uses -= effect == MIX_WRITES;
  usage[symbol].jumped_to |= mix_is_jump(effect);
  usage[symbol].indexed |=
      statement->index.count > 0 || effect == MIX_MOVES || mix_names_block(effect);
  usage[symbol].as_number |= !mix_names_cell(effect) && !mix_is_jump(effect);
}

/* Offers the program's own symbols: those that it defines or, failing `defined`, those it uses. */
static Spelling spell(const MixProgram *program, const Usage *usage, const char *name,
                      bool defined) {
  Spelling spelling = spelling_start(name);
  for (size_t k = 0; k < program->symbol_count; k++) {
    const MixSymbol *symbol = &program->symbols[k];
    bool has_meaning = symbol->kind != MIX_SYMBOL_UNDEFINED || usage[k].written;
    if (symbol->name && (defined ? has_meaning : usage[k].in_program))
      spelling_offer(&spelling, symbol->name);
  }
  return spelling;
}

static void check_store(MixParser *parser, Usage *usage, size_t k) {
  MixProgram *program = parser->program;
  size_t base = mix_leading_symbol(&program->stores[k]);
  if (base == MIX_NONE)
    return;
  const MixSymbol *symbol = &program->symbols[base];
  usage[base].written = true;
  /* A program may reach the keys through a pointer alone. */
  usage[base].indexed |= usage[base].as_number;
  if (usage[base].in_program || symbol->kind != MIX_SYMBOL_UNDEFINED)
    return;
  Spelling spelling = spell(program, usage, symbol->name, false);
  diagnose_error(parser->diagnostics, program->stores[k].span, "'%s' never uses %s%s",
                 program->options->name, symbol->name,
                 program->options->default_store
                     ? ", where the keys go by default; say where it expects them, as in store "
                       "\"KEY+1\" = keys"
                     : spelling.hint);
}

static bool has_ending(const MixProgram *program) {
  for (size_t s = 0; s < program->statement_count; s++)
    if (program->statements[s].directive == MIX_END ||
        program->statements[s].operation.effect == MIX_HALTS)
      return true;
  return false;
}

/* What is stored under a misspelt name would quietly be lost. */
static void check_unread(const MixParser *parser, const Usage *usage, const MixSymbol *symbol) {
  Spelling spelling = spelling_start(symbol->name);
  for (size_t k = 0; k < parser->program->symbol_count; k++)
    if (parser->program->symbols[k].name && usage[k].unwriting_uses &&
        parser->program->symbols[k].addressed)
      spelling_offer(&spelling, parser->program->symbols[k].name);
  if (*spelling.hint)
    diagnose_error(
        parser->diagnostics, symbol->first_use,
        "%s is stored into, but never read or defined%s If not, give it room with CON or EQU",
        symbol->name, spelling.hint);
}

static void settle_undefined(MixParser *parser, const Usage *usage, size_t k) {
  MixProgram *program = parser->program;
  MixSymbol *symbol = &program->symbols[k];
  bool is_exit = usage[k].jumped_to && !usage[k].indexed && !usage[k].written && !symbol->addressed;
  bool is_zero = program->options->alone && symbol->addressed && !usage[k].written &&
                 !usage[k].indexed && !usage[k].jumped_to;
  if (is_zero)
    diagnose_warning(parser->diagnostics, symbol->first_use,
                     "%s is never defined, so it names a cell that holds 0%s", symbol->name,
                     spell(program, usage, symbol->name, true).hint);
  else if (!usage[k].written) {
    Spelling spelling = spell(program, usage, symbol->name, true);
    /* A misspelt label would quietly end the run. A whole program has no need to end that way. */
    if (!is_exit || (*spelling.hint && has_ending(program))) {
      diagnose_error(parser->diagnostics, symbol->first_use, "%s is never defined%s", symbol->name,
                     *spelling.hint ? spelling.hint
                     : program->options->alone
                         ? "; give it a value with EQU"
                         : "; give it a value with EQU, or with 'define' or 'store' in "
                           "the spec");
      return;
    }
    if (*spelling.hint || (program->options->alone && has_ending(program)))
      diagnose_warning(parser->diagnostics, symbol->first_use,
                       "%s is never defined, so this jump ends the run%s", symbol->name,
                       spelling.hint);
  }
  if (usage[k].unwriting_uses == 0)
    check_unread(parser, usage, symbol);
  symbol->ends_run = is_exit;
  if (usage[k].indexed)
    symbol->kind = MIX_SYMBOL_ROOM;
  else
    mix_add_to_pool(parser, (MixStatement){.span = symbol->first_use}, k);
}

void mix_settle_symbols(MixParser *parser) {
  constexpr int UNDEFINED_LIMIT = 1000; /* each is compared with all the others */
  MixProgram *program = parser->program;
  g_autofree Usage *usage = g_new0(Usage, program->symbol_count + 1);
  for (size_t s = 0; s < program->statement_count; s++)
    note_statement(program, usage, &program->statements[s]);
  for (size_t s = 0; s < parser->pool_count; s++)
    note_statement(program, usage, &parser->pool[s]);
  for (size_t k = 0; k < program->options->store_count; k++) {
    note_uses(program, usage, &program->stores[k], false);
    check_store(parser, usage, k);
  }
  for (size_t k = 0, undefined = 0; k < program->symbol_count; k++) {
    const MixSymbol *symbol = &program->symbols[k];
    if (symbol->kind == MIX_SYMBOL_UNDEFINED && symbol->used && ++undefined > UNDEFINED_LIMIT) {
      diagnose_error(parser->diagnostics, symbol->first_use,
                     "more than %d symbols are never defined", UNDEFINED_LIMIT);
      return;
    }
    if (symbol->kind == MIX_SYMBOL_UNDEFINED && symbol->used)
      settle_undefined(parser, usage, k);
    else if (symbol->kind == MIX_SYMBOL_DEFINED && symbol->definition->span.source &&
             !symbol->used && symbol->statement == MIX_NONE) {
      Spelling spelling = spell(program, usage, symbol->name, false);
      diagnose_error(parser->diagnostics, symbol->definition->span, "'%s' never uses %s%s",
                     program->options->name, symbol->name, spelling.hint);
    }
  }
}
