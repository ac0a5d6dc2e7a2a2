/* A program's `flags`. Checking a spec runs clang on them, so only those pass that can neither run
 * code nor write a file. */
#ifndef MLA_FRONT_NATIVE_FLAGS_H
#define MLA_FRONT_NATIVE_FLAGS_H

#include "front/native/ir.h"

typedef struct {
  GPtrArray *compiler;        /* with paths resolved against the spec's folder */
  GPtrArray *libraries;       /* the names after -l */
  GPtrArray *library_folders; /* after -L */
} CompilerFlags;

/* Returns null after reporting a flag that is refused. */
[[nodiscard]] const CompilerFlags *flags_parse(Arena *arena, const IrOptions *options,
                                               Diagnostics *diagnostics);

/* Loads the libraries into this process, which runs their constructors. */
[[nodiscard]] bool flags_load_libraries(const CompilerFlags *flags, Span place,
                                        Diagnostics *diagnostics);

#endif
