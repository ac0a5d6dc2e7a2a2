/* The state of a host, for the files of this folder. */
#ifndef MLA_FRONT_NATIVE_HOST_RUNNING_H
#define MLA_FRONT_NATIVE_HOST_RUNNING_H

#include "front/native/host/heap.h"
#include "front/native/host/host.h"
#include "front/native/host/snapshot.h"
#include "input/random.h"

#include <setjmp.h>
#include <signal.h>

typedef struct {
  FILE *stream;
  bool is_shared; /* a constructor or 'prepare' opened it, for many runs, */
  off_t position; /* and left it here */
} OpenFile;

struct Host {
  HostProgram program;
  Heap *heap;
  ArgumentSlot *slots;
  Snapshot *pristine; /* the globals before their constructors */
  Snapshot *ready;    /* what each run starts from */
  size_t ready_heap;  /* the bytes of the heap in it */
  const void *prepared_input;
  int64_t prepared_n;
  bool constructs_each_run;

  const Run *run;
  Fault *fault;
  volatile Phase phase;
  uint64_t seed; /* of this phase */
  Random random;
  uint64_t draws, clock;
  bool used_chance, threw;
  char *token_rest;   /* of strtok */
  GArray *open_files; /* of OpenFile */

  sigjmp_buf escape;
  volatile sig_atomic_t ticks; /* of processor time */
  volatile sig_atomic_t idle_seconds;
  const char *stack_start;
};

/* The host whose program is being run, or null. Library functions and signal handlers have no
 * parameter to find it by. */
extern Host *host_running;

/* Calls `body`, and returns false with the host's fault set if it crashes, passes the run's limit
 * or stops. */
bool guard_call(Host *host, void (*body)(Host *host));
/* Ends the guarded call: with the fault as it is, or with a fault of the program's. */
[[noreturn]] void guard_escape(void);
[[noreturn]] void guard_stop(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Fills the tables that the C++ library fills on first use, or a worker's first run would differ.
 */
void process_warm_library(void);
void process_close_files(Host *host);
/* Makes the library's present state the one that runs start from. */
void process_keep_library(Host *host);
/* Undoes what the last run left in the C library. */
void process_reset_library(Host *host);

/* From the running program's heap; past its limit, these stop the run. */
void *memory_take(size_t size, size_t alignment, bool zeroed);
char *memory_copy_text(const char *text, size_t length);

static inline void meter_add(Meter meter, size_t amount) {
  host_running->program.counters[meter] += amount;
}

#endif
