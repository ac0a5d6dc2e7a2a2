/* Where the expressions and statements of a program's C and C++ files stand, as libclang has it.
 *
 * Child processes parse the files while clang compiles them. So the second parse adds little time,
 * and leaves neither its memory nor its signal handlers in the process that runs the program. */
#ifndef MLA_FRONT_NATIVE_RANGES_H
#define MLA_FRONT_NATIVE_RANGES_H

#include "front/native/flags.h"
#include "grammar/grammar.h"

typedef struct RangeParsers RangeParsers;

/* Those that still run when `arena` is freed are ended. */
RangeParsers *ranges_start(Arena *arena, const IrOptions *options, const CompilerFlags *flags);

/* Waits for the parsers, and gives their ranges to the listings whose text they have read. Returns
 * false after reporting that one has failed. */
[[nodiscard]] bool ranges_finish(RangeParsers *parsers, Grammar *grammar, Diagnostics *diagnostics);

#endif
