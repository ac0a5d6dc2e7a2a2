/* What a program may ask of its process, which here is a worker that must live on. */
#include "front/native/host/hooks.h"
#include "front/native/host/running.h"

#include <errno.h>
#include <unistd.h>

[[noreturn]] void abi_throw(void *exception, void *type,
                            void (*destroy)(void *exception)) __asm__("__cxa_throw");
void *abi_read_stream(void *stream, char *bytes, ssize_t size) __asm__("_ZNSi4readEPcl");
const void *abi_classic_locale(void) __asm__("_ZNSt6locale7classicEv");
const void *abi_ctype_of(const void *locale) __asm__("_ZSt9use_facetISt5ctypeIcEERKT_RKSt6locale");
void abi_fill_widen_table(const void *ctype) __asm__("_ZNKSt5ctypeIcE13_M_widen_initEv");
void abi_fill_narrow_table(const void *ctype) __asm__("_ZNKSt5ctypeIcE14_M_narrow_initEv");

void process_warm_library(void) {
  const void *ctype = abi_ctype_of(abi_classic_locale());
  abi_fill_widen_table(ctype);
  abi_fill_narrow_table(ctype);
}

void process_close_files(Host *host) {
  for (guint k = 0; k < host->open_files->len; k++)
    fclose(g_array_index(host->open_files, OpenFile, k).stream);
  g_array_set_size(host->open_files, 0);
}

void process_keep_library(Host *host) {
  for (guint k = 0; k < host->open_files->len; k++) {
    OpenFile *file = &g_array_index(host->open_files, OpenFile, k);
    file->position = ftello(file->stream);
  }
}

void process_reset_library(Host *host) {
  for (guint k = host->open_files->len; k-- > 0;) {
    OpenFile file = g_array_index(host->open_files, OpenFile, k);
    if (file.is_shared) {
      clearerr(file.stream);
      (void)fseeko(file.stream, file.position, SEEK_SET);
    } else {
      fclose(file.stream);
      g_array_remove_index_fast(host->open_files, k);
    }
  }
  host->token_rest = nullptr;
  errno = 0;
}

static FILE *open_file(const char *path, const char *mode) {
  OpenFile file = {fopen(path, mode), !host_running->ready, 0};
  if (file.stream)
    g_array_append_val(host_running->open_files, file);
  return file.stream;
}

/* A shared file stays open for the next run, and so do the standard streams. */
static int close_file(FILE *stream) {
  GArray *files = host_running->open_files;
  if (stream == stdin || stream == stdout || stream == stderr)
    return 0;
  for (guint k = 0; k < files->len; k++) {
    OpenFile file = g_array_index(files, OpenFile, k);
    if (file.stream == stream && file.is_shared && host_running->ready)
      return 0;
    if (file.stream == stream)
      g_array_remove_index_fast(files, k);
  }
  return fclose(stream);
}

static void stop_dividing(void) { guard_stop("the program crashed: it divided by zero"); }
static void stop_exiting(int status) { guard_stop("the program called exit(%d)", status); }
static void stop_aborting(void) { guard_stop("the program called abort()"); }

static void stop_asserting(const char *condition, const char *file, unsigned line) {
  guard_stop("the assertion '%s' failed at %s:%u", condition, file, line);
}

static void refuse(const char *reason) {
  fault_set(host_running->fault, STATUS_MISTAKE, NO_SPAN, "%s", reason);
  guard_escape();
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

static ssize_t read_bytes_at(int file, void *bytes, size_t size, off_t offset) {
  admit(bytes, size);
  return pread(file, bytes, size, offset);
}

static void *read_stream(void *stream, char *bytes, ssize_t size) {
  admit(bytes, (size_t)size);
  return abi_read_stream(stream, bytes, size);
}

const Hook process_hooks[] = {
    HOOK(ZERO_DIVISOR_SYMBOL, stop_dividing, 0),
    HOOK("exit", stop_exiting, 0),
    HOOK("_exit", stop_exiting, 0),
    HOOK("_Exit", stop_exiting, 0),
    HOOK("quick_exit", stop_exiting, 0),
    HOOK("mla_refuse", refuse, 0),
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
    HOOK("pread", read_bytes_at, HOOK_UNCOSTED),
    HOOK("_ZNSi4readEPcl", read_stream, HOOK_UNCOSTED | HOOK_THROWS),
    HOOK("fopen", open_file, HOOK_UNCOSTED),
    HOOK("fopen64", open_file, HOOK_UNCOSTED),
    HOOK("fclose", close_file, HOOK_UNCOSTED),
    {},
};

const Hook *hook_find(const char *symbol) {
  static const Hook *const tables[] = {memory_hooks, string_hooks, chance_hooks, emit_hooks,
                                       process_hooks};
  for (size_t k = 0; k < G_N_ELEMENTS(tables); k++)
    for (const Hook *hook = tables[k]; hook->symbol; hook++)
      if (*hook->symbol == *symbol && g_pattern_match_simple(hook->symbol, symbol))
        return hook;
  return nullptr;
}
