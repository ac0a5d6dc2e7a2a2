/* The names and times of MIX's operations, and how each bears on memory and the flow of control. */
#ifndef MLA_FRONT_MIX_OPERATION_H
#define MLA_FRONT_MIX_OPERATION_H

#include "base/spelling.h"
#include "front/mix/semantics.h"

typedef enum {
  MIX_INVALID,
  MIX_COMPUTES, /* in registers alone */
  MIX_READS,
  MIX_WRITES,
  MIX_MOVES,
  MIX_INPUTS,
  MIX_OUTPUTS,
  MIX_CONTROLS,
  MIX_JUMPS, /* always */
  MIX_BRANCHES,
  MIX_HALTS,
} MixEffect;

typedef struct {
  char name[8];
  int64_t code, field; /* the field that it has when none is written */
  uint32_t time;       /* for MOVE, without that of its words */
  MixEffect effect;
  bool needs_operand;
} MixOperation;

constexpr int MIX_TIME_PER_MOVED_WORD = 2;

/* `name` is in capitals. For an unknown name the effect is MIX_INVALID. */
MixOperation mix_operation_named(const char *name);
/* The effect is MIX_INVALID if the code, the field or the index is none that MIX has. */
MixOperation mix_operation_of(MixInstruction instruction);
void mix_offer_operations(Spelling *spelling);

static inline bool mix_is_jump(MixEffect effect) {
  return effect == MIX_JUMPS || effect == MIX_BRANCHES;
}
static inline bool mix_names_block(MixEffect effect) {
  return effect == MIX_INPUTS || effect == MIX_OUTPUTS;
}
static inline bool mix_names_cell(MixEffect effect) {
  return effect == MIX_READS || effect == MIX_WRITES || effect == MIX_MOVES ||
         mix_names_block(effect);
}

#endif
