/* GLib, GMP and FLINT cannot return a failed allocation, so it has to end the process. */
#include "cli/command.h"

#include <flint/flint.h>
#include <jansson.h>
#include <string.h>
#include <unistd.h>

static void run_out(void) {
  fputs("mla: error: out of memory\n", stderr);
  _exit(STATUS_MISTAKE);
}

static void *checked(void *block) {
  if (!block)
    run_out();
  return block;
}

static void *allocate(size_t size) { return checked(malloc(MAX(size, 1))); }
static void *resize(void *block, size_t size) { return checked(realloc(block, MAX(size, 1))); }

static void *allocate_zeroed(size_t count, size_t size) {
  return checked(calloc(MAX(count, 1), MAX(size, 1)));
}

static void *resize_for_gmp(void *block, size_t old_size [[maybe_unused]], size_t size) {
  return resize(block, size);
}

static void on_fatal_error(const char *domain, GLogLevelFlags level, const char *message,
                           void *data) {
  if (strstr(message, "allocat"))
    run_out();
  g_log_default_handler(domain, level, message, data);
}

void memory_watch(void) {
  g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_fatal_error, nullptr);
  mp_set_memory_functions(allocate, resize_for_gmp, nullptr);
  __flint_set_memory_functions(allocate, allocate_zeroed, resize, free);
  json_set_alloc_funcs(allocate, free);
}
