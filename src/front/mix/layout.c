/* The program is assembled twice. A trial shows which addresses it chooses by itself; what it
 * leaves open is placed clear of those; and the second assembly is the real one. */
#include "front/mix/layout.h"

#include "expr/print.h"
#include "front/mix/placement.h"

#include <stdlib.h>

typedef struct {
  MixWord word;
  bool floating; /* it depends on where the assembler puts the code or an array */
  bool known;
} AssembledValue;

typedef struct {
  Arena *arena;
  const MixProgram *program;
  MixLayout *layout;
  int64_t byte;
  AssembledValue *symbols;
  AssembledValue here;
  int64_t origin, first_room, room_spacing;
  MixPlacement *trial; /* collects the claims; null in the real assembly */
} Assembler;

const char *mix_byte_advice(int64_t byte) {
  return byte < MIX_LARGEST_BYTE ? "; a larger 'byte', up to byte = 4096, gives more room" : "";
}

static Fault *new_fault(Assembler *assembler) {
  return ARENA_PUSH(assembler->arena, assembler->layout->faults, assembler->layout->fault_count);
}

#define MISTAKE(assembler, span, ...)                                                              \
  fault_set(new_fault(assembler), STATUS_MISTAKE, span, __VA_ARGS__)

static void does_not_fit(Assembler *assembler, Span span, const char *what, int64_t value,
                         const char *where, int64_t largest) {
  Fault *fault = new_fault(assembler);
  fault_set(fault, STATUS_MISTAKE, span,
            "%s %" G_GINT64_FORMAT " does not fit %s, which ends at %" G_GINT64_FORMAT "%s", what,
            value, where, largest, mix_byte_advice(assembler->byte));
  fault->too_large = true;
}

static AssembledValue evaluate_term(Assembler *assembler, const MixTerm *term) {
  switch (term->atom) {
  case MIX_ATOM_NUMBER:
    break;
  case MIX_ATOM_HERE:
    return assembler->here;
  case MIX_ATOM_SYMBOL:
    if (!assembler->symbols[term->symbol].known)
      MISTAKE(assembler, term->span,
              "EQU and ORIG can only use symbols that are defined above them");
    return assembler->symbols[term->symbol];
  }
  return (AssembledValue){.word = mix_word(term->number, false)};
}

/* Knuth defines each operator by the instructions that compute it. */
static MixWord apply(Assembler *assembler, const MixTerm *term, MixWord left, MixWord right) {
  int64_t byte = assembler->byte;
  MixRegisters registers = {.a = left};
  if (term->joint == '*' || term->joint == ':') {
    mix_multiply(&registers, byte, term->joint == '*' ? right : mix_word(8, false));
    if (term->joint == '*')
      return registers.x;
    left = registers.x;
  }
  if (term->joint != '/' && term->joint != '\\')
    return mix_add(byte, left, term->joint == '-' ? -mix_value(right) : mix_value(right),
                   &registers.overflow);
  if (term->joint == '/')
    registers = (MixRegisters){.a = mix_signed(mix_is_minus(left), 0), .x = left};
  if (mix_divide(&registers, byte, right) != MIX_DEFINED)
    MISTAKE(assembler, term->span, "%s",
            mix_value(right) ? "the quotient does not fit a word" : "division by zero");
  return registers.a;
}

static AssembledValue evaluate(Assembler *assembler, const MixExpression *expression,
                               int64_t if_absent) {
  AssembledValue result = {.word = mix_word(if_absent, false), .known = true};
  for (size_t k = 0; k < expression->count; k++) {
    const MixTerm *term = &expression->terms[k];
    AssembledValue value = evaluate_term(assembler, term);
    result.floating |= value.floating;
    if (k > 0)
      result.word = apply(assembler, term, result.word, value.word);
    else
      result.word = term->joint == '-' ? mix_negate(value.word) : value.word;
  }
  return result;
}

static AssembledValue evaluate_word(Assembler *assembler, const MixStatement *statement) {
  AssembledValue result = {.known = true};
  for (size_t k = 0; k < statement->part_count; k++) {
    const MixPart *part = &statement->parts[k];
    AssembledValue value = evaluate(assembler, &part->value, 0);
    int64_t field = mix_value(evaluate(assembler, &part->field, MIX_WHOLE_WORD).word);
    result.floating |= value.floating;
    if (mix_is_field(field))
      result.word = mix_with_field(assembler->byte, result.word, field, value.word);
    else
      MISTAKE(assembler, part->field.span, "a field (L:R) needs 0 <= L <= R <= 5");
  }
  return result;
}

static AssembledValue evaluate_definition(Assembler *assembler, const MixSymbol *symbol) {
  const MixDefinition *definition = symbol->definition;
  Span span = definition->span.source ? definition->span : symbol->first_use;
  int64_t value = 0;
  mpq_t exact;
  mpq_init(exact);
  if (!expr_rational(exact, definition->value, assembler->layout->n) ||
      mpz_cmp_ui(mpq_denref(exact), 1) != 0)
    MISTAKE(assembler, span, "%s = %s is not a whole number; floor(...) makes one", symbol->name,
            expr_text(assembler->arena, definition->value));
  else if (mpz_cmpabs_ui(mpq_numref(exact), (unsigned long)mix_power(assembler->byte, 5)) >= 0) {
    Fault *fault = new_fault(assembler);
    fault_set(fault, STATUS_MISTAKE, span, "the value of %s does not fit a word%s", symbol->name,
              mix_byte_advice(assembler->byte));
    fault->too_large = true;
  } else
    value = mpz_get_si(mpq_numref(exact));
  mpq_clear(exact);
  return (AssembledValue){.word = mix_word(value, false), .known = true};
}

/* Sets the symbols that no statement defines, and returns the number of rooms. */
static size_t preset_symbols(Assembler *assembler) {
  int64_t rooms = 0;
  for (size_t k = 0; k < assembler->program->symbol_count; k++) {
    const MixSymbol *symbol = &assembler->program->symbols[k];
    assembler->symbols[k] = (AssembledValue){};
    if (symbol->kind == MIX_SYMBOL_DEFINED && symbol->used)
      assembler->symbols[k] = evaluate_definition(assembler, symbol);
    else if (symbol->kind == MIX_SYMBOL_ROOM)
      assembler->symbols[k] = (AssembledValue){
          mix_word(assembler->first_room + rooms++ * assembler->room_spacing, false), true, true};
  }
  return (size_t)rooms;
}

static void claim(Assembler *assembler, AssembledValue start, int64_t length, bool open) {
  int64_t address = mix_value(start.word);
  if (assembler->trial && !start.floating && length > 0)
    mix_claim(assembler->trial, (MixClaim){address, address + length, open});
}

static void set_origin(Assembler *assembler, const MixStatement *statement) {
  AssembledValue origin = evaluate_word(assembler, statement);
  bool reserves = statement->label != MIX_NONE;
  for (size_t k = 0; k < statement->parts->value.count; k++)
    reserves |= statement->parts->value.terms[k].atom == MIX_ATOM_HERE;
  if (reserves)
    claim(assembler, assembler->here, mix_value(origin.word) - mix_value(assembler->here.word),
          false);
  assembler->here = origin;
}

static void locate_statements(Assembler *assembler) {
  const MixProgram *program = assembler->program;
  assembler->here =
      (AssembledValue){mix_word(assembler->origin, false), !program->has_origin, true};
  for (size_t s = 0; s < program->statement_count; s++) {
    const MixStatement *statement = &program->statements[s];
    assembler->layout->locations[s] = mix_value(assembler->here.word);
    if (statement->label != MIX_NONE &&
        program->symbols[statement->label].kind != MIX_SYMBOL_DEFINED)
      assembler->symbols[statement->label] =
          statement->directive == MIX_EQU ? evaluate_word(assembler, statement) : assembler->here;
    if (statement->directive == MIX_ORIG && statement->parts)
      set_origin(assembler, statement);
    if (mix_has_word(statement)) {
      claim(assembler, assembler->here, 1, false);
      assembler->here.word = mix_word(assembler->layout->locations[s] + 1, false);
    }
  }
}

static int64_t evaluate_byte(Assembler *assembler, const MixExpression *expression,
                             int64_t if_absent, const char *what) {
  int64_t value = mix_value(evaluate(assembler, expression, if_absent).word);
  if (value >= 0 && value < assembler->byte)
    return value;
  if (value < 0)
    MISTAKE(assembler, expression->span, "%s cannot be negative", what);
  else
    does_not_fit(assembler, expression->span, what, value, "a byte", assembler->byte - 1);
  return 0;
}

static MixWord encode(Assembler *assembler, const MixStatement *statement) {
  int64_t byte = assembler->byte;
  const MixExpression *operand = &statement->parts->value;
  AssembledValue address = evaluate(assembler, operand, 0);
  if (!mix_fits(byte, mix_value(address.word), 2)) {
    does_not_fit(assembler, operand->span, "the address", mix_value(address.word),
                 "an address field", byte * byte - 1);
    return 0;
  }
  /* A small number before an index register is a place within a record, and not in memory. */
  bool is_offset = statement->index.count > 0 && mix_leading_symbol(operand) == MIX_NONE &&
                   mix_value(address.word) < 16;
  if (mix_names_cell(statement->operation.effect) && !is_offset)
    claim(assembler, address, 1, true);
  int64_t index = evaluate_byte(assembler, &statement->index, 0, "the index");
  int64_t field =
      evaluate_byte(assembler, &statement->parts->field, statement->operation.field, "the field");
  return mix_signed(mix_is_minus(address.word),
                    ((mix_magnitude(address.word) * byte + index) * byte + field) * byte +
                        statement->operation.code);
}

static void make_words(Assembler *assembler) {
  const MixProgram *program = assembler->program;
  MixLayout *layout = assembler->layout;
  for (size_t s = 0; s < program->statement_count; s++) {
    const MixStatement *statement = &program->statements[s];
    assembler->here =
        (AssembledValue){mix_word(layout->locations[s], false), !program->has_origin, true};
    if (statement->directive == MIX_INSTRUCTION)
      layout->words[s] = encode(assembler, statement);
    else if (statement->directive == MIX_CON || statement->directive == MIX_END)
      layout->words[s] = evaluate_word(assembler, statement).word;
  }
  for (size_t k = 0; k < program->options->store_count; k++) {
    AssembledValue address = evaluate(assembler, &program->stores[k], 0);
    claim(assembler, address, 1, true);
    layout->stores[k] = mix_value(address.word);
  }
  for (size_t k = 0; k < program->symbol_count; k++)
    layout->values[k] = mix_value(assembler->symbols[k].word);
}

static void place_by_trial(Assembler *assembler) {
  const MixProgram *program = assembler->program;
  MixPlacement placement = {assembler->arena, mix_memory_size(assembler->byte), nullptr, 0};
  assembler->trial = &placement;
  size_t rooms = preset_symbols(assembler);
  locate_statements(assembler);
  make_words(assembler);
  assembler->trial = nullptr;
  assembler->layout->faults = nullptr;
  assembler->layout->fault_count = 0;
  if (!program->has_origin)
    assembler->origin = mix_place_code(&placement, assembler->layout->locations[mix_exit(program)]);
  if (rooms &&
      !mix_place_rooms(&placement, rooms, &assembler->first_room, &assembler->room_spacing)) {
    Fault *fault = new_fault(assembler);
    fault_set(fault, STATUS_MISTAKE, program->options->declaration,
              "no memory is left for the arrays that the program does not place%s",
              mix_byte_advice(assembler->byte));
    fault->too_large = true;
  }
}

static int compare_cells(const void *a, const void *b) {
  const MixCell *first = a, *second = b;
  if (first->address != second->address)
    return first->address < second->address ? -1 : 1;
  return first->statement < second->statement ? -1 : first->statement > second->statement;
}

/* Reports the first misplaced word only, since those after it follow from it. */
static void list_cells(Assembler *assembler) {
  const MixProgram *program = assembler->program;
  MixLayout *layout = assembler->layout;
  int64_t size = mix_memory_size(assembler->byte);
  for (size_t s = 0; s < program->statement_count; s++)
    if (mix_has_word(&program->statements[s]))
      layout->cells[layout->cell_count++] = (MixCell){layout->locations[s], s};
  qsort(layout->cells, layout->cell_count, sizeof(MixCell), compare_cells);
  for (size_t k = 0; k < layout->cell_count && !layout->fault_count; k++) {
    MixCell cell = layout->cells[k];
    Span span = program->statements[cell.statement].span;
    if (cell.address < 0)
      MISTAKE(assembler, span, "this word would lie at the negative location %" G_GINT64_FORMAT,
              cell.address);
    else if (cell.address >= size)
      does_not_fit(assembler, span, "the location", cell.address, "the memory", size - 1);
    else if (k > 0 && layout->cells[k - 1].address == cell.address)
      MISTAKE(assembler, span, "location %" G_GINT64_FORMAT " already holds line %zu", cell.address,
              program->statements[layout->cells[k - 1].statement].line);
  }
}

static void find_start(Assembler *assembler) {
  const MixProgram *program = assembler->program;
  MixLayout *layout = assembler->layout;
  const MixStatement *end = &program->statements[mix_exit(program)];
  int64_t address = layout->locations[program->first_instruction];
  Span span = end->span;
  if (end->parts)
    address = mix_value(layout->words[mix_exit(program)]);
  else if (program->start_symbol != MIX_NONE &&
           program->symbols[program->start_symbol].kind == MIX_SYMBOL_LABEL) {
    address = layout->values[program->start_symbol];
    span = program->statements[program->symbols[program->start_symbol].statement].span;
  }
  layout->start = mix_instruction_at(layout, address);
  if (layout->start == MIX_NONE && !layout->fault_count)
    MISTAKE(assembler, span,
            "the program starts at location %" G_GINT64_FORMAT ", which holds no instruction",
            address);
}

const MixLayout *mix_assemble(Arena *arena, const MixProgram *program, int64_t n) {
  MixLayout *layout = ARENA_NEW(arena, MixLayout);
  *layout = (MixLayout){.program = program,
                        .n = n,
                        .locations = ARENA_ARRAY(arena, int64_t, program->statement_count),
                        .words = ARENA_ARRAY(arena, MixWord, program->statement_count),
                        .values = ARENA_ARRAY(arena, int64_t, program->symbol_count + 1),
                        .stores = ARENA_ARRAY(arena, int64_t, program->options->store_count + 1),
                        .cells = ARENA_ARRAY(arena, MixCell, program->statement_count)};
  Assembler assembler = {.arena = arena,
                         .program = program,
                         .layout = layout,
                         .byte = program->byte,
                         .symbols = ARENA_ARRAY(arena, AssembledValue, program->symbol_count + 1)};
  place_by_trial(&assembler);
  preset_symbols(&assembler);
  locate_statements(&assembler);
  make_words(&assembler);
  list_cells(&assembler);
  find_start(&assembler);
  return layout;
}

size_t mix_first_cell(const MixLayout *layout, int64_t address) {
  size_t low = 0, high = layout->cell_count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (layout->cells[middle].address < address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

size_t mix_statement_at(const MixLayout *layout, int64_t address) {
  size_t k = mix_first_cell(layout, address);
  return k < layout->cell_count && layout->cells[k].address == address ? layout->cells[k].statement
                                                                       : MIX_NONE;
}

size_t mix_instruction_at(const MixLayout *layout, int64_t address) {
  size_t s = mix_statement_at(layout, address);
  return s != MIX_NONE && layout->program->statements[s].directive == MIX_INSTRUCTION ? s
                                                                                      : MIX_NONE;
}

size_t mix_first_instruction(const MixLayout *layout, int64_t start, int64_t end) {
  for (size_t c = mix_first_cell(layout, start);
       c < layout->cell_count && layout->cells[c].address < end; c++)
    if (layout->program->statements[layout->cells[c].statement].directive == MIX_INSTRUCTION)
      return layout->cells[c].statement;
  return MIX_NONE;
}

size_t mix_destination(const MixLayout *layout, int64_t address) {
  const MixProgram *program = layout->program;
  size_t s = mix_statement_at(layout, address);
  bool has_word = s != MIX_NONE;
  if (has_word && program->statements[s].directive == MIX_INSTRUCTION)
    return s;
  if (!program->must_halt && address == layout->locations[program->last_instruction] + 1)
    return mix_exit(program);
  if (has_word && program->statements[s].line > 0)
    return s;
  /* A label on END lies past the pool. */
  bool ends = (has_word && program->symbols[program->statements[s].label].ends_run) ||
              (address == layout->locations[mix_exit(program)] &&
               program->statements[mix_exit(program)].label != MIX_NONE);
  return ends ? mix_exit(program) : MIX_NONE;
}
