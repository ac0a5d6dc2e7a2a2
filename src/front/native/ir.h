/* C, C++ and LLVM IR programs as subjects.
 *
 * The unoptimised code gives the grammar and takes the counters; only then is it optimised. So the
 * counts are those of the program as written, at nearly the speed of the program as shipped. */
#ifndef MLA_FRONT_NATIVE_IR_H
#define MLA_FRONT_NATIVE_IR_H

#include "front/native/host/host.h"
#include "lang/syntax.h"

typedef enum { IR_C, IR_CXX, IR_LLVM } IrLanguage;

typedef struct {
  IrLanguage language;
  const char *name; /* as the spec wrote it */
  const char *path; /* null for code in a spec */
  Span code;        /* no place for bitcode */
  Span mention;
} IrSource;

typedef struct {
  const IrSource *sources;
  size_t source_count;
  Span declaration;
  const char *flags; /* for clang, or null */
  Span flags_span;
  const char *const *header_folders; /* searched last; ends with null */
  Nodes calls[PHASE_COUNT];          /* each a NODE_CALL; without any to run, one is guessed */
  Element element;                   /* of arrays whose parameter does not tell */
  size_t origin, memory_limit;
  Span check; /* of `check = sorted`, or no place */
} IrOptions;

/* Compiles the program and builds its grammar, running none of it. Returns null after reporting its
 * mistakes. Whatever `options` points to must live as long as `arena`. */
[[nodiscard]] Subject *ir_subject_new(Arena *arena, const IrOptions *options,
                                      Diagnostics *diagnostics);

/* An argument that is left to the input, as opposed to a function or a string. */
typedef struct {
  const Node *node;
  HostArgument use;
} IrValue;

/* What a run must be handed, in order. */
const IrValue *ir_subject_values(const Subject *subject, size_t *count);

/* A call that `run` could make. */
typedef struct {
  const char *name, *call, *signature; /* "sort", "sort(keys, n)", "sort(int *, int)" */
  const char **parts;                  /* of the input that it needs: "keys = permutation" */
  const char **doubts;                 /* what each parameter is taken for */
  size_t part_count, doubt_count;
  const char *comparator, *element; /* null where none is needed */
  bool has_keys, has_range, counts_from_one;
  bool is_plain; /* it passes nothing but the keys and the size */
  int likelihood;
  size_t reach; /* the amount of code, which breaks ties */
} IrGuess;

typedef struct {
  IrGuess *items;         /* likeliest first */
  const char **functions; /* all of the program's own */
  size_t count, function_count;
  const char *unfit; /* a function that may be the point, but that `run` cannot call; or null */
  bool is_clear;     /* the first can be run without asking */
} IrGuesses;

/* There are none after reporting why. */
IrGuesses ir_suggest_calls(Arena *arena, const IrOptions *options, Diagnostics *diagnostics);

/* By the ending of a file, or else by the tag of code in a spec. */
IrLanguage ir_language_of(const char *text, bool is_file);

#endif
