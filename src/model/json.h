/* A model as JSON, and back. */
#ifndef MLA_MODEL_JSON_H
#define MLA_MODEL_JSON_H

#include "model/model.h"

#include <jansson.h>

json_t *model_to_json(const Model *model);
/* Trusts nothing in `json`, and copies what it keeps. Returns null if it is no sound model. */
Model *model_from_json(Arena *arena, json_t *json);
/* null if there are none. */
json_t *skips_to_json(Skips skips);

#endif
