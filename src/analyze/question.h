/* What an analysis asks of one subject, bound to that subject's grammar. */
#ifndef MLA_ANALYZE_QUESTION_H
#define MLA_ANALYZE_QUESTION_H

#include "algebra/assume.h"
#include "fit/fit.h"
#include "model/model.h"

typedef struct {
  const Cost **costs;    /* one for each of the subject's */
  const Cost **expected; /* and one for each of its expectations */
  const Cost **profiles; /* and for each of its profiles */
  const Cost *marker;    /* or NULL */
  FitOptions fit;
  const Profile *profile; /* if there are assumptions */
} Question;

/* Returns NULL after reporting what does not bind, and assumptions that do not solve. */
const Question *question_bind(Arena *arena, const ModelAnalysis *analysis,
                              const ModelSubject *subject, Diagnostics *diagnostics);

/* Reports costs and bases that do not suit these sizes. */
bool question_check_sizes(const Question *question, const ModelSubject *subject,
                          const int64_t *sizes, size_t count, Diagnostics *diagnostics);

#endif
