/* Runs a user's compiled program inside a worker: hands it its arguments, starts every run from the
 * same state, and turns whatever goes wrong into a fault. Nothing here knows LLVM. */
#ifndef MLA_FRONT_NATIVE_HOST_HOST_H
#define MLA_FRONT_NATIVE_HOST_HOST_H

#include "front/native/host/element.h"
#include "front/native/host/region.h"
#include "front/subject.h"

/* Amounts that library calls add up. They are a program's first counters. */
typedef enum { METER_ALLOCATED, METER_COPIED, METER_SCANNED, METER_COUNT } Meter;

typedef enum { PHASE_CONSTRUCT, PHASE_PREPARE, PHASE_SETUP, PHASE_RUN, PHASE_COUNT } Phase;

/* Where compiled code finds an argument: a number, or the address of an array. */
typedef union {
  void *array;
  long double widest;
} ArgumentSlot;

/* Slot k gets a run's argument k. */
typedef struct {
  Element element;
  bool is_array;
  bool for_prepare; /* else it is made anew for each run */
  Span span;
} HostArgument;

typedef struct {
  void (*phases[PHASE_COUNT])(ArgumentSlot *slots); /* null where there is nothing to call */
  const Region *globals;                            /* those that can change */
  size_t global_count;
  uint64_t *counters;
  size_t counter_count;
  const HostArgument *arguments; /* if it calls mla_draw, a run has the keys as one more */
  size_t argument_count;
  size_t origin;       /* unused elements before an array's first key */
  size_t memory_limit; /* in bytes */
  Span check;          /* of `check = sorted`, or no place */
  size_t checked;      /* the argument that it is about */
  bool catches;        /* its counts stay right if an exception is thrown and caught */
  Word *word;          /* for mla_emit, or null */
} HostProgram;

typedef struct Host Host;

/* Runs none of the program. Returns null if its memory cannot be reserved. */
Host *host_new(Arena *arena, const HostProgram *program);

/* Leaves the run's counts in the program's counters. Call it only in a worker: it takes over the
 * process's signals and standard streams, and after a fault the process is fit only to report. */
[[nodiscard]] bool host_run(Host *host, const Run *run, Fault *fault);

#endif
