/* Checks a spec and lowers it to a plan: plain data that the later stages read.
 * Making a plan reads programs and data, and runs nothing. */
#ifndef MLA_SPEC_PLAN_H
#define MLA_SPEC_PLAN_H

#include "front/subject.h"
#include "input/entropy.h"
#include "model/model.h"
#include "spec/sizes.h"

constexpr int64_t PLAN_SAMPLES_LIMIT = 10000000000;

/* One subject on one input. */
typedef struct {
  const Input *input;
  size_t part_count;
  Exprs arguments;    /* what the subject wants of each input */
  const Input *given; /* as the spec has it; `input` differs where its words had to be sized */
} PlanPair;

typedef struct {
  Subject *subject;
  PlanPair *pairs; /* one for each input */
} PlanSubject;

/* How to train an analysis of the model. Its subjects are in the same order. */
typedef struct {
  PlanSubject *subjects;
  int64_t *sizes; /* ascending; none leaves the choice to mla */
  size_t size_count;
  Span sizes_span;
  uint64_t samples;  /* 0 leaves the choice to mla */
  double precision;  /* wanted of each mean at the largest size, as a share of it; or 0 */
  double budget;     /* the work for what mla chooses, as a multiple of the usual */
  const Expr *limit; /* on the instructions of one run, as a function of n; or null */
} PlanAnalysis;

typedef struct {
  Model model; /* as yet without counts */
  PlanAnalysis *analyses;
  EntropyTask *entropies;
  size_t entropy_count;
  GChecksum *texts; /* of the specs and the overrides that it was made from */
} Plan;

typedef struct {
  const char *const *module_folders; /* searched in order; ends with null */
  const char *const *overrides;      /* each NAME=VALUE, for a `let`; ends with null */
  const char *budget;                /* in place of that of each analysis; or null */
} PlanOptions;

/* Reports every mistake. The plan then holds what was sound, for further checks but not to run. */
[[nodiscard]] Plan *plan_build(Arena *arena, const Source *spec, const PlanOptions *options,
                               Diagnostics *diagnostics);

/* The shortest spec for a program, or null if the path's ending is that of no language. */
const Source *plan_spec_for_program(Arena *arena, const char *path);

/* The text of a first spec for a program, with its guesses in comments; or null after reporting why
 * there is none. One that does not compile is returned after reporting its mistakes. */
[[nodiscard]] const char *plan_draft(Arena *arena, const char *const *paths, const char *flags,
                                     const PlanOptions *options, Diagnostics *diagnostics);

/* A list from the command line, such as "5000, 10^6" or "16..1024 times 2". */
Exprs plan_parse_sizes(Arena *arena, const Source *text, Diagnostics *diagnostics);
/* The same as ranges, in which one without a step is not written out. */
SizeSelection plan_parse_size_ranges(Arena *arena, const Source *text, Diagnostics *diagnostics);
/* A list of functions of n from the command line. */
Exprs plan_parse_basis(Arena *arena, const Source *text, Diagnostics *diagnostics);
/* A list of costs from the command line, which may use the declared ones. */
NamedCosts plan_parse_costs(Arena *arena, const Source *text, NamedCosts declared,
                            Diagnostics *diagnostics);

#endif
