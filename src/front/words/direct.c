/* Each state is a block of code. The stack holds a state only while a rule that began in it may be
 * under way, so a rule's letters mostly cost no push. */
#include "front/words/direct.h"

#include "front/jit/jit.h"
#include "front/words/table.h"
#include "grammar/depth.h"

#include <string.h>

constexpr int FIRST_DEPTH = 1 << 16;
constexpr int DEPTH_LIMIT = 1 << 29;
/* LLVM takes about a millisecond for each. */
constexpr int CODED_EDGE_LIMIT = 300;

typedef LrStop (*Parse)(const uint8_t **at, uint16_t *stack, const uint16_t *stack_end,
                        uint64_t *counts, const uint16_t *log_end);

struct Direct {
  Arena *arena;
  const LrAutomaton *automaton;
  const LrTable *table; /* or else, once it is compiled: */
  Parse parse;
  uint16_t *stack; /* for a scheme, a log of the same size follows it */
  size_t depth;
};

typedef struct {
  const LrAutomaton *automaton;
  const Dot *dots;
  GString *code;
  bool always_pushes, logs;
  uint32_t **heights; /* by state and kernel item: the pushes since its rule began */
  unsigned values;    /* that have a name */
} ParserWriter;

static void release(void *direct) { g_free(((Direct *)direct)->stack); }

Direct *direct_new(Arena *arena, const LrAutomaton *automaton, bool by_table) {
  Direct *direct = arena_own(arena, ARENA_NEW(arena, Direct), release);
  *direct = (Direct){.arena = arena, .automaton = automaton};
  if (by_table || automaton->edge_count > CODED_EDGE_LIMIT)
    direct->table = lr_table_new(arena, automaton);
  return direct;
}

bool direct_has_code(const Direct *direct) { return !direct->table; }

static bool pushes(const ParserWriter *writer, LrEdge edge) {
  const LrState *target = &writer->automaton->states[edge.target];
  for (size_t k = 0; k < target->kernel_count; k++)
    if (writer->dots[target->items[k].dot - 1].is_first)
      return true;
  return writer->always_pushes;
}

static uint32_t height_of(const ParserWriter *writer, size_t number, uint32_t dot) {
  const LrState *state = &writer->automaton->states[number];
  for (size_t k = 0; !writer->dots[dot].is_first && k < state->kernel_count; k++)
    if (state->items[k].dot == dot)
      return writer->heights[number][k];
  return 0;
}

/* Returns false if a height depends on the way into its state. */
static bool measure_heights(Arena *arena, ParserWriter *writer) {
  const LrAutomaton *automaton = writer->automaton;
  writer->heights = ARENA_ARRAY(arena, uint32_t *, automaton->state_count);
  for (size_t s = 0; s < automaton->state_count; s++)
    writer->heights[s] = ARENA_ARRAY(arena, uint32_t, automaton->states[s].kernel_count);
  for (size_t s = 0; s < automaton->state_count; s++)
    for (size_t e = 0; e < automaton->states[s].edge_count; e++) {
      LrEdge edge = automaton->states[s].edges[e];
      const LrState *target = &automaton->states[edge.target];
      uint32_t rise = pushes(writer, edge), *known = writer->heights[edge.target];
      for (size_t k = 0; k < target->kernel_count; k++) {
        uint32_t height = height_of(writer, s, target->items[k].dot - 1) + rise;
        if (known[k] && known[k] != height)
          return false;
        known[k] = height;
      }
    }
  return true;
}

#define WRITE(writer, ...) g_string_append_printf((writer)->code, __VA_ARGS__)

/* Moves a pointer that is kept in a variable. Its values are then %oldN and %newN; returns N. */
static unsigned write_move(ParserWriter *writer, const char *variable, const char *type,
                           int64_t by) {
  unsigned v = writer->values++;
  WRITE(writer, "  %%old%u = load ptr, ptr %%%s\n", v, variable);
  WRITE(writer, "  %%new%u = getelementptr inbounds %s, ptr %%old%u, i64 %" G_GINT64_FORMAT "\n", v,
        type, v, by);
  WRITE(writer, "  store ptr %%new%u, ptr %%%s\n", v, variable);
  return v;
}

static const char *edge_name(DotKind kind) { return kind == BEFORE_LETTER ? "shift" : "goto"; }

static void write_count(ParserWriter *writer, uint32_t rule) {
  unsigned v = writer->values++;
  WRITE(writer, "  %%counter%u = getelementptr inbounds i64, ptr %%counts, i64 %u\n", v, rule);
  WRITE(writer, "  %%old%u = load i64, ptr %%counter%u\n", v, v);
  WRITE(writer, "  %%new%u = add i64 %%old%u, 1\n", v, v);
  WRITE(writer, "  store i64 %%new%u, ptr %%counter%u\n", v, v);
  if (!writer->logs)
    return;
  v = write_move(writer, "log", "i16", 1);
  WRITE(writer, "  store i16 %u, ptr %%old%u\n", rule, v);
  WRITE(writer, "  %%full%u = icmp eq ptr %%new%u, %%log.end\n", v, v);
  WRITE(writer, "  br i1 %%full%u, label %%full, label %%logged%u\nlogged%u:\n", v, v, v);
}

/* If the edge only begins the last S of a rule of S, and nothing else in this state could use that
 * S, returns the dot before it; else 0. Such a rule is counted at once, and the inner S takes over
 * its place on the stack. That spares the branch that is hardest to predict. */
static uint32_t tail_call_of(const ParserWriter *writer, size_t number, LrEdge edge) {
  const LrState *state = &writer->automaton->states[number],
                *target = &writer->automaton->states[edge.target];
  for (size_t k = 0; k < target->kernel_count; k++)
    if (!writer->dots[target->items[k].dot - 1].is_first)
      return 0;
  uint32_t call = 0;
  for (size_t k = 0; k < state->item_count; k++) {
    const Dot *dot = &writer->dots[state->items[k].dot];
    if (dot->kind != BEFORE_NONTERMINAL)
      continue;
    if (call || dot->is_first || dot->next != dot->left || dot[1].kind != AT_END)
      return 0;
    call = state->items[k].dot;
  }
  return call;
}

static void write_edge(ParserWriter *writer, size_t state, LrEdge edge) {
  WRITE(writer, "%s%zu.%u:\n", edge_name(edge.kind), state, edge.symbol);
  if (edge.kind == BEFORE_LETTER)
    write_move(writer, "at", "i8", 1);
  uint32_t call = writer->logs ? 0 : tail_call_of(writer, state, edge);
  if (call) {
    write_count(writer, writer->dots[call].rule);
    write_move(writer, "top", "i16", 1 - (int64_t)height_of(writer, state, call));
  }
  if (call || !pushes(writer, edge)) {
    WRITE(writer, "  br label %%state%u\n", edge.target);
    return;
  }
  unsigned v = write_move(writer, "top", "i16", 1);
  WRITE(writer, "  store i16 %zu, ptr %%old%u\n", state, v);
  WRITE(writer, "  %%full%u = icmp eq ptr %%new%u, %%end\n", v, v);
  WRITE(writer, "  br i1 %%full%u, label %%full, label %%state%u\n", v, edge.target);
}

static void write_reduction(ParserWriter *writer, size_t state, uint32_t number) {
  const Dot *dot = &writer->dots[number];
  WRITE(writer, "reduce%zu.%u:\n", state, number);
  if (number == DOT_ACCEPT) {
    WRITE(writer, "  br label %%accepted\n");
    return;
  }
  write_count(writer, dot->rule);
  if (dot->is_first) {
    WRITE(writer, "  br label %%goto%zu.%u\n", state, dot->left);
    return;
  }
  write_move(writer, "top", "i16", -(int64_t)height_of(writer, state, number));
  WRITE(writer, "  br label %%resume%u\n", dot->left);
}

/* One reduction also takes all wrong letters. They are still found before any is shifted. */
static void write_state(ParserWriter *writer, size_t number) {
  const LrState *state = &writer->automaton->states[number];
  const LrItem *end = state->items + state->item_count, *usual = nullptr;
  for (const LrItem *item = state->items; item < end; item++)
    if (!usual && writer->dots[item->dot].kind == AT_END && item->dot != DOT_ACCEPT)
      usual = item;
  WRITE(writer, "state%zu:\n  %%at%zu = load ptr, ptr %%at\n", number, number);
  WRITE(writer, "  %%letter%zu = load i8, ptr %%at%zu\n", number, number);
  if (usual)
    WRITE(writer, "  switch i8 %%letter%zu, label %%reduce%zu.%u [\n", number, number, usual->dot);
  else
    WRITE(writer, "  switch i8 %%letter%zu, label %%stuck [\n", number);
  for (const LrEdge *edge = state->edges; edge < state->edges + state->edge_count; edge++)
    if (edge->kind == BEFORE_LETTER)
      WRITE(writer, "    i8 %d, label %%shift%zu.%u\n", (int8_t)edge->symbol, number, edge->symbol);
  for (const LrItem *item = state->items; item < end; item++)
    for (unsigned k = 0;
         item != usual && writer->dots[item->dot].kind == AT_END && k < LETTER_COUNT; k++)
      if (letter_set_has(&item->ahead, k))
        WRITE(writer, "    i8 %d, label %%reduce%zu.%u\n", (int8_t)k, number, item->dot);
  WRITE(writer, "  ]\n");
  for (size_t k = 0; k < state->edge_count; k++)
    write_edge(writer, number, state->edges[k]);
  for (const LrItem *item = state->items; item < end; item++)
    if (writer->dots[item->dot].kind == AT_END)
      write_reduction(writer, number, item->dot);
}

/* Goes on in the state in which the finished rule began. */
static void write_resumption(ParserWriter *writer, size_t nonterminal) {
  WRITE(writer, "resume%zu:\n  %%top%zu = load ptr, ptr %%top\n", nonterminal, nonterminal);
  WRITE(writer, "  %%origin%zu = load i16, ptr %%top%zu\n", nonterminal, nonterminal);
  WRITE(writer, "  switch i16 %%origin%zu, label %%never [\n", nonterminal);
  for (size_t s = 0; s < writer->automaton->state_count; s++) {
    const LrState *state = &writer->automaton->states[s];
    for (size_t k = 0; k < state->edge_count; k++)
      if (state->edges[k].kind == BEFORE_NONTERMINAL && state->edges[k].symbol == nonterminal)
        WRITE(writer, "    i16 %zu, label %%goto%zu.%zu\n", s, s, nonterminal);
  }
  WRITE(writer, "  ]\n");
}

static void write_stop(ParserWriter *writer, const char *name, LrStop stop) {
  WRITE(writer, "%s:\n  %%%s.at = load ptr, ptr %%at\n", name, name);
  WRITE(writer, "  store ptr %%%s.at, ptr %%place\n  ret i32 %d\n", name, stop);
}

static void write_parser(ParserWriter *writer) {
  WRITE(writer, "define i32 @parse(ptr noalias %%place, ptr %%stack, ptr %%end, "
                "ptr noalias %%counts, ptr %%log.end) nounwind \"no-jump-tables\"=\"true\" {\n"
                "entry:\n  %%at = alloca ptr\n  %%top = alloca ptr\n"
                "  %%log = alloca ptr\n  store ptr %%end, ptr %%log\n"
                "  %%first = load ptr, ptr %%place\n  store ptr %%first, ptr %%at\n"
                "  store ptr %%stack, ptr %%top\n  br label %%state0\n");
  for (size_t k = 0; k < writer->automaton->state_count; k++)
    write_state(writer, k);
  for (size_t k = 0; k < writer->automaton->dotted->nonterminal_count; k++)
    write_resumption(writer, k);
  write_stop(writer, "accepted", STOP_ACCEPTED);
  write_stop(writer, "stuck", STOP_STUCK);
  WRITE(writer, "full:\n  ret i32 %d\nnever:\n  unreachable\n}\n", STOP_FULL);
}

static bool keeps_log(const Direct *direct) {
  return grammar_is_scheme(direct->automaton->dotted->encoding->grammar);
}

static size_t room_of(const Direct *direct) { return direct->depth * (keeps_log(direct) ? 2 : 1); }

const uint16_t *direct_log(const Direct *direct) { return direct->stack + direct->depth; }

static LLVMModuleRef build_module(const Direct *direct, Jit *jit) {
  g_autoptr(Arena) scratch = arena_new();
  g_autoptr(GString) code = g_string_new(nullptr);
  ParserWriter writer = {.automaton = direct->automaton,
                         .dots = direct->automaton->dotted->dots,
                         .code = code,
                         .logs = keeps_log(direct)};
  while (!measure_heights(scratch, &writer))
    writer.always_pushes = true;
  write_parser(&writer);
  LLVMModuleRef module = jit_read_module(jit, "parser", code->str, code->len);
  if (module && !jit_optimize(jit, module, "function(mem2reg,simplifycfg,early-cse)"))
    g_clear_pointer(&module, LLVMDisposeModule);
  return module;
}

bool direct_compile(Direct *direct, Diagnostics *diagnostics) {
  if (direct->parse || direct->table)
    return true;
  Jit *jit = jit_new(direct->arena, diagnostics, direct->automaton->dotted->encoding->span);
  LLVMModuleRef module = jit ? build_module(direct, jit) : nullptr;
  if (module && jit_add_module(jit, module))
    direct->parse = (Parse)jit_lookup(jit, "parse");
  return direct->parse != nullptr;
}

bool direct_emit_llvm(Direct *direct, FILE *out, Diagnostics *diagnostics) {
  g_autoptr(Arena) scratch = arena_new();
  Jit *jit = jit_new(scratch, diagnostics, direct->automaton->dotted->encoding->span);
  LLVMModuleRef module = jit ? build_module(direct, jit) : nullptr;
  if (!module)
    return false;
  jit_print(module, out);
  LLVMDisposeModule(module);
  return true;
}

/* Pages that no word reaches cost nothing, so the stack is sized for the deepest at once. */
static void deepen(Direct *direct, size_t depth) {
  g_free(direct->stack);
  direct->depth = MIN(depth, DEPTH_LIMIT);
  direct->stack = g_new(uint16_t, room_of(direct));
}

WordOutcome direct_count(Direct *direct, const uint8_t *letters, size_t length, uint64_t *counts,
                         size_t *stuck, Fault *fault) {
  const Dotted *dotted = direct->automaton->dotted;
  if (direct->depth < MIN(length + FIRST_DEPTH, DEPTH_LIMIT))
    deepen(direct, 2 * (length + FIRST_DEPTH));
  for (;; deepen(direct, 4 * direct->depth)) {
    const uint8_t *at = letters;
    memset(counts, 0, dotted->rule_count * sizeof *counts);
    uint16_t *stack = direct->stack, *end = stack + direct->depth,
             *log_end = stack + room_of(direct);
    LrStop stop = direct->table ? lr_table_parse(direct->table, &at, stack, end, counts, log_end)
                                : direct->parse(&at, stack, end, counts, log_end);
    *stuck = (size_t)(at - letters);
    if (stop != STOP_FULL)
      return stop == STOP_ACCEPTED && *stuck == length ? WORD_COUNTED : WORD_REJECTED;
    if (direct->depth == DEPTH_LIMIT)
      break;
  }
  fault_set(fault, STATUS_FAULT, dotted->encoding->span, "a word is more than %d levels deep",
            DEPTH_LIMIT);
  fault->too_large = true;
  return WORD_FAULTED;
}
