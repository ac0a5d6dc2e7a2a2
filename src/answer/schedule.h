/* Which sizes a trainee is run at, and how often. What the spec leaves open is chosen from the runs
 * so far, within a budget of work. Time plays no part, so the choice is the same on any machine. */
#ifndef MLA_ANSWER_SCHEDULE_H
#define MLA_ANSWER_SCHEDULE_H

#include "train/scheduler.h"

extern const Scheduler answer_scheduler;

#endif
