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
} Occurrence;

typedef struct {
  Arena *arena;
  Grammar *grammar;
  const Flow *flow;
  Places *places;
  const size_t *terminals; /* by node */
  GArray *occurrences;     /* of the routine at hand */
} Marker;

static void add_mark(const Marker *marker, Op selector, size_t terminal, const char *text,
                     size_t weight) {
  grammar_add_mark(
      marker->grammar,
      (Mark){.selector = selector, .terminal = terminal, .text = text, .weight = (uint32_t)weight});
}

/* A library function such as printf has no stand-in, so any call through a pointer of its type
 * may be a call of it. */
static void mark_possible_callees(const Marker *marker, size_t terminal, LLVMValueRef call) {
  LLVMValueRef caller = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
  FOR_EACH_FUNCTION (function, LLVMGetGlobalParent(caller))
    if (LLVMIsDeclaration(function) &&
        LLVMGlobalGetValueType(function) == LLVMGetCalledFunctionType(call) &&
        address_is_taken(function) && !library_describe(function).costed)
      grammar_add_mark(marker->grammar, (Mark){.selector = OP_INSTRUCTIONS,
                                               .terminal = terminal,
                                               .text = function_name(marker->arena, function),
                                               .uncosted = true});
}

static void mark_library_call(const Marker *marker, size_t terminal, LLVMValueRef instruction) {
  LLVMValueRef callee = callee_of(instruction), bytes = library_bytes_moved(instruction);
  if (bytes && marks_fixed_bytes(bytes))
    add_mark(marker, OP_INSTRUCTIONS, terminal, nullptr, LLVMConstIntGetZExtValue(bytes));
  if (!callee && is_call(instruction))
    mark_possible_callees(marker, terminal, instruction);
  if (callee && LLVMIsDeclaration(callee) && !LLVMGetIntrinsicID(callee))
    grammar_add_mark(marker->grammar, (Mark){.selector = OP_CALLS,
                                             .terminal = terminal,
                                             .text = function_name(marker->arena, callee),
                                             .weight = 1,
                                             .uncosted = !library_describe(callee).costed});
}

static void note_place(const Marker *marker, size_t node, LLVMValueRef instruction, Place *last) {
  Place place = places_find(marker->places, instruction);
  if (!place.line)
    return;
  Occurrence occurrence = {place.listing, place.line, node,
                           LLVMIsABranchInst(instruction) && !LLVMIsConditional(instruction)};
  g_array_append_val(marker->occurrences, occurrence);
  if (place.column && memcmp(&place, last, sizeof place) != 0)
    grammar_add_mark(marker->grammar, (Mark){.selector = OP_SOURCE,
                                             .terminal = marker->terminals[node],
                                             .listing = place.listing,
                                             .line = place.line,
                                             .column = (uint32_t)place.column,
                                             .scope = (uint32_t)marker->flow->nodes[node].routine,
                                             .weight = 1});
  *last = place;
}

static void mark_node(const Marker *marker, size_t node, bool is_users) {
  size_t terminal = marker->terminals[node], counts[G_N_ELEMENTS(opcode_names)] = {}, total = 0;
  Place last = {};
  FOR_EACH_IN_NODE (instruction, &marker->flow->nodes[node]) {
    mark_library_call(marker, terminal, instruction);
    if (!is_users || calls_symbol(instruction, "llvm.lifetime."))
      continue;
    size_t opcode = LLVMGetInstructionOpcode(instruction);
    total++;
    if (opcode < G_N_ELEMENTS(counts) && opcode_names[opcode])
      counts[opcode]++;
    note_place(marker, node, instruction, &last);
  }
  if (total || node == 0)
    add_mark(marker, OP_INSTRUCTIONS, terminal, nullptr, total);
  for (size_t opcode = 0; opcode < G_N_ELEMENTS(counts); opcode++)
    if (counts[opcode])
      add_mark(marker, OP_OP, terminal, opcode_names[opcode], counts[opcode]);
}

static gint by_line(gconstpointer left, gconstpointer right) {
  const Occurrence *a = left, *b = right;
  const size_t first[] = {a->listing, a->line, a->only_jumps, a->node};
  const size_t second[] = {b->listing, b->line, b->only_jumps, b->node};
  for (size_t k = 0; k < G_N_ELEMENTS(first); k++)
    if (first[k] != second[k])
      return first[k] < second[k] ? -1 : 1;
  return 0;
}

static void mark_occurrence(const Marker *marker, Occurrence occurrence) {
  grammar_add_mark(marker->grammar, (Mark){.selector = OP_LINE,
                                           .terminal = marker->terminals[occurrence.node],
                                           .listing = occurrence.listing,
                                           .line = occurrence.line,
                                           .weight = 1});
}

/* A line with a loop counts the turns of its innermost one. Any other line counts arrivals: at each
 * of its blocks that can be reached without passing another of them. */
static void mark_line(const Marker *marker, const Occurrence *occurrences, size_t count) {
  const Flow *flow = marker->flow;
  const Occurrence *loop = nullptr;
  for (size_t k = 0; k < count && !occurrences->only_jumps; k++) {
    const Block *block = flow_block(flow, occurrences[k].node);
    if (block->heads_loop && (!loop || block->depth > flow_block(flow, loop->node)->depth))
      loop = &occurrences[k];
  }
  if (loop) {
    mark_occurrence(marker, *loop);
    return;
  }
  Blocks blocks = flow->blocks[flow->nodes[occurrences->node].routine];
  size_t earliest = flow->nodes[occurrences->node].block;
  g_autoptr(GHashTable) passed = g_hash_table_new(nullptr, nullptr);
  for (size_t k = 0; k < count; k++) {
    size_t own = flow->nodes[occurrences[k].node].block, block = own;
    while (block > earliest && !g_hash_table_contains(passed, &blocks.items[block]))
      block = blocks.items[block].dominator;
    if (!g_hash_table_contains(passed, &blocks.items[block]))
      mark_occurrence(marker, occurrences[k]);
    g_hash_table_add(passed, &blocks.items[own]);
  }
}

/* A mere jump, which compilers place freely, speaks only for a line that has nothing else. */
static void mark_lines(const Marker *marker) {
  g_array_sort(marker->occurrences, by_line);
  const Occurrence *all = (const Occurrence *)marker->occurrences->data;
  for (size_t first = 0, end = 0; first < marker->occurrences->len; first = end) {
    size_t count = 0;
    for (; end < marker->occurrences->len && all[end].listing == all[first].listing &&
           all[end].line == all[first].line;
         end++)
      count += all[end].only_jumps == all[first].only_jumps;
    mark_line(marker, all + first, count);
  }
  g_array_set_size(marker->occurrences, 0);
}

void marks_add(Grammar *grammar, const Flow *flow, Places *places, const size_t *routine_terminals,
               const size_t *node_terminals) {
  g_autoptr(Arena) scratch = arena_new();
  g_autoptr(GArray) occurrences = g_array_new(FALSE, FALSE, sizeof(Occurrence));
  Marker marker = {scratch, grammar, flow, places, node_terminals, occurrences};
  for (size_t r = 0, node = 0; r < flow->calls.count; r++) {
    LLVMValueRef function = flow->calls.routines[r].function;
    bool is_users = r > 0 && !tidy_is_stand_in(function);
    Place head = places_find(places, function);
    if (is_users)
      add_mark(&marker, OP_CALLS, routine_terminals[r], function_name(scratch, function), 1);
    if (head.line)
      g_array_append_val(occurrences, ((Occurrence){head.listing, head.line, node, false}));
    for (; node < flow->node_count && flow->nodes[node].routine == r; node++)
      mark_node(&marker, node, is_users);
    mark_lines(&marker);
  }
}
