/* From a program's sources to one module of unoptimised IR with line information. */
#ifndef MLA_FRONT_NATIVE_CLANG_H
#define MLA_FRONT_NATIVE_CLANG_H

#include "front/jit/jit.h"
#include "front/native/flags.h"

/* Clang leaves out static and inline functions that nothing calls, unless `keeps_unused`, which can
 * be slow. Returns null after showing the compiler's messages. The caller owns the module. */
[[nodiscard]] LLVMModuleRef clang_compile(Arena *arena, Jit *jit, const IrOptions *options,
                                          const CompilerFlags *flags, bool keeps_unused,
                                          Diagnostics *diagnostics);

/* The words of the command that reads `source` as clang_compile does, but for the file's name. */
GStrv clang_command(const IrOptions *options, const CompilerFlags *flags, const IrSource *source);
/* `path`, in a form that clang cannot take for a flag. */
const char *clang_file_argument(Arena *arena, const char *path);

#endif
