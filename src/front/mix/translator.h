/* The state of a translation, and the small pieces of code that it is built from. Private to
 * translate.c and burst.c. */
#ifndef MLA_FRONT_MIX_TRANSLATOR_H
#define MLA_FRONT_MIX_TRANSLATOR_H

#include "front/mix/translate.h"

#include <string.h>

/* The parameters of a MixFunction. */
enum {
  CELLS,
  LINES,
  GUARDS,
  COUNTERS,
  REGISTERS,
  DETAIL,
  STEP_LIMIT,
  SIZE,
  MACHINE,
  PARAMETER_COUNT
};
constexpr int REGISTER_SLOTS = sizeof(MixRegisters) / sizeof(int64_t);
#define SLOT(Type, member) (offsetof(Type, member) / sizeof(int64_t))

typedef LLVMValueRef Value;
typedef LLVMBasicBlockRef Block;

typedef struct {
  const MixStrategy *strategy;
  const MixFlow *flow;
  LLVMContextRef context;
  LLVMModuleRef module;
  LLVMBuilderRef builder;
  LLVMBuilderRef entry; /* for what is done once, before the program starts */
  /* LLVM's time grows with the product of a function's length and the values that live throughout
   * it. So a long program keeps its inputs and counters in memory, and gets no loop passes. */
  bool is_long;
  LLVMTypeRef integer;
  Value function, cells, byte;
  Value registers, counters; /* local arrays, which LLVM takes apart */
  Value *words;              /* by statement: a local copy of the word, if it is patched */
  Value traced;              /* the length of the word so far */
  Block *blocks;             /* by statement */
  Block give_up;
} Translator;

static inline Value constant(const Translator *t, int64_t value) {
  return LLVMConstInt(t->integer, (unsigned long long)value, true);
}

static inline Value call_kernel(const Translator *t, LLVMBuilderRef builder, const char *name,
                                Value *arguments) {
  Value function = LLVMGetNamedFunction(t->module, name);
  return LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments,
                        LLVMCountParams(function), "");
}
#define CALL(t, name, ...) call_kernel(t, (t)->builder, "kernel_" name, (Value[]){__VA_ARGS__})

static inline Value element(const Translator *t, LLVMBuilderRef builder, Value array, size_t k) {
  return LLVMBuildInBoundsGEP2(builder, t->integer, array, (Value[]){constant(t, (int64_t)k)}, 1,
                               "");
}

static inline Value load(const Translator *t, Value array, size_t k) {
  return LLVMBuildLoad2(t->builder, t->integer, element(t, t->builder, array, k), "");
}

static inline void store(const Translator *t, Value array, size_t k, Value value) {
  LLVMBuildStore(t->builder, value, element(t, t->builder, array, k));
}

/* Where to compute what is the same throughout a run. */
static inline LLVMBuilderRef invariant(const Translator *t) {
  return t->is_long ? t->builder : t->entry;
}

static inline Value input(const Translator *t, unsigned parameter, size_t k) {
  return LLVMBuildLoad2(invariant(t), t->integer,
                        element(t, invariant(t), LLVMGetParam(t->function, parameter), k), "");
}

static inline Value line_input(const Translator *t, size_t s, size_t slot) {
  return input(t, LINES, s * sizeof(MixLineInput) / sizeof(int64_t) + slot);
}

static inline Value guard_input(const Translator *t, size_t g, size_t slot) {
  return input(t, GUARDS, g * sizeof(MixGuardInput) / sizeof(int64_t) + slot);
}

static inline Block new_block(const Translator *t, const char *name) {
  return LLVMAppendBasicBlockInContext(t->context, t->function, name);
}

static inline Value equal(const Translator *t, Value a, Value b) {
  return LLVMBuildICmp(t->builder, LLVMIntEQ, a, b, "");
}

/* Goes on if `condition` holds, as it does `odds` times for each time that it does not. */
static inline void go_on_if(const Translator *t, Value condition, unsigned odds, Block otherwise) {
  static const char name[] = "branch_weights";
  LLVMTypeRef weight = LLVMInt32TypeInContext(t->context);
  Block next = new_block(t, "");
  LLVMMetadataRef weights[] = {LLVMMDStringInContext2(t->context, name, strlen(name)),
                               LLVMValueAsMetadata(LLVMConstInt(weight, odds, false)),
                               LLVMValueAsMetadata(LLVMConstInt(weight, 1, false))};
  LLVMSetMetadata(LLVMBuildCondBr(t->builder, condition, next, otherwise),
                  LLVMGetMDKindIDInContext(t->context, "prof", strlen("prof")),
                  LLVMMetadataAsValue(t->context, LLVMMDNodeInContext2(t->context, weights,
                                                                       G_N_ELEMENTS(weights))));
  LLVMPositionBuilderAtEnd(t->builder, next);
}

static inline void require(const Translator *t, Value condition, Block otherwise) {
  go_on_if(t, condition, 1 << 20, otherwise);
}

static inline Value location_of(const Translator *t, size_t s) {
  return t->flow->lines[s].location_varies ? line_input(t, s, SLOT(MixLineInput, location))
                                           : constant(t, t->flow->reference->locations[s]);
}

/* Applies a kernel function to the word that line s now has. */
static inline Value decode(const Translator *t, size_t s, const char *name, int64_t if_fixed) {
  const MixLine *line = &t->flow->lines[s];
  if (line->patched)
    return call_kernel(t, t->builder, name, (Value[]){t->byte, load(t, t->words[s], 0)});
  if (line->address_varies)
    return call_kernel(t, invariant(t), name,
                       (Value[]){t->byte, line_input(t, s, SLOT(MixLineInput, word))});
  return constant(t, if_fixed);
}

static inline Value address_of(const Translator *t, size_t s) {
  return decode(t, s, "kernel_address", t->flow->lines[s].instruction.address);
}

static inline Value index_register(const Translator *t, int64_t r) {
  return load(t, t->registers, SLOT(MixRegisters, index) + (size_t)r);
}

static inline Value indexed_address(const Translator *t, size_t s) {
  return LLVMBuildNSWAdd(t->builder, address_of(t, s),
                         index_register(t, t->flow->lines[s].instruction.index), "");
}

static inline Value guarded_value(const Translator *t, const MixGuard *guard) {
  return guard->index ? index_register(t, guard->index) : indexed_address(t, guard->line);
}

static inline Value passes_guard(const Translator *t, size_t g, Value value) {
  const MixGuard *guard = &t->strategy->guards[g];
  const MixLine *line = &t->flow->lines[guard->line];
  Value low, count;
  if (mix_range_is_empty(guard->writes) && !line->address_varies) {
    MixRange range =
        mix_guard_range(guard, t->flow->program->byte,
                        guard->from_address ? line->instruction.address : 0, guard->writes);
    low = constant(t, range.low);
    count = constant(t, mix_range_size(range));
  } else {
    low = guard_input(t, g, SLOT(MixGuardInput, low));
    count = guard_input(t, g, SLOT(MixGuardInput, count));
  }
  return LLVMBuildICmp(t->builder, LLVMIntULT, LLVMBuildSub(t->builder, value, low, ""), count, "");
}

static inline void assume_guarded(const Translator *t, Value value) {
  CALL(t, "assume_within", value, constant(t, mix_guard_limit(t->flow->program->byte)));
}

/* Runs line s, which is no jump and has passed its guards. Gives whether its result is defined.
 * If there is a `cell`, it stands for the one that the line names. */
static inline Value perform(const Translator *t, size_t s, Value cell) {
  MixInstruction instruction = t->flow->lines[s].instruction;
  Value is_defined = CALL(t, "execute", t->registers, cell ? cell : t->cells, t->byte,
                          cell ? constant(t, 0) : address_of(t, s),
                          decode(t, s, "kernel_minus", instruction.minus),
                          constant(t, cell ? 0 : instruction.index), constant(t, instruction.field),
                          constant(t, instruction.code));
  return equal(t, is_defined, constant(t, true));
}

/* Runs the jump on line s. Gives whether control goes on to the next line instead. */
static inline Value goes_on(const Translator *t, size_t s) {
  MixInstruction instruction = t->flow->lines[s].instruction;
  Value taken = CALL(t, "jumps", t->registers, constant(t, instruction.code),
                     constant(t, instruction.field), location_of(t, s));
  return equal(t, taken, constant(t, false));
}

/* Returns MIX_NONE unless the edge is compiled. */
static inline size_t edge_to(const Translator *t, size_t s, size_t to, bool taken) {
  size_t e = mix_find_edge(t->flow, (MixEdge){s, to, t->flow->lines[s].action, taken});
  return e != MIX_NONE && t->strategy->edges[e].compiled ? e : MIX_NONE;
}

static inline void count_edge(const Translator *t, size_t e, int64_t uses) {
  size_t counter = t->strategy->edges[e].counter;
  if (counter != MIX_NONE)
    store(t, t->counters, counter,
          LLVMBuildNUWAdd(t->builder, load(t, t->counters, counter), constant(t, uses), ""));
}

#endif
