/* What every front end offers: a grammar, and a function from an input to rule counts. Nothing
 * after a front end knows which kind of subject it has.
 *
 * A front end embeds a Subject at the start of its own state, which an arena owns. */
#ifndef MLA_FRONT_SUBJECT_H
#define MLA_FRONT_SUBJECT_H

#include "base/diagnostics.h"
#include "front/word.h"
#include "grammar/grammar.h"
#include "input/keys.h"
#include "model/levels.h"

/* What a run may use of the stack. */
constexpr int RUN_STACK_BYTES = 256 << 20;

/* Further inputs like a run's own, for a program that trains itself. */
typedef struct Supply Supply;
struct Supply {
  const void *input; /* the same for all runs on one distribution */
  uint64_t seed;     /* the same for all runs at one size */
  /* The arguments that a number stands for, valid until the next draw; or null with a fault. */
  const Keys *(*draw)(Supply *supply, uint64_t number, Fault *fault);
};

typedef struct {
  int64_t n;
  const Keys *arguments; /* in the order that the front end's options gave them */
  uint64_t seed;         /* for the program's own random numbers */
  uint64_t step_limit;   /* a run of many more instructions than this is a fault */
  Supply *supply;
} Run;

/* Expected counts are in fixed point, with this for 1. */
constexpr int WEIGHED_UNIT = 1 << 24;

typedef enum {
  RUN_DONE,
  RUN_FAULTED,
  RUN_OUTSIDE_GRAMMAR, /* it needs a rule that the grammar lacks: see `widen` */
  RUN_AMBIGUOUS,       /* its word has several parses, and there are no `probabilities` */
  RUN_WEIGHED,         /* done, with expected counts under the `probabilities` */
} RunOutcome;

typedef struct Subject Subject;

typedef struct {
  /* Makes the code for the current grammar, and runs none of the user's. It is called before
   * workers fork, and does nothing if that code exists. */
  bool (*compile)(Subject *subject, Diagnostics *diagnostics);
  /* Sets `counts[r]` for every rule r. It is called in a worker, mostly with the same n as the
   * time before; its result depends on `run` alone. */
  RunOutcome (*run)(Subject *subject, const Run *run, uint64_t *counts, Fault *fault);
  /* Replaces `grammar` with one that has all the rules of a run that was outside it. The order of
   * rules depends on the set of them alone. null if no run can be outside. */
  bool (*widen)(Subject *subject, const Run *run, Fault *fault);
  /* Prints the optimised LLVM IR that counts. */
  bool (*emit_llvm)(Subject *subject, FILE *out, Diagnostics *diagnostics);
} SubjectMethods;

struct Subject {
  const SubjectMethods *methods;
  const Grammar *grammar; /* has marks for `instructions`, the measure of a run's work */
  const char *summary;    /* for the plan: "MIX, 12 instructions, byte size 64" */
  bool has_chance;        /* runs on one input may differ */
  const char *digest; /* of its code, where the grammar's listings do not hold it all; or null */
  bool draws;     /* from its supply; of data, the later half is then kept from its runs for that */
  bool has_words; /* an encoding: `length` measures its work instead, with */
  uint64_t writer_work; /* the instructions that it took to write the latest word */
  const Levels *levels; /* for a scheme: the latest word's counts by depth */

  /* How a program can write words: by mla_emit, or by a letter for each line that it runs. */
  bool emits, traces;
  /* An encoding sets these before `compile`. Each run then leaves its word there. */
  Word *word;
  const uint8_t *line_letters; /* by line, for all of the listing; 0 for no letter */

  const double *probabilities; /* by rule, or null; training sets them before a run */
};

#endif
