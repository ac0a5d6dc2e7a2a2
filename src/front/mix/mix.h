/* MIXAL programs as subjects. */
#ifndef MLA_FRONT_MIX_MIX_H
#define MLA_FRONT_MIX_MIX_H

#include "front/subject.h"

constexpr int MIX_SMALLEST_BYTE = 64;
constexpr int MIX_LARGEST_BYTE = 4096;

/* `define N = n`: sets a symbol, overriding the file's EQU. */
typedef struct {
  const char *symbol;
  const Expr *value; /* a number or a function of n */
  Span span;
} MixDefinition;

/* `store "INPUT+1" = keys`: store k puts a run's argument k at an address. */
typedef struct {
  const char *address; /* a MIXAL expression */
  Span span;
} MixStore;

typedef struct {
  const char *name; /* of the listing: the file's name as the spec wrote it */
  Span code;        /* a whole file, or code in a spec. Line 1 starts where it starts */
  Span declaration;
  int byte;
  const MixDefinition *definitions;
  size_t definition_count;
  const MixStore *stores;
  size_t store_count;
  bool default_store; /* the user wrote none, so a program that never names INPUT is a mistake */
  /* `check = sorted`: after each run, the first stored sequence must hold its keys in order. */
  bool check_sorted;
  Span check;
  bool alone; /* it runs without a spec, so it is assembled from location 0 as Knuth says */
} MixOptions;

/* Assembles the program and builds its grammar. Returns null after reporting its mistakes.
 * Whatever `options` points to must live as long as `arena`. */
[[nodiscard]] Subject *mix_subject_new(Arena *arena, const MixOptions *options,
                                       Diagnostics *diagnostics);

#endif
