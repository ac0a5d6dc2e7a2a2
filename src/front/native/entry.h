/* The functions through which the host enters a program: one for each phase, which makes that
 * phase's calls with arguments from the host's slots. */
#ifndef MLA_FRONT_NATIVE_ENTRY_H
#define MLA_FRONT_NATIVE_ENTRY_H

#include "front/native/catalog.h"
#include "front/native/ir.h"

typedef struct {
  IrValue *values;
  size_t value_count;
  size_t checked; /* the first array that `run` is handed; NO_INDEX without one */
} Entries;

/* The symbol of a phase's function, which is absent if the phase has nothing to call. */
const char *entry_symbol(Phase phase);

/* Whether the catalog has every function that the calls might mean. */
bool entries_can_resolve(const Catalog *catalog, const IrOptions *options);
/* Returns false after reporting the calls that do not fit. */
[[nodiscard]] bool entries_add(Entries *entries, LLVMModuleRef module, const Catalog *catalog,
                               const IrOptions *options, Diagnostics *diagnostics);

#endif
