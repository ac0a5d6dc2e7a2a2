/* One small input of a training, kept to be looked at. */
#ifndef MLA_MODEL_SPECIMEN_H
#define MLA_MODEL_SPECIMEN_H

#include <stddef.h>
#include <stdint.h>

constexpr int SPECIMEN_KEY_LIMIT = 256;
constexpr int SPECIMEN_PART_LIMIT = 3;

/* The first keys of a sequence. */
typedef struct {
  const char *name;
  bool is_ranked; /* they are data, of which only the order is kept */
  double *keys;
  size_t count;
} SpecimenPart;

typedef struct {
  int64_t n;
  SpecimenPart *parts;
  size_t count;
} Specimen;

#endif
