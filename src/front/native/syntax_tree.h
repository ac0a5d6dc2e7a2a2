/* One parse by libclang, reduced to ranges. */
#ifndef MLA_FRONT_NATIVE_SYNTAX_TREE_H
#define MLA_FRONT_NATIVE_SYNTAX_TREE_H

#include "front/native/flags.h"

/* The text of each file, and the bytes of its SourceRanges, in any order and with duplicates. */
#define FILE_RANGES_TYPE "a(say)"

/* Adds to `files`, which is of that type, `source` and the user's headers that it includes. Returns
 * false if they have an error. Libclang installs signal handlers. */
[[nodiscard]] bool syntax_tree_add_ranges(GVariantBuilder *files, const IrOptions *options,
                                          const CompilerFlags *flags, const IrSource *source);

#endif
