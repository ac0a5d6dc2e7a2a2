#include "front/native/marks.h"

#include "front/native/debug.h"
#include "front/native/library.h"
#include "front/native/tidy.h"

#include <string.h>

// clang-format off
static const char *const opcode_names[] = {
    [LLVMRet] = "ret", [LLVMBr] = "br", [LLVMSwitch] = "switch", [LLVMIndirectBr] = "indirectbr",
    [LLVMInvoke] = "invoke", [LLVMUnreachable] = "unreachable", [LLVMCallBr] = "callbr",
    [LLVMFNeg] = "fneg", [LLVMAdd] = "add", [LLVMFAdd] = "fadd", [LLVMSub] = "sub",
    [LLVMFSub] = "fsub", [LLVMMul] = "mul", [LLVMFMul] = "fmul", [LLVMUDiv] = "udiv",
    [LLVMSDiv] = "sdiv", [LLVMFDiv] = "fdiv", [LLVMURem] = "urem", [LLVMSRem] = "srem",
    [LLVMFRem] = "frem", [LLVMShl] = "shl", [LLVMLShr] = "lshr", [LLVMAShr] = "ashr",
    [LLVMAnd] = "and", [LLVMOr] = "or", [LLVMXor] = "xor", [LLVMAlloca] = "alloca",
    [LLVMLoad] = "load", [LLVMStore] = "store", [LLVMGetElementPtr] = "getelementptr",
    [LLVMTrunc] = "trunc", [LLVMZExt] = "zext", [LLVMSExt] = "sext", [LLVMFPToUI] = "fptoui",
    [LLVMFPToSI] = "fptosi", [LLVMUIToFP] = "uitofp", [LLVMSIToFP] = "sitofp",
    [LLVMFPTrunc] = "fptrunc", [LLVMFPExt] = "fpext", [LLVMPtrToInt] = "ptrtoint",
    [LLVMIntToPtr] = "inttoptr", [LLVMBitCast] = "bitcast", [LLVMICmp] = "icmp",
    [LLVMFCmp] = "fcmp", [LLVMPHI] = "phi", [LLVMCall] = "call", [LLVMSelect] = "select",
    [LLVMVAArg] = "va_arg", [LLVMExtractElement] = "extractelement",
    [LLVMInsertElement] = "insertelement", [LLVMShuffleVector] = "shufflevector",
    [LLVMExtractValue] = "extractvalue", [LLVMInsertValue] = "insertvalue", [LLVMFreeze] = "freeze",
    [LLVMFence] = "fence", [LLVMAtomicCmpXchg] = "cmpxchg", [LLVMAtomicRMW] = "atomicrmw",
    [LLVMResume] = "resume", [LLVMLandingPad] = "landingpad",
};
// clang-format on

/* Where a line has code within a block: the first such node. */
typedef struct {
  size_t listing, line, node;
  bool only_jumps;
} LineOccurrence;

typedef struct {
  Arena *arena;
  Grammar *grammar;
  const Flow *flow;
  CodePlaces *places;
  const size_t *terminals; /* by node */
  GArray *occurrences;     /* of the routine at hand */
} MarkWriter;

static void add_mark(const MarkWriter *writer, Op selector, size_t terminal, const char *text,
                     size_t weight) {
  grammar_add_mark(
      writer->grammar,
      (Mark){.selector = selector, .terminal = terminal, .text = text, .weight = (uint32_t)weight});
}

/* A library function such as printf has no stand-in, so any call through a pointer of its type
 * may be a call of it. */
static void mark_possible_callees(const MarkWriter *writer, size_t terminal, LLVMValueRef call) {
  LLVMValueRef caller = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
  FOR_EACH_FUNCTION (function, LLVMGetGlobalParent(caller))
    if (LLVMIsDeclaration(function) &&
        LLVMGlobalGetValueType(function) == LLVMGetCalledFunctionType(call) &&
        address_is_taken(function) && !library_describe(function).costed)
      grammar_add_mark(writer->grammar, (Mark){.selector = OP_INSTRUCTIONS,
                                               .terminal = terminal,
                                               .text = function_name(writer->arena, function),
                                               .uncosted = true});
}

static void mark_library_call(const MarkWriter *writer, size_t terminal, LLVMValueRef instruction) {
  LLVMValueRef callee = callee_of(instruction), bytes = library_bytes_moved(instruction);
  if (bytes && marks_fixed_bytes(bytes))
    add_mark(writer, OP_INSTRUCTIONS, terminal, nullptr, LLVMConstIntGetZExtValue(bytes));
  if (!callee && is_call(instruction))
    mark_possible_callees(writer, terminal, instruction);
  if (callee && LLVMIsDeclaration(callee) && !LLVMGetIntrinsicID(callee))
    grammar_add_mark(writer->grammar, (Mark){.selector = OP_CALLS,
                                             .terminal = terminal,
                                             .text = function_name(writer->arena, callee),
                                             .weight = 1,
                                             .uncosted = !library_describe(callee).costed});
}

static void note_place(const MarkWriter *writer, size_t node, LLVMValueRef instruction,
                       CodePlace *last) {
  CodePlace place = places_find(writer->places, instruction);
  if (!place.line)
    return;
  LineOccurrence occurrence = {place.listing, place.line, node,
                               LLVMIsABranchInst(instruction) && !LLVMIsConditional(instruction)};
  g_array_append_val(writer->occurrences, occurrence);
  if (place.column && memcmp(&place, last, sizeof place) != 0)
    grammar_add_mark(writer->grammar, (Mark){.selector = OP_SOURCE,
                                             .terminal = writer->terminals[node],
                                             .listing = place.listing,
                                             .line = place.line,
                                             .column = (uint32_t)place.column,
                                             .scope = (uint32_t)writer->flow->nodes[node].routine,
                                             .weight = 1});
  *last = place;
}

static void mark_node(const MarkWriter *writer, size_t node, bool is_users) {
  size_t terminal = writer->terminals[node], counts[G_N_ELEMENTS(opcode_names)] = {}, total = 0;
  CodePlace last = {};
  FOR_EACH_IN_NODE (instruction, &writer->flow->nodes[node]) {
    mark_library_call(writer, terminal, instruction);
    if (!is_users || calls_symbol(instruction, "llvm.lifetime."))
      continue;
    size_t opcode = LLVMGetInstructionOpcode(instruction);
    total++;
    if (opcode < G_N_ELEMENTS(counts) && opcode_names[opcode])
      counts[opcode]++;
    note_place(writer, node, instruction, &last);
  }
  if (total || node == 0)
    add_mark(writer, OP_INSTRUCTIONS, terminal, nullptr, total);
  for (size_t opcode = 0; opcode < G_N_ELEMENTS(counts); opcode++)
    if (counts[opcode])
      add_mark(writer, OP_OP, terminal, opcode_names[opcode], counts[opcode]);
}

static gint by_line(gconstpointer left, gconstpointer right) {
  const LineOccurrence *a = left, *b = right;
  const size_t first[] = {a->listing, a->line, a->only_jumps, a->node};
  const size_t second[] = {b->listing, b->line, b->only_jumps, b->node};
  for (size_t k = 0; k < G_N_ELEMENTS(first); k++)
    if (first[k] != second[k])
      return first[k] < second[k] ? -1 : 1;
  return 0;
}

static void mark_occurrence(const MarkWriter *writer, LineOccurrence occurrence) {
  grammar_add_mark(writer->grammar, (Mark){.selector = OP_LINE,
                                           .terminal = writer->terminals[occurrence.node],
                                           .listing = occurrence.listing,
                                           .line = occurrence.line,
                                           .weight = 1});
}

/* A line with a loop counts the turns of its innermost one. Any other line counts arrivals: at each
 * of its blocks that can be reached without passing another of them. */
static void mark_line(const MarkWriter *writer, const LineOccurrence *occurrences, size_t count) {
  const Flow *flow = writer->flow;
  const LineOccurrence *loop = nullptr;
  for (size_t k = 0; k < count && !occurrences->only_jumps; k++) {
    const BasicBlock *block = flow_block(flow, occurrences[k].node);
    if (block->heads_loop && (!loop || block->depth > flow_block(flow, loop->node)->depth))
      loop = &occurrences[k];
  }
  if (loop) {
    mark_occurrence(writer, *loop);
    return;
  }
  BasicBlocks blocks = flow->blocks[flow->nodes[occurrences->node].routine];
  size_t earliest = flow->nodes[occurrences->node].block;
  g_autoptr(GHashTable) passed = g_hash_table_new(nullptr, nullptr);
  for (size_t k = 0; k < count; k++) {
    size_t own = flow->nodes[occurrences[k].node].block, block = own;
    while (block > earliest && !g_hash_table_contains(passed, &blocks.items[block]))
      block = blocks.items[block].dominator;
    if (!g_hash_table_contains(passed, &blocks.items[block]))
      mark_occurrence(writer, occurrences[k]);
    g_hash_table_add(passed, &blocks.items[own]);
  }
}

/* A mere jump, which compilers place freely, speaks only for a line that has nothing else. */
static void mark_lines(const MarkWriter *writer) {
  g_array_sort(writer->occurrences, by_line);
  const LineOccurrence *all = (const LineOccurrence *)writer->occurrences->data;
  for (size_t first = 0, end = 0; first < writer->occurrences->len; first = end) {
    size_t count = 0;
    for (; end < writer->occurrences->len && all[end].listing == all[first].listing &&
           all[end].line == all[first].line;
         end++)
      count += all[end].only_jumps == all[first].only_jumps;
    mark_line(writer, all + first, count);
  }
  g_array_set_size(writer->occurrences, 0);
}

void marks_add(Grammar *grammar, const Flow *flow, CodePlaces *places,
               const size_t *routine_terminals, const size_t *node_terminals) {
  g_autoptr(Arena) scratch = arena_new();
  g_autoptr(GArray) occurrences = g_array_new(FALSE, FALSE, sizeof(LineOccurrence));
  MarkWriter writer = {scratch, grammar, flow, places, node_terminals, occurrences};
  for (size_t r = 0, node = 0; r < flow->calls.count; r++) {
    LLVMValueRef function = flow->calls.routines[r].function;
    bool is_users = r > 0 && !tidy_is_stand_in(function);
    CodePlace head = places_find(places, function);
    if (is_users)
      add_mark(&writer, OP_CALLS, routine_terminals[r], function_name(scratch, function), 1);
    if (head.line)
      g_array_append_val(occurrences, ((LineOccurrence){head.listing, head.line, node, false}));
    for (; node < flow->node_count && flow->nodes[node].routine == r; node++)
      mark_node(&writer, node, is_users);
    mark_lines(&writer);
  }
}
