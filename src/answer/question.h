/* What an analysis asks of one subject, bound to that subject's grammar. */
#ifndef MLA_ANSWER_QUESTION_H
#define MLA_ANSWER_QUESTION_H

#include "answer/algebra/assume.h"
#include "answer/fit/fit.h"
#include "model/model.h"

typedef struct {
  const Cost **costs;    /* one for each of the subject's */
  const Cost **expected; /* and one for each of its expectations */
  const Cost **profiles; /* and for each of its profiles */
  const Cost *marker;    /* or null */
  FitOptions fit;
  const Profile *profile; /* if there are assumptions */
} Question;

/* Returns null after reporting what does not bind, and assumptions that do not solve. */
[[nodiscard]] const Question *question_bind(Arena *arena, const ModelAnalysis *analysis,
                                            const ModelSubject *subject, Diagnostics *diagnostics);

/* Reports costs and bases that do not suit these sizes. */
[[nodiscard]] bool question_check_sizes(const Question *question, const ModelSubject *subject,
                                        const int64_t *sizes, size_t count,
                                        Diagnostics *diagnostics);

#endif
