/* C, C++ and LLVM IR programs as subjects.
 *
 * The unoptimised code gives the grammar and takes the counters; only then is it optimised. So the
 * counts are those of the program as written, at nearly the speed of the program as shipped. */
#ifndef MLA_IR_IR_H
#define MLA_IR_IR_H

#include "host/host.h"
#include "lang/syntax.h"

typedef enum { IR_C, IR_CXX, IR_LLVM } IrLanguage;

typedef struct {
  IrLanguage language;
  const char *name; /* as the spec wrote it */
  const char *path; /* NULL for code in a spec */
  Span code;        /* no place for bitcode */
  Span mention;
} IrSource;

typedef struct {
  const IrSource *sources;
  size_t source_count;
  Span declaration;
  const char *flags; /* for clang, or NULL */
  Span flags_span;
  const char *const *header_folders; /* searched last; ends with NULL */
  Nodes calls[PHASE_COUNT];          /* each a NODE_CALL; without any to run, one is guessed */
  Element element;                   /* of arrays whose parameter does not tell */
  size_t origin, memory_limit;
  Span check; /* of `check = sorted`, or no place */
} IrOptions;

/* Compiles the program and builds its grammar, running none of it. Returns NULL after reporting its
 * mistakes. Whatever `options` points to must live as long as `arena`. */
Subject *ir_subject_new(Arena *arena, const IrOptions *options, Diagnostics *diagnostics);

/* An argument that is left to the input, as opposed to a function or a string. */
typedef struct {
  const Node *node;
  HostArgument use;
} IrValue;

/* What a run must be handed, in order. */
const IrValue *ir_subject_values(const Subject *subject, size_t *count);

/* The calls that `run` could make of each function that takes keys and a size, likeliest first, as
 * in "sort(keys, n)". Ends with NULL; is NULL after reporting that the program does not compile. */
const char *const *ir_suggest_calls(Arena *arena, const IrOptions *options,
                                    Diagnostics *diagnostics);

#endif
