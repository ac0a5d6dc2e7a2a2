/* A MIX computer with a program and its input in memory.
 *
 * Memory may have millions of cells, so whoever writes to it says where, and only those pages are
 * restored for the next run. */
#ifndef MLA_FRONT_MIX_MACHINE_H
#define MLA_FRONT_MIX_MACHINE_H

#include "front/mix/devices.h"
#include "front/mix/layout.h"

constexpr int MIX_PAGE_CELLS = 64;

typedef struct {
  int64_t byte;
  const MixLayout *layout;
  MixRegisters registers;
  void *cells;
  MixDevices *devices; /* at first, connected to nothing */
  bool *is_dirty;      /* by page */
  uint32_t *dirty_pages;
  size_t dirty_count;
  int64_t *loaded; /* the addresses of the layout's words, which must go when it does */
  size_t loaded_count;
  struct MixDecoded *decoded;       /* the interpreter's notes on this layout, or null */
  uint64_t *moved_words;            /* by statement; kept for the lines that count their words */
  uint64_t stray_steps, stray_time; /* of instructions in cells that hold no line */
  /* What the stores were last found to have room for, in this layout; by store. */
  size_t *checked_lengths;
  bool checked;
  uint64_t key_digest; /* of the sequence that `check` looks at, whatever its order */
} MixMachine;

MixMachine *mix_machine_new(Arena *arena, const MixProgram *program);
void mix_machine_set_layout(MixMachine *machine, const MixLayout *layout);

/* Clears the machine, and loads the layout's words and the run's arguments. */
[[nodiscard]] bool mix_machine_load(MixMachine *machine, const Run *run, Fault *fault);
/* For `check = sorted`, after a run. */
[[nodiscard]] bool mix_machine_check_sorted(const MixMachine *machine, const Run *run,
                                            Fault *fault);

/* Performs IN, OUT or IOC for compiled code, which passes the machine's own cells. Returns 0 if
 * that is a fault, or would overwrite an instruction. */
int64_t mix_machine_operate(MixMachine *machine, void *cells, int64_t code, int64_t unit, int64_t m,
                            MixWord x);

/* Notes that `count` cells from `address` on, all within memory, may be written. */
static inline void mix_machine_touch(MixMachine *machine, int64_t address, int64_t count) {
  uint64_t end = count > 0 ? (uint64_t)(address + count - 1) / MIX_PAGE_CELLS + 1 : 0;
  for (uint64_t page = (uint64_t)address / MIX_PAGE_CELLS; page < end; page++)
    if (!machine->is_dirty[page]) {
      machine->is_dirty[page] = true;
      machine->dirty_pages[machine->dirty_count++] = (uint32_t)page;
    }
}

#endif
