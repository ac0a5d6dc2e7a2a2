#include "words/subject.h"

typedef struct {
  Subject base;
  const Encoding *encoding;
  Subject *writer;
} WordsSubject;

static bool compile(Subject *base, Diagnostics *diagnostics) {
  diagnose_error(diagnostics, ((WordsSubject *)base)->encoding->span,
                 "an encoding cannot be trained");
  return false;
}

static bool emit_llvm(Subject *base, FILE *out G_GNUC_UNUSED, Diagnostics *diagnostics) {
  return compile(base, diagnostics);
}

static const SubjectMethods methods = {.compile = compile, .emit_llvm = emit_llvm};

Subject *words_subject_new(Arena *arena, Encoding *encoding, Subject *writer,
                           Diagnostics *diagnostics G_GNUC_UNUSED) {
  WordsSubject *subject = ARENA_NEW(arena, WordsSubject);
  *subject = (WordsSubject){{.methods = &methods,
                             .grammar = encoding->grammar,
                             .summary = "an encoding",
                             .has_chance = writer && writer->has_chance},
                            encoding,
                            writer};
  return &subject->base;
}

const Subject *words_subject_writer(const Subject *subject) {
  return ((const WordsSubject *)subject)->writer;
}
