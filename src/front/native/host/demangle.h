/* C++ names as people write them. The C++ library is there because LLVM needs it. */
#ifndef MLA_FRONT_NATIVE_HOST_DEMANGLE_H
#define MLA_FRONT_NATIVE_HOST_DEMANGLE_H

#include "base/arena.h"

/* Other names stay as they are. */
char *demangle(Arena *arena, const char *symbol);
/* The type of the exception that is being handled, or null. It is never freed. */
const char *demangle_current_exception(void);

#endif
