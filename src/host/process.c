/* What a program may ask of its process, which here is a worker that must live on. */
#include "host/hooks.h"
#include "host/running.h"

#include <unistd.h>

G_GNUC_NORETURN void abi_throw(void *exception, void *type,
                               void (*destroy)(void *exception)) __asm__("__cxa_throw");

static void stop_exiting(int status) { guard_stop("the program called exit(%d)", status); }
static void stop_aborting(void) { guard_stop("the program called abort()"); }

static void stop_asserting(const char *condition, const char *file, unsigned line) {
  guard_stop("the assertion '%s' failed at %s:%u", condition, file, line);
}

static void throw_noted(void *exception, void *type, void (*destroy)(void *exception)) {
  host_running->threw = true;
  abi_throw(exception, type, destroy);
}

static int do_nothing(void) { return 0; }

/* The system does not write to a protected page, as the program itself would. */
static void admit(void *bytes, size_t size) {
  if (host_running->ready)
    snapshot_admit(host_running->ready, bytes, size);
}

static ssize_t read_bytes(int file, void *bytes, size_t size) {
  admit(bytes, size);
  return read(file, bytes, size);
}

static size_t read_items(void *items, size_t size, size_t count, FILE *stream) {
  admit(items, size * count);
  return fread(items, size, count, stream);
}

const Hook process_hooks[] = {
    HOOK("exit", stop_exiting, 0),
    HOOK("_exit", stop_exiting, 0),
    HOOK("_Exit", stop_exiting, 0),
    HOOK("quick_exit", stop_exiting, 0),
    HOOK("abort", stop_aborting, 0),
    HOOK("__assert_fail", stop_asserting, 0),
    HOOK("__cxa_throw", throw_noted, HOOK_THROWS),
    HOOK("atexit", do_nothing, 0),
    HOOK("__cxa_atexit", do_nothing, 0),
    HOOK("__cxa_thread_atexit", do_nothing, 0),
    HOOK("sleep", do_nothing, 0),
    HOOK("usleep", do_nothing, 0),
    HOOK("nanosleep", do_nothing, 0),
    /* These would leave the library with buffers that the next run overwrites. */
    HOOK("setbuf", do_nothing, 0),
    HOOK("setvbuf", do_nothing, 0),
    HOOK("_ZNSt8ios_base15sync_with_stdioEb", do_nothing, 0),
    HOOK("read", read_bytes, HOOK_UNCOSTED),
    HOOK("fread", read_items, HOOK_UNCOSTED),
    {0},
};

const Hook *hook_find(const char *symbol) {
  static const Hook *const tables[] = {memory_hooks, string_hooks, chance_hooks, process_hooks};
  for (size_t k = 0; k < G_N_ELEMENTS(tables); k++)
    for (const Hook *hook = tables[k]; hook->symbol; hook++)
      if (*hook->symbol == *symbol && g_pattern_match_simple(hook->symbol, symbol))
        return hook;
  return NULL;
}
