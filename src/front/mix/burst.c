#include "front/mix/burst.h"

/* ODDS are those of a burst going as planned, as LLVM is told them. */
constexpr int ROUNDS = 8;
constexpr int LONGEST_ROUND = 12;
constexpr int ODDS = 4;
/* At a smaller n, loops are too short to repay the burst that fails at the end of each. */
constexpr int LEAST_SIZE = 128;
constexpr int INDEX_COUNT = G_N_ELEMENTS((MixRegisters){}.index);

/* The way through the loop that every round of a burst must take. */
typedef struct {
  size_t edges[LONGEST_ROUND], count;
  bool stores;
  int64_t strides[INDEX_COUNT]; /* by index register: what a round adds to it, */
  bool irregular[INDEX_COUNT];  /* unless it changes in some other way */
} Round;

/* A local copy of a cell, which holds back what is stored there. */
typedef struct {
  int64_t place; /* its address, less the index register as the burst found it */
  Value address, local;
  bool is_written;
} Copy;

typedef struct {
  const Translator *t;
  const Round *round;
  Value stays; /* so far, all went as planned */
  int64_t moved[INDEX_COUNT];
  Copy copies[ROUNDS * LONGEST_ROUND];
  size_t copy_count;
} Burst;

static bool is_cheap(const MixLine *line) {
  int64_t code = line->instruction.code;
  if (mix_is_jump(line->effect))
    return true;
  return line->effect != MIX_INVALID && line->rewrites == MIX_NONE &&
         line->instruction.field != MIX_FLOATING &&
         (code <= MIX_SUB || (code >= MIX_LOAD && code <= MIX_STZ) || code >= MIX_TRANSFER);
}

static bool has_store(const MixFlow *flow, size_t first, size_t end) {
  while (first < end && flow->lines[first].effect != MIX_WRITES)
    first++;
  return first < end;
}

/* A jump within the loop is expected to be taken, as in the search for a maximum. But one that
 * passes over a store is likely to decide an exchange, and then no way can be expected. */
static bool plan_round(const Translator *t, const MixEdge *back, Round *round) {
  for (size_t s = back->to; round->count < LONGEST_ROUND && is_cheap(&t->flow->lines[s]);) {
    const MixLine *line = &t->flow->lines[s];
    bool skips = mix_is_jump(line->effect) && !line->computed && line->target > s &&
                 line->target <= back->from;
    bool taken = s == back->from ? back->taken : skips;
    size_t next = taken ? line->target : line->next, e = edge_to(t, s, next, taken);
    if (e == MIX_NONE || (taken && line->computed) || (skips && has_store(t->flow, s, next)))
      return false;
    round->edges[round->count++] = e;
    round->stores |= line->effect == MIX_WRITES;
    int64_t r = mix_changed_index(line);
    round->strides[r] += mix_index_step(line);
    round->irregular[r] |= r && !mix_index_step(line);
    if (s == back->from || next <= s || next > back->from)
      return s == back->from && next == back->to;
    s = next;
  }
  return false;
}

/* Guards are tested beforehand, so addresses must move evenly. And stores can only be held back if
 * the text tells which accesses meet. */
static bool has_plain_addresses(const MixFlow *flow, const Round *round) {
  const MixLine *first = nullptr;
  for (size_t k = 0; k < round->count; k++) {
    const MixLine *line = &flow->lines[mix_edge(flow, round->edges[k])->from];
    if (mix_cells_named(line) == 0)
      continue;
    first = first ? first : line;
    bool is_comparable = line->instruction.index == first->instruction.index && !line->patched &&
                         !line->address_varies;
    if (round->irregular[line->instruction.index] || (round->stores && !is_comparable))
      return false;
  }
  return true;
}

/* Then a register soon overflows, and bursts need no test of the step limit. */
static bool must_end(const Round *round) {
  for (size_t r = 1; r < INDEX_COUNT; r++)
    if (round->strides[r] && !round->irregular[r])
      return true;
  return false;
}

/* A guard passes a range, so the first round and the last answer for all. */
static void test_guards(const Translator *t, const Round *round, Block otherwise) {
  int64_t moved[INDEX_COUNT] = {};
  for (size_t k = 0; k < round->count; k++) {
    size_t s = mix_edge(t->flow, round->edges[k])->from, g = t->strategy->lines[s].guard;
    const MixLine *line = &t->flow->lines[s];
    int64_t r = line->instruction.index;
    for (int64_t at = 0; g != MIX_NONE && at < ROUNDS; at += ROUNDS - 1) {
      Value value = LLVMBuildNSWAdd(t->builder, guarded_value(t, &t->strategy->guards[g]),
                                    constant(t, moved[r] + at * round->strides[r]), "");
      go_on_if(t, passes_guard(t, g, value), ROUNDS * ODDS, otherwise);
      assume_guarded(t, value);
    }
    moved[mix_changed_index(line)] += mix_index_step(line);
  }
}

static Copy *copy_of_cell(Burst *burst, size_t s) {
  const Translator *t = burst->t;
  MixInstruction instruction = t->flow->lines[s].instruction;
  int64_t place = instruction.address + burst->moved[instruction.index];
  for (size_t k = 0; k < burst->copy_count; k++)
    if (burst->copies[k].place == place)
      return &burst->copies[k];
  Copy *copy = &burst->copies[burst->copy_count++];
  *copy = (Copy){place, indexed_address(t, s), LLVMBuildAlloca(t->entry, t->integer, ""), false};
  CALL(t, "store", copy->local, t->byte, constant(t, 0),
       CALL(t, "load", t->cells, t->byte, copy->address));
  return copy;
}

/* Runs the line that an edge leaves. Gives whether control then follows the edge. */
static Value run_line(Burst *burst, const MixEdge *edge) {
  const Translator *t = burst->t;
  const MixLine *line = &t->flow->lines[edge->from];
  if (mix_is_jump(line->effect))
    return edge->taken ? LLVMBuildNot(t->builder, goes_on(t, edge->from), "")
                       : goes_on(t, edge->from);
  Copy *copy =
      burst->round->stores && mix_cells_named(line) > 0 ? copy_of_cell(burst, edge->from) : nullptr;
  if (copy)
    copy->is_written |= line->effect == MIX_WRITES;
  burst->moved[mix_changed_index(line)] += mix_index_step(line);
  return perform(t, edge->from, copy ? copy->local : nullptr);
}

static void exchange_registers(const Translator *t, Value *others) {
  for (size_t k = 0; k < REGISTER_SLOTS; k++) {
    Value value = load(t, t->registers, k);
    store(t, t->registers, k, others[k]);
    others[k] = value;
  }
}

static void run_rounds(const Translator *t, const Round *round, Block otherwise) {
  LLVMTypeRef truth = LLVMInt1TypeInContext(t->context);
  Burst burst = {.t = t, .round = round, .stays = LLVMConstAllOnes(truth)};
  Value registers[REGISTER_SLOTS];
  for (size_t k = 0; k < REGISTER_SLOTS; k++)
    registers[k] = load(t, t->registers, k);
  for (size_t k = 0; k < ROUNDS * round->count; k++) {
    Value follows = run_line(&burst, mix_edge(t->flow, round->edges[k % round->count]));
    /* What comes after a failure may be poison to LLVM. A select hides that; `and` would not. */
    burst.stays = LLVMBuildSelect(t->builder, burst.stays, follows, LLVMConstNull(truth), "");
  }
  exchange_registers(t, registers);
  go_on_if(t, burst.stays, ODDS, otherwise);
  exchange_registers(t, registers);
  for (const Copy *copy = burst.copies; copy < burst.copies + burst.copy_count; copy++)
    if (copy->is_written)
      CALL(t, "store", t->cells, t->byte, copy->address,
           CALL(t, "load", copy->local, t->byte, constant(t, 0)));
  for (size_t k = 0; k < round->count; k++)
    count_edge(t, round->edges[k], ROUNDS);
}

void mix_add_bursts(const Translator *t, size_t back) {
  Round round = {};
  if (!plan_round(t, mix_edge(t->flow, back), &round) || !must_end(&round) ||
      !has_plain_addresses(t->flow, &round))
    return;
  Block start = new_block(t, "burst"), end = new_block(t, "after_bursts");
  LLVMBuildCondBr(t->builder,
                  LLVMBuildICmp(t->builder, LLVMIntSGE, LLVMGetParam(t->function, SIZE),
                                constant(t, LEAST_SIZE), ""),
                  start, end);
  LLVMPositionBuilderAtEnd(t->builder, start);
  test_guards(t, &round, end);
  run_rounds(t, &round, end);
  LLVMBuildBr(t->builder, start);
  LLVMPositionBuilderAtEnd(t->builder, end);
}
