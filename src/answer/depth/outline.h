/* The shape of a scheme's words at each size: profiles and heights, as plain data for reports. */
#ifndef MLA_ANSWER_DEPTH_OUTLINE_H
#define MLA_ANSWER_DEPTH_OUTLINE_H

#include "answer/depth/extrapolate.h"
#include "model/model.h"

typedef struct {
  const double *chances; /* by height; null if they are not known */
  size_t count;
  double mean, variance;
} Heights;

typedef struct {
  DepthProfile profile; /* unless its error has a reason */
  ExtrapolationError error;
} SizedProfile;

typedef struct {
  int64_t n;
  bool is_featured; /* it was asked for, or is the largest that was trained */
  Extrapolation source;
  SizedProfile *profiles;
  Heights observed; /* of the runs, so at exactly this size */
  Heights computed; /* on the scheme, over words of all sizes; only if the runs bear them out */
  const char *height_reason;  /* why they are missing, */
  const char *height_caution; /* or else why they are withheld beside the observed ones */
} Outline;

typedef struct {
  NamedCosts profiles;
  bool has_heights;
  Outline *items; /* the trained sizes, and then the others that were asked for */
  size_t count;
} Outlines;

typedef struct {
  const ModelSubject *subject;
  const Training *training;
  const Cost *marker;
  const Cost *const *profiles;
  const double *at;
  size_t at_count;
} OutlineRequest;

/* There are none unless the subject is a trained scheme. */
Outlines outlines_of(Arena *arena, const OutlineRequest *request);

#endif
