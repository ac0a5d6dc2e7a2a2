#include "front/mix/parser.h"

static MixStatement classify(MixParser *parser, const MixSourceLine *line) {
  const char *name = mix_capitals(parser->arena, line->operation);
  MixStatement statement = {.operation = mix_operation_named(name),
                            .line = line->number,
                            .span = *name ? line->operation : line->label,
                            .label = MIX_NONE};
  if (statement.operation.effect != MIX_INVALID)
    statement.directive = MIX_INSTRUCTION;
  else if (g_str_equal(name, "CON") || g_str_equal(name, "ALF"))
    statement.directive = MIX_CON;
  else if (g_str_equal(name, "EQU"))
    statement.directive = MIX_EQU;
  else
    statement.directive = g_str_equal(name, "END") ? MIX_END : MIX_ORIG;
  return statement;
}

/* Labels come first, since an operand may refer to any of them. */
static void read_labels(MixParser *parser, const MixSourceLine *lines, size_t count) {
  MixProgram *program = parser->program;
  for (size_t s = 0; s < count; s++) {
    MixStatement statement = classify(parser, &lines[s]);
    *ARENA_PUSH(parser->arena, program->statements, program->statement_count) = statement;
    parser->statement = s;
    if (!span_is_empty(lines[s].label))
      mix_define_label(parser, lines[s].label);
    else if (statement.directive == MIX_EQU)
      diagnose_error(parser->diagnostics, statement.span, "EQU needs a symbol before it");
    if (statement.directive == MIX_INSTRUCTION) {
      program->first_instruction = MIN(program->first_instruction, s);
      program->last_instruction = s;
      program->must_halt |= program->options->alone && statement.operation.effect == MIX_HALTS;
    }
  }
}

static size_t usual_operand_column(const MixProgram *program, const MixSourceLine *lines,
                                   size_t count) {
  size_t votes[32] = {}, usual = 0;
  for (size_t s = 0; s < count; s++) {
    Span rest = lines[s].rest, operand = mix_take_token(&rest);
    size_t column = operand.start - lines[s].operation.start;
    if (program->statements[s].operation.needs_operand && !span_is_empty(operand) &&
        column < G_N_ELEMENTS(votes) && ++votes[column] > votes[usual])
      usual = column;
  }
  return usual;
}

static void read_operands(MixParser *parser, const MixSourceLine *lines, size_t count) {
  MixProgram *program = parser->program;
  parser->operand_column = usual_operand_column(program, lines, count);
  for (size_t s = 0; s < count; s++) {
    parser->statement = s;
    if (span_is_empty(lines[s].operation))
      continue;
    program->has_origin |= program->statements[s].directive == MIX_ORIG;
    if (g_str_equal(mix_capitals(parser->arena, lines[s].operation), "ALF"))
      mix_read_characters(parser, lines[s].rest);
    else
      mix_read_operand(parser, lines[s].rest);
  }
  const MixOptions *options = program->options;
  parser->statement = count;
  program->stores = ARENA_ARRAY(parser->arena, MixExpression, options->store_count + 1);
  for (size_t k = 0; k < options->store_count; k++)
    program->stores[k] = mix_read_store(parser, &options->stores[k]);
}

static void append_statement(MixParser *parser, MixStatement statement) {
  MixProgram *program = parser->program;
  if (statement.label != MIX_NONE)
    program->symbols[statement.label].statement = program->statement_count;
  *ARENA_PUSH(parser->arena, program->statements, program->statement_count) = statement;
}

static void append_pool(MixParser *parser) {
  MixProgram *program = parser->program;
  MixStatement *last = &program->statements[program->statement_count - 1];
  MixStatement end = {.directive = MIX_END, .span = last->span, .label = MIX_NONE};
  if (last->directive == MIX_END) {
    end = *last;
    *last = (MixStatement){.directive = MIX_ORIG, .span = end.span, .label = MIX_NONE};
  }
  for (size_t k = 0; k < parser->pool_count; k++)
    append_statement(parser, parser->pool[k]);
  append_statement(parser, end);
}

const MixProgram *mix_parse(Arena *arena, const MixOptions *options, Diagnostics *diagnostics) {
  size_t earlier_errors = diagnostics->error_count, count = 0;
  MixProgram *program = ARENA_NEW(arena, MixProgram);
  *program = (MixProgram){.options = options,
                          .byte = options->byte,
                          .first_instruction = MIX_NONE,
                          .has_origin = options->alone};
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  MixParser parser = {
      .arena = arena, .diagnostics = diagnostics, .program = program, .names = names};
  const MixSourceLine *lines = mix_split_lines(arena, options->code, &count, diagnostics);
  read_labels(&parser, lines, count);
  if (program->first_instruction == MIX_NONE && diagnostics->error_count == earlier_errors)
    diagnose_error(diagnostics, options->declaration, "'%s' has no MIX instructions",
                   options->name);
  if (program->first_instruction == MIX_NONE)
    return nullptr;
  program->start_symbol = mix_find_symbol(&parser, "START");
  mix_apply_definitions(&parser);
  read_operands(&parser, lines, count);
  mix_settle_symbols(&parser);
  append_pool(&parser);
  return diagnostics->error_count == earlier_errors ? program : nullptr;
}
