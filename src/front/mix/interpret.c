#include "front/mix/interpret.h"

/* A line as it last ran, in any run of this layout. It is decoded anew when its word has changed.
 */
typedef struct MixDecoded {
  bool ready;
  MixWord word;
  MixInstruction instruction;
  MixEffect effect;
  MixAction action;
  int64_t location;
  size_t next;
  int64_t jump_address;
  size_t jump_target;
} Decoded;

typedef struct {
  MixMachine *machine;
  MixFlow *flow;
  Fault *fault;
  size_t at; /* the statement being run */
} Interpreter;

#define FAULT(interpreter, ...)                                                                    \
  fault_set((interpreter)->fault, STATUS_FAULT,                                                    \
            (interpreter)->flow->program->statements[(interpreter)->at].span, __VA_ARGS__)

bool mix_fault_endless(Fault *fault, const MixStatement *statement, uint64_t step_limit) {
  fault_set(fault, STATUS_FAULT, statement->span,
            "the run had not ended after %" G_GUINT64_FORMAT " instructions", step_limit);
  fault->overran = true;
  return false;
}

static void decode(const Interpreter *interpreter, Decoded *line, int64_t location, MixWord word) {
  const MixLayout *layout = interpreter->machine->layout;
  MixInstruction instruction = mix_decode(interpreter->machine->byte, word);
  int64_t byte = interpreter->machine->byte;
  if (!line->ready || mix_shape(byte, word) != mix_shape(byte, line->word)) {
    line->effect = mix_operation_of(instruction).effect;
    line->action = mix_action(&interpreter->flow->lines[interpreter->at], instruction);
  }
  if (!line->ready) {
    line->location = location;
    line->jump_address = location + 1;
    line->next = line->jump_target = mix_destination(layout, location + 1);
  }
  line->ready = true;
  line->word = word;
  line->instruction = instruction;
}

static bool refuse_instruction(Interpreter *interpreter, MixInstruction instruction) {
  if (instruction.index > 6)
    return FAULT(interpreter, "there is no index register %" G_GINT64_FORMAT, instruction.index);
  if (instruction.code >= MIX_JBUS && instruction.code <= MIX_JRED)
    return FAULT(interpreter, "there is no unit %" G_GINT64_FORMAT "; the devices are 0 to %d",
                 instruction.field, MIX_UNIT_COUNT - 1);
  return FAULT(interpreter,
               "MIX has no instruction with the code %" G_GINT64_FORMAT
               " and the field (%" G_GINT64_FORMAT ":%" G_GINT64_FORMAT ")",
               instruction.code, instruction.field / 8, instruction.field % 8);
}

static bool refuse_result(Interpreter *interpreter, MixInstruction instruction, MixResult result) {
  const MixMachine *machine = interpreter->machine;
  const char *advice = mix_byte_advice(machine->byte);
  int64_t largest = machine->byte * machine->byte - 1, r = instruction.code % 8;
  switch (result) {
  case MIX_DEFINED:
    break;
  case MIX_INDEX_OVERFLOW:
    FAULT(interpreter,
          "rI%" G_GINT64_FORMAT " overflows: it cannot hold %" G_GINT64_FORMAT
          ", as it ends at %" G_GINT64_FORMAT "%s",
          r, machine->registers.index[r], largest, advice);
    /* A few times n is an index that has outgrown the machine; far more is a mistake. */
    interpreter->fault->too_large = machine->layout->n >= largest / 4;
    return false;
  case MIX_ADDRESS_OVERFLOW:
    return FAULT(interpreter,
                 "the indexed address %" G_GINT64_FORMAT
                 " overflows two bytes, which end at %" G_GINT64_FORMAT "%s",
                 mix_address(&machine->registers, instruction), largest, advice);
  case MIX_QUOTIENT_OVERFLOW:
    return FAULT(interpreter, "the divisor is zero or the quotient does not fit a word, which "
                              "leaves rA and rX undefined; DIV divides rA and rX together");
  case MIX_NEGATIVE_SHIFT:
    return FAULT(interpreter, "a shift by a negative amount is undefined");
  case MIX_NOT_BINARY:
    return FAULT(interpreter, "a shift by bits needs a 'byte' that is a power of two");
  case MIX_TOO_MANY_DIGITS:
    return FAULT(interpreter, "CHAR is undefined for a number of more than ten digits");
  case MIX_FLOAT_BY_ZERO:
    return FAULT(interpreter, "the divisor is zero, which leaves rA undefined");
  case MIX_FIX_OVERFLOW:
    return FAULT(interpreter, "the result of FIX does not fit a word, which leaves rA undefined");
  }
  return true;
}

static inline bool check_cells(Interpreter *interpreter, int64_t first, int64_t count,
                               const char *verb) {
  int64_t size = mix_memory_size(interpreter->machine->byte);
  if (G_LIKELY(first >= 0 && first + count <= size) || count == 0)
    return true;
  return FAULT(interpreter,
               "this %s location %" G_GINT64_FORMAT ", outside the memory (0 to %" G_GINT64_FORMAT
               ")",
               verb, first < 0 ? first : MAX(first, size), size - 1);
}

static inline bool prepare_write(Interpreter *interpreter, int64_t first, int64_t count) {
  if (!check_cells(interpreter, first, count, "writes"))
    return false;
  mix_machine_touch(interpreter->machine, first, count);
  return true;
}

static bool operate(Interpreter *interpreter, MixInstruction instruction) {
  MixMachine *machine = interpreter->machine;
  int64_t m = mix_address(&machine->registers, instruction),
          size = mix_block_size(instruction.field);
  if (!mix_fits(machine->byte, m, 2))
    return refuse_result(interpreter, instruction, MIX_ADDRESS_OVERFLOW);
  if ((instruction.code == MIX_IN && !prepare_write(interpreter, m, size)) ||
      (instruction.code == MIX_OUT && !check_cells(interpreter, m, size, "reads")))
    return false;
  if (mix_devices_operate(machine->devices, machine->cells, instruction.code, instruction.field, m,
                          machine->registers.x, interpreter->fault))
    return true;
  interpreter->fault->span = interpreter->flow->program->statements[interpreter->at].span;
  return false;
}

/* Runs one instruction, and says in `edge` where control went. */
MIX_INLINE bool step(Interpreter *interpreter, Decoded *line, MixEdge *edge) {
  MixMachine *machine = interpreter->machine;
  MixRegisters *registers = &machine->registers;
  MixInstruction instruction = line->instruction;
  bool sound = true;
  switch (line->effect) {
  case MIX_INVALID:
    return refuse_instruction(interpreter, instruction);
  case MIX_HALTS:
    edge->to = mix_exit(interpreter->flow->program);
    return true;
  case MIX_JUMPS:
  case MIX_BRANCHES:
    edge->taken = mix_jumps(registers, instruction.code, instruction.field, line->location);
    if (edge->taken && line->jump_address != mix_address(registers, instruction)) {
      line->jump_address = mix_address(registers, instruction);
      line->jump_target = mix_destination(machine->layout, line->jump_address);
    }
    edge->to = edge->taken ? line->jump_target : line->next;
    return true;
  case MIX_INPUTS:
  case MIX_OUTPUTS:
  case MIX_CONTROLS:
    return operate(interpreter, instruction);
  case MIX_COMPUTES:
    break;
  case MIX_READS:
    sound = check_cells(interpreter, mix_address(registers, instruction), 1, "reads");
    break;
  case MIX_WRITES:
    sound = prepare_write(interpreter, mix_address(registers, instruction), 1);
    break;
  case MIX_MOVES:
    sound =
        check_cells(interpreter, mix_address(registers, instruction), instruction.field, "reads") &&
        prepare_write(interpreter, registers->index[1], instruction.field);
    machine->moved_words[interpreter->at] += (uint64_t)instruction.field;
    break;
  }
  if (!sound)
    return false;
  MixResult result = mix_address_fits(registers, machine->byte, instruction)
                         ? mix_execute(registers, machine->cells, machine->byte, instruction)
                         : MIX_ADDRESS_OVERFLOW;
  return G_LIKELY(result == MIX_DEFINED) || refuse_result(interpreter, instruction, result);
}

static int64_t destination_of(const Decoded *line, bool taken) {
  return taken ? line->jump_address : line->location + 1;
}

static bool refuse_destination(Interpreter *interpreter, const Decoded *line, bool taken) {
  return FAULT(interpreter,
               "the run %s location %" G_GINT64_FORMAT ", which holds no line of the program",
               taken ? "jumps to" : "goes on to", destination_of(line, taken));
}

/* A program that runs alone may run words that it has put in free cells. This follows them until
 * control comes back to a line, where `edge` then leads. Faults are laid to the line that left. */
static bool stray(Interpreter *interpreter, Decoded line, MixEdge *edge, uint64_t *steps,
                  uint64_t step_limit) {
  MixMachine *machine = interpreter->machine;
  const MixProgram *program = interpreter->flow->program;
  uint64_t moved_words = machine->moved_words[interpreter->at];
  MixEdge last = *edge;
  for (bool first = true; last.to == MIX_NONE; first = false) {
    int64_t location = destination_of(&line, last.taken);
    bool is_free = program->options->alone && location >= 0 &&
                   location < mix_memory_size(machine->byte) &&
                   mix_statement_at(machine->layout, location) == MIX_NONE;
    MixWord word = is_free ? mix_load(machine->cells, machine->byte, location) : 0;
    if (!is_free || (first && word == 0))
      return refuse_destination(interpreter, &line, last.taken);
    if (++*steps == step_limit) {
      machine->stray_steps++; /* for the line that left, whose edge is never counted */
      return mix_fault_endless(interpreter->fault, &program->statements[interpreter->at],
                               step_limit);
    }
    line = (Decoded){};
    decode(interpreter, &line, location, word);
    last = (MixEdge){.to = line.next};
    if (!step(interpreter, &line, &last))
      return false;
    machine->stray_steps++;
    machine->stray_time += mix_action_time(mix_action(&(MixLine){}, line.instruction));
  }
  machine->moved_words[interpreter->at] = moved_words;
  edge->to = last.to;
  return true;
}

static inline bool trace(const Interpreter *interpreter) {
  Word *word = interpreter->flow->word;
  uint8_t letter = mix_letter(interpreter->flow, interpreter->at);
  if (letter)
    word->letters[word->length++] = letter;
  if (word->read_piece && word->length > WORD_PIECE)
    word_pass_on(word, word->length);
  return word->length <= WORD_LIMIT || word_fault_too_long(interpreter->fault);
}

/* `counts` are those in `growing`, if missing edges are to be added. */
static RunOutcome interpret(MixMachine *machine, MixFlow *flow, uint64_t step_limit,
                            uint64_t *counts, GArray *growing, Fault *fault) {
  const MixProgram *program = flow->program;
  const int64_t *locations = machine->layout->locations;
  if (!machine->decoded)
    machine->decoded = g_new0(Decoded, program->statement_count);
  Decoded *lines = machine->decoded;
  Interpreter interpreter = {machine, flow, fault, machine->layout->start};
  size_t loop_end = interpreter.at; /* the latest line that led back */
  for (size_t e = 0; e < flow->edges->len; e++)
    counts[e] = 0;
  if (flow->word)
    flow->word->length = flow->word->passed = 0;
  for (uint64_t steps = 0; interpreter.at != mix_exit(program); steps++) {
    if (steps == step_limit) {
      mix_fault_endless(fault, &program->statements[loop_end], step_limit);
      return RUN_FAULTED;
    }
    Decoded *line = &lines[interpreter.at];
    MixWord word = mix_load(machine->cells, machine->byte, locations[interpreter.at]);
    if (!line->ready || word != line->word)
      decode(&interpreter, line, locations[interpreter.at], word);
    MixEdge edge = {interpreter.at, line->next, line->action, false};
    if ((flow->word && !trace(&interpreter)) || !step(&interpreter, line, &edge) ||
        (edge.to == MIX_NONE && !stray(&interpreter, *line, &edge, &steps, step_limit)))
      return RUN_FAULTED;
    size_t e = mix_find_edge(flow, edge);
    if (e == MIX_NONE && !growing)
      return RUN_OUTSIDE_GRAMMAR;
    if (e == MIX_NONE) {
      mix_add_edge(flow, edge);
      e = mix_find_edge(flow, edge);
      counts =
          &g_array_index(g_array_insert_vals(growing, (guint)e, &(uint64_t){}, 1), uint64_t, 0);
    }
    counts[e]++;
    loop_end = edge.to <= edge.from ? edge.from : loop_end;
    interpreter.at = edge.to;
  }
  return RUN_DONE;
}

RunOutcome mix_interpret(MixMachine *machine, MixFlow *flow, uint64_t step_limit, uint64_t *counts,
                         Fault *fault) {
  return interpret(machine, flow, step_limit, counts, nullptr, fault);
}

bool mix_explore(MixMachine *machine, MixFlow *flow, uint64_t step_limit, GArray *counts,
                 Fault *fault) {
  g_autoptr(GArray) growing =
      counts ? g_array_ref(counts) : g_array_new(FALSE, FALSE, sizeof(uint64_t));
  g_array_set_size(growing, flow->edges->len);
  return interpret(machine, flow, step_limit, (void *)growing->data, growing, fault) == RUN_DONE;
}
