/* The settings of an encoding, and the source of its words. */
#include "front/words/subject.h"
#include "spec/rules.h"

static const StatementShape shapes[] = {
    {"block", COUNT_ONE, COUNT_MANY, false, "NAME = 9..12"},
    {"z", COUNT_NONE, COUNT_ONE, false, "= COST"},
    {"cost", COUNT_ONE, COUNT_ONE, false, "NAME = COST"},
    {},
};

static Subject *build_writer(const Program *program, const Node *origin) {
  Program writer;
  if (!program_open(&writer, &program->context, origin))
    return nullptr;
  if (writer.language != &encoding_language)
    return writer.language->build(&writer);
  diagnose_error(program->context.diagnostics, origin->span,
                 "words come from a program, not from another encoding");
  return nullptr;
}

static Subject *build(const Program *program) {
  const Node *origin = program->declaration->statement->origin;
  Encoding *encoding = rules_lower(program);
  Subject *writer = origin ? build_writer(program, origin) : nullptr;
  return encoding && (writer || !origin) ? words_subject_new(program->context.arena, encoding,
                                                             writer, program->context.diagnostics)
                                         : nullptr;
}

static Exprs arguments(const Program *program, const Subject *subject, const Context *context) {
  diagnose_error(context->diagnostics, program->declaration->span,
                 "this encoding needs %swords: from a program, as in 'encoding "
                 "NAME of PROGRAM', or from inputs = words(\"FILE\")",
                 subject->grammar->scheme ? "" : "its probabilities, or ");
  return (Exprs){};
}

const Language encoding_language = {
    .setting_noun = "setting of an encoding",
    .shapes = shapes,
    .build = build,
    .arguments = arguments,
};
