/* `program` and `encoding` declarations: what all languages share, and what each must supply. */
#ifndef MLA_SPEC_PROGRAM_H
#define MLA_SPEC_PROGRAM_H

#include "front/subject.h"
#include "spec/parts.h"
#include "spec/shape.h"

/* A file of a program, or code that stands in the spec. */
typedef struct {
  const char *name; /* as the spec wrote it */
  const char *path; /* null for code in the spec */
  Span code;        /* no place for a file that is not text */
} ProgramSource;

typedef struct Language Language;
typedef struct Draft Draft;

/* A program with its arguments, as an analysis names it. */
typedef struct {
  const Language *language;
  const Declaration *declaration;
  Context context; /* of its block, with its own costs */
  Statements settings;
  ProgramSource *sources;
  size_t source_count;
} Program;

/* The settings that every language has; they end its table. */
#define PROGRAM_SHAPES                                                                             \
  {"z", COUNT_NONE, COUNT_ONE, false, "= COST"},                                                   \
      {"check", COUNT_NONE, COUNT_ONE, false, "= sorted"},                                         \
      {"cost", COUNT_ONE, COUNT_ONE, false, "NAME = COST"}, {}

struct Language {
  const char *const *tags;    /* that stand before code in a spec; ends with null */
  const char *const *endings; /* of its files; ends with null */
  const char *binary_ending;  /* of those that `build` reads itself, or null */
  const char *setting_noun;
  const StatementShape *shapes;
  /* Returns null after reporting the mistakes. */
  Subject *(*build)(const Program *program);
  /* What the subject wants of each input, whose parts `context` declares. A mistake leaves null. */
  Exprs (*arguments)(const Program *program, const Subject *subject, const Context *context);
  /* Fills in the guesses of `mla new`. Returns false after reporting why there are none. */
  bool (*suggest)(Draft *draft);
};

extern const Language mix_language, ir_language, encoding_language;

/* By the path's ending, or null after listing those that are known. */
[[nodiscard]] const Language *program_language_for_path(const char *path, Diagnostics *diagnostics);
/* A name that a spec can declare, for a path with an ending. */
const char *program_name_for_path(Arena *arena, const char *path);
/* Sets the code of a file that is text. Returns false after reporting why it cannot. */
[[nodiscard]] bool program_read_source(ProgramSource *source, const Language *language,
                                       Arena *arena, Span mention, Diagnostics *diagnostics);

/* Checks what can be checked without the arguments and the files. */
void program_check(const Context *context, const Declaration *declaration);
/* Reads the program that `use` names. Returns false after reporting why it cannot. */
bool program_open(Program *program, const Context *context, const Node *use);
/* What the program wants of an input. None after reporting what it cannot get. */
Exprs program_arguments(const Program *program, const Subject *subject, Parts parts,
                        const char *input, Span mention);

/* For the languages: the place of `check = sorted`, or no place if it is absent or wrong. */
Span program_sorted_check(const Program *program);

#endif
