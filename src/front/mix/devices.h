/* MIX's 21 devices, with the file formats of GNU MDK. They are never busy.
 *
 * A run may be started again at any point, so the devices remember what they have read, show no
 * line twice, and change no file before mix_devices_save. */
#ifndef MLA_FRONT_MIX_DEVICES_H
#define MLA_FRONT_MIX_DEVICES_H

#include "base/diagnostics.h"
#include "front/mix/semantics.h"

/* Tapes come first. */
enum { MIX_DISK = 8, MIX_READER = 16, MIX_PUNCH, MIX_PRINTER, MIX_TERMINAL, MIX_PAPER_TAPE };

/* Any may be null. With none, as in an analysis, tapes and disks start empty, text is thrown away,
 * and there is none to read. */
typedef struct {
  const char *folder; /* has the files of all units but the terminal */
  FILE *in, *out;     /* serve the units of text that have no file */
} MixConnections;

typedef struct MixDevices MixDevices;

MixDevices *mix_devices_new(Arena *arena, int64_t byte, MixConnections connections);
/* Puts all as it was before the first run. */
void mix_devices_reset(MixDevices *devices);

static inline int64_t mix_block_size(int64_t unit) {
  return unit < MIX_READER ? 100 : unit < MIX_PRINTER ? 16 : unit == MIX_PRINTER ? 24 : 14;
}

/* Performs IN, OUT or IOC, whose block is within `cells`. A fault gets no span. */
[[nodiscard]] bool mix_devices_operate(MixDevices *devices, void *cells, int64_t code,
                                       int64_t number, int64_t m, MixWord x, Fault *fault);

/* The text that the run has written to a unit, or null. */
const char *mix_devices_text(const MixDevices *devices, int64_t unit);
/* Writes the files of the units that the run has written to, and warns of lines that were cut. */
void mix_devices_save(const MixDevices *devices, Diagnostics *diagnostics);

#endif
