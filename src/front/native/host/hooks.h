/* Library functions that an analyzed program gets in another form: to keep its memory apart, to
 * charge for bytes, to make its chance repeatable, and to keep it from ending the worker. */
#ifndef MLA_FRONT_NATIVE_HOST_HOOKS_H
#define MLA_FRONT_NATIVE_HOST_HOOKS_H

#include "front/native/host/host.h"

typedef enum {
  HOOK_ALLOCATES = 1 << METER_ALLOCATED,
  HOOK_COPIES = 1 << METER_COPIED,
  HOOK_SCANS = 1 << METER_SCANNED,
  HOOK_CHANCE = 1 << METER_COUNT, /* its result differs between runs on one input */
  HOOK_THROWS = HOOK_CHANCE << 1,
  HOOK_UNCOSTED = HOOK_THROWS << 1,
} HookTrait;

typedef struct {
  const char *symbol;
  void (*function)(void);
  unsigned traits;
} Hook;

#define HOOK(symbol, function, traits) {symbol, (void (*)(void))(function), traits}

/* Called in place of a division by zero. */
#define ZERO_DIVISOR_SYMBOL "mla.zero_divisor"
#define EMIT_SYMBOL "mla_emit"

/* Each ends with a hook that has no symbol. */
extern const Hook memory_hooks[], string_hooks[], chance_hooks[], process_hooks[], emit_hooks[];

/* null if the symbol keeps its meaning. */
const Hook *hook_find(const char *symbol);

#endif
