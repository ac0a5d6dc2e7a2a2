/* Saved models. docs/commands.md gives the format.
 *
 * A saved model opens, whole, in every later release. So a change to what is written either only
 * adds optional keys, or raises MODEL_FORMAT and comes with a migration; and tests/models keeps a
 * file of every format. */
#ifndef MLA_MODEL_FILE_H
#define MLA_MODEL_FILE_H

#include "base/diagnostics.h"
#include "model/model.h"

constexpr int MODEL_FORMAT = 1;

bool model_is_file(const char *path);
/* Reports, before any work is done, a path that cannot be written or that holds something else. */
bool model_check_target(const char *path, Diagnostics *diagnostics);
/* Writes the file whole or not at all. */
[[nodiscard]] bool model_save(const Model *model, const char *path, Diagnostics *diagnostics);
/* Returns null after reporting a file that is no model, is damaged or is of a newer format. */
[[nodiscard]] Model *model_load(Arena *arena, const char *path, Diagnostics *diagnostics);

#endif
