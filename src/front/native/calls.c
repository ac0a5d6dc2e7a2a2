#include "front/native/calls.h"

#include "front/native/library.h"
#include "front/native/walk.h"

typedef struct {
  size_t *callees;
  size_t callee_count;
  bool is_open; /* the search is still among its callees */
  bool recovers;
} RoutineCallees;

typedef struct {
  Arena *arena;
  CallGraph *graph;
  RoutineCallees *links;
  size_t link_count;
} CallGraphSearch;

size_t call_graph_callee(const CallGraph *graph, LLVMValueRef instruction) {
  return index_get(graph->index, callee_of(instruction));
}

bool call_may_escape(const CallGraph *graph, LLVMValueRef instruction) {
  LLVMValueRef callee = callee_of(instruction);
  if (!callee)
    return is_call(instruction) || LLVMIsAResumeInst(instruction);
  return LLVMIsDeclaration(callee) ? library_describe(callee).may_escape
                                   : graph->routines[index_get(graph->index, callee)].may_escape;
}

bool call_returns_twice(LLVMValueRef instruction) {
  LLVMValueRef callee = callee_of(instruction);
  return callee && LLVMIsDeclaration(callee) && !LLVMGetIntrinsicID(callee) &&
         library_describe(callee).returns_twice;
}

/* A handler that only cleans up and throws again never reaches a return. */
static bool swallows_exceptions(LLVMValueRef function) {
  g_autoptr(GHashTable) seen = g_hash_table_new(nullptr, nullptr);
  g_autoptr(GPtrArray) blocks = g_ptr_array_new();
  FOR_EACH_BLOCK (block, function)
    if (LLVMIsAInvokeInst(LLVMGetBasicBlockTerminator(block)))
      g_ptr_array_add(blocks, LLVMGetUnwindDest(LLVMGetBasicBlockTerminator(block)));
  for (guint next = 0; next < blocks->len; next++) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(blocks->pdata[next]);
    if (LLVMIsAReturnInst(last))
      return true;
    if (g_hash_table_add(seen, last))
      for (unsigned k = 0; k < LLVMGetNumSuccessors(last); k++)
        g_ptr_array_add(blocks, LLVMGetSuccessor(last, k));
  }
  return false;
}

static size_t visit(CallGraphSearch *search, LLVMValueRef function) {
  CallGraph *graph = search->graph;
  size_t index = index_get(graph->index, function);
  if (index < search->link_count) {
    graph->routines[index].heads_recursion |= search->links[index].is_open;
    return index;
  }
  index = graph->count;
  index_set(graph->index, function, index);
  *ARENA_PUSH(search->arena, graph->routines, graph->count) =
      (Routine){.function = function, .called_from_outside = address_is_taken(function)};
  ARENA_PUSH(search->arena, search->links, search->link_count)->is_open = true;
  RoutineCallees links = {.recovers = swallows_exceptions(function)};
  graph->catches |= links.recovers;
  FOR_EACH_BLOCK (block, function)
    FOR_EACH_INSTRUCTION (instruction, block) {
      LLVMValueRef callee = callee_of(instruction);
      links.recovers |= call_returns_twice(instruction);
      if (callee && !LLVMIsDeclaration(callee)) {
        size_t target = visit(search, callee);
        *ARENA_PUSH(search->arena, links.callees, links.callee_count) = target;
      } else if (!graph->routines[index].may_escape) {
        graph->routines[index].may_escape = call_may_escape(graph, instruction);
      }
    }
  search->links[index] = links;
  return index;
}

static void spread_escapes(const CallGraphSearch *search) {
  Routine *routines = search->graph->routines;
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t r = search->graph->count; r-- > 0;)
      for (size_t k = 0; !routines[r].may_escape && k < search->links[r].callee_count; k++)
        changed |= routines[r].may_escape = routines[search->links[r].callees[k]].may_escape;
  }
}

static void expose(const CallGraphSearch *search, size_t index) {
  if (search->graph->routines[index].exposed)
    return;
  search->graph->routines[index].exposed = true;
  for (size_t k = 0; k < search->links[index].callee_count; k++)
    expose(search, search->links[index].callees[k]);
}

CallGraph call_graph_new(Arena *arena, LLVMValueRef entry) {
  CallGraph graph = {.index = index_new(arena)};
  CallGraphSearch search = {.arena = arena, .graph = &graph};
  visit(&search, entry);
  FOR_EACH_FUNCTION (function, LLVMGetGlobalParent(entry))
    if (!LLVMIsDeclaration(function) && address_is_taken(function))
      visit(&search, function);
  spread_escapes(&search);
  bool recovers = false;
  for (size_t r = 0; r < graph.count; r++)
    recovers |= search.links[r].recovers;
  for (size_t r = 0; recovers && r < graph.count; r++)
    if (search.links[r].recovers || graph.routines[r].called_from_outside)
      expose(&search, r);
  return graph;
}
