/* A progress bar, which appears only once the work has proved long. */
#ifndef MLA_TRAIN_PROGRESS_H
#define MLA_TRAIN_PROGRESS_H

#include "base/source.h"

typedef struct {
  FILE *terminal; /* null shows nothing */
  int64_t next_time;
  bool shown;
} Progress;

Progress progress_start(FILE *terminal);
void progress_show(Progress *progress, double share, int64_t n);
void progress_erase(Progress *progress);

#endif
