/* Runs a program in the interpreter and as compiled code, and fails the test if they differ. */
#ifndef MLA_TESTS_FRONT_MIX_TWINS_H
#define MLA_TESTS_FRONT_MIX_TWINS_H

#include "front/mix/native.h"
#include "tests/front/mix/harness.h"

typedef struct {
  Trial *trial;
  MixFlow *flow;
  MixMachine *interpreted, *compiled;
  MixNative *native;
  bool keep_registers;
  bool ran_natively; /* the latest run, to its end */
} Twins;

/* For a trial whose program has no mistakes. */
Twins *twins_new(Trial *trial, bool keep_registers);
/* True if the run ends well. One that leaves the grammar widens it, and is repeated. */
bool twins_run(Twins *twins, int64_t n, const Keys *arguments);

#endif
