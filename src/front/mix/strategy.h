/* Decides what compiled code must check and count, so that its loops do as little of either as
 * they can.
 *
 * Compiled code never reports a fault and never hands over its state. Whenever a check fails it
 * gives up, and the run starts again. So a check may be stricter than the machine is. */
#ifndef MLA_FRONT_MIX_STRATEGY_H
#define MLA_FRONT_MIX_STRATEGY_H

#include "front/mix/flow.h"

/* From `low` to `high`, both included; empty if low > high. */
typedef struct {
  int64_t low, high;
} MixRange;

/* One test of an index register that covers several nearby accesses. Those that read must stay in
 * memory. Those that write must stay in the guard's *window*: cells without code, which are
 * cleared after the run. */
typedef struct {
  size_t line;            /* where it is tested */
  int64_t index;          /* the register; 0 if the whole address of a patched line is tested */
  bool from_address;      /* the accesses are relative to that line's address as well */
  MixRange reads, writes; /* offsets */
} MixGuard;

typedef struct {
  size_t guard;      /* for the cell that it names, or MIX_NONE if its address is fixed */
  size_t move_guard; /* for where MOVE writes */
} MixLinePlan;

typedef struct {
  bool compiled;
  size_t counter; /* MIX_NONE if Kirchhoff's law gives its count */
  /* For an edge that leads back: the fewest instructions from one use to the next, and whether
   * it closes an innermost loop that cannot go on for long, and so needs no test of the limit. */
  uint64_t cycle_length;
  bool bounded;
} MixEdgePlan;

typedef struct {
  const MixFlow *flow;
  MixLinePlan *lines;
  MixEdgePlan *edges;
  MixGuard *guards;
  size_t guard_count, counter_count;
} MixStrategy;

const MixStrategy *mix_strategy_new(Arena *arena, const MixFlow *flow);

/* A guard passes no value beyond this, so a small step after it cannot overflow. */
static inline int64_t mix_guard_limit(int64_t byte) { return byte * byte - 17; }
/* The values that pass, when the accesses are relative to `base`. */
MixRange mix_guard_range(const MixGuard *guard, int64_t byte, int64_t base, MixRange window);

static inline bool mix_range_is_empty(MixRange range) { return range.low > range.high; }
static inline int64_t mix_range_size(MixRange range) { return MAX(range.high - range.low + 1, 0); }
MixRange mix_range_hull(MixRange a, MixRange b);

/* The index register that a line changes, or 0. */
int64_t mix_changed_index(const MixLine *line);
/* The constant that it adds to that register, or 0. */
int64_t mix_index_step(const MixLine *line);

/* The number of cells from its address on that a line reads or writes. Devices check their own. */
static inline int64_t mix_cells_named(const MixLine *line) {
  return line->effect == MIX_MOVES ? line->instruction.field
                                   : line->effect == MIX_READS || line->effect == MIX_WRITES;
}

#endif
