#include "front/native/host/demangle.h"

#include <stdlib.h>

typedef struct {
  const void *methods;
  const char *name;
} TypeInfo;

char *abi_demangle(const char *symbol, char *buffer, size_t *length,
                   int *status) __asm__("__cxa_demangle");
const TypeInfo *abi_current_exception_type(void) __asm__("__cxa_current_exception_type");

char *demangle(Arena *arena, const char *symbol) {
  char *name =
      g_str_has_prefix(symbol, "_Z") ? abi_demangle(symbol, nullptr, nullptr, nullptr) : nullptr;
  return name ? arena_own(arena, name, free) : arena_text(arena, symbol);
}

const char *demangle_current_exception(void) {
  const TypeInfo *type = abi_current_exception_type();
  return type ? abi_demangle(type->name + (*type->name == '*'), nullptr, nullptr, nullptr)
              : nullptr;
}
