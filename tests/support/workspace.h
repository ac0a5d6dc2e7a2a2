/* A temporary folder in which a test writes files and calls the built mla, as a user would. */
#ifndef MLA_TESTS_SUPPORT_WORKSPACE_H
#define MLA_TESTS_SUPPORT_WORKSPACE_H

#include "base/arena.h"

#include <jansson.h>

typedef struct {
  Arena *arena;
  const char *folder; /* has links to `examples`, `stdlib` and `tests` */
} Workspace;

Workspace *workspace_new(void);
/* Removes the folder too. */
void workspace_free(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)

void workspace_write(const Workspace *workspace, const char *name, const char *text);
const char *workspace_read(const Workspace *workspace, const char *name);

typedef struct {
  int status;
  const char *out, *err;
  double seconds, cpu_seconds, megabytes; /* for benchmarks; the last is of the largest process */
} Outcome;

/* Runs a shell command in the folder, with mla on its PATH. */
Outcome workspace_shell(const Workspace *workspace, const char *command);
/* The same, but it must succeed; the second gives only its standard output. */
Outcome workspace_succeeds(const Workspace *workspace, const char *command);
const char *workspace_output(const Workspace *workspace, const char *command);
/* Its output as JSON, which the workspace owns. */
json_t *workspace_json(const Workspace *workspace, const char *command);
/* The `results` of running the spec at a path; the second writes it to spec.mla first. */
json_t *workspace_run(const Workspace *workspace, const char *path);
json_t *workspace_results(const Workspace *workspace, const char *spec);
/* Fails unless running the spec ends with that status, prints no result, and says all the parts,
 * which are separated by " ... ". */
void workspace_refuses(const Workspace *workspace, const char *spec, int status, const char *parts);

/* The value at a path such as "0/mean/terms/1/basis", which must exist. */
json_t *value_at(json_t *json, const char *path);
const char *text_at(json_t *json, const char *path);
double number_at(json_t *json, const char *path);

#endif
