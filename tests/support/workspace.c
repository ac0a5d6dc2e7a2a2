#include "tests/support/workspace.h"

#include "tests/support/messages.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *path_of(const Workspace *workspace, const char *name) {
  return arena_format(workspace->arena, "%s/%s", workspace->folder, name);
}

Workspace *workspace_new(void) {
  Arena *arena = arena_new();
  Workspace *workspace = ARENA_NEW(arena, Workspace);
  *workspace = (Workspace){arena, arena_own(arena, g_dir_make_tmp("mla-XXXXXX", nullptr), g_free)};
  g_assert_nonnull(workspace->folder);
  static const char *const links[] = {"examples", "stdlib", "tests"};
  for (size_t k = 0; k < G_N_ELEMENTS(links); k++) {
    g_autofree char *source = g_test_build_filename(G_TEST_DIST, links[k], nullptr);
    g_autofree char *target = g_canonicalize_filename(source, nullptr);
    g_assert_cmpint(symlink(target, path_of(workspace, links[k])), ==, 0);
  }
  return workspace;
}

void workspace_free(Workspace *workspace) {
  workspace_output(workspace, "rm -r -f \"$PWD\"");
  arena_free(workspace->arena);
}

void workspace_write(const Workspace *workspace, const char *name, const char *text) {
  g_autofree char *folder = g_path_get_dirname(path_of(workspace, name));
  g_mkdir_with_parents(folder, 0700);
  g_assert_true(g_file_set_contents_full(
      path_of(workspace, name), text, -1,
      G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, nullptr));
}

const char *workspace_read(const Workspace *workspace, const char *name) {
  char *text = nullptr;
  g_assert_true(g_file_get_contents(path_of(workspace, name), &text, nullptr, nullptr));
  return arena_own(workspace->arena, text, g_free);
}

static const char *take_text(Arena *arena, FILE *file) {
  g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(fileno(file), FALSE, nullptr);
  fclose(file);
  const char *bytes = g_mapped_file_get_contents(mapped);
  return arena_own(arena, g_strndup(bytes ? bytes : "", g_mapped_file_get_length(mapped)), g_free);
}

static double seconds_of(struct timeval time) {
  return (double)time.tv_sec + (double)time.tv_usec / G_USEC_PER_SEC;
}

Outcome workspace_shell(const Workspace *workspace, const char *command) {
  g_autofree char *built = g_canonicalize_filename(g_test_get_dir(G_TEST_BUILT), nullptr);
  const char *path = arena_format(workspace->arena, "%s:%s", built, g_getenv("PATH"));
  g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PATH", path, TRUE);
  environment = g_environ_setenv(environment, "TMPDIR", workspace->folder, TRUE);
  environment = g_environ_unsetenv(environment, "MLA_PATH");
  const char *arguments[] = {"/bin/sh", "-c", command, nullptr};
  FILE *out = tmpfile(), *err = tmpfile();
  g_assert(out && err);
  int64_t start = g_get_monotonic_time();
  GPid process = 0;
  g_assert_true(g_spawn_async_with_fds(workspace->folder, (char **)arguments, environment,
                                       G_SPAWN_DO_NOT_REAP_CHILD, nullptr, nullptr, &process, -1,
                                       fileno(out), fileno(err), nullptr));
  int status = 0;
  struct rusage usage;
  g_assert_cmpint(wait4(process, &status, 0, &usage), ==, process);
  double seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
  return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : -1,
                   take_text(workspace->arena, out),
                   take_text(workspace->arena, err),
                   seconds,
                   seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
                   (double)usage.ru_maxrss / 1024};
}

Outcome workspace_succeeds(const Workspace *workspace, const char *command) {
  Outcome outcome = workspace_shell(workspace, command);
  if (outcome.status != 0)
    g_error("'%s' ended with status %d:\n%s", command, outcome.status, outcome.err);
  return outcome;
}

const char *workspace_output(const Workspace *workspace, const char *command) {
  return workspace_succeeds(workspace, command).out;
}

static void release_json(void *json) { json_decref(json); }

json_t *workspace_json(const Workspace *workspace, const char *command) {
  json_t *json = json_loads(workspace_output(workspace, command), 0, nullptr);
  g_assert_nonnull(json);
  return arena_own(workspace->arena, json, release_json);
}

json_t *workspace_run(const Workspace *workspace, const char *path) {
  const char *command = arena_format(workspace->arena, "mla run %s --json", path);
  return value_at(workspace_json(workspace, command), "results");
}

json_t *workspace_results(const Workspace *workspace, const char *spec) {
  workspace_write(workspace, "spec.mla", spec);
  return workspace_run(workspace, "spec.mla");
}

void workspace_refuses(const Workspace *workspace, const char *spec, int status,
                       const char *parts) {
  workspace_write(workspace, "spec.mla", spec);
  Outcome outcome = workspace_shell(workspace, "mla run spec.mla");
  if (outcome.status != status || *outcome.out)
    g_error("%s\nended with status %d, not %d:\n%s%s", spec, outcome.status, status, outcome.out,
            outcome.err);
  g_auto(GStrv) wanted = g_strsplit(parts, " ... ", -1);
  for (char **part = wanted; *part; part++)
    assert_contains(outcome.err, *part);
}

json_t *value_at(json_t *json, const char *path) {
  g_auto(GStrv) steps = g_strsplit(path, "/", -1);
  for (char **step = steps; *step; step++)
    json = json_is_array(json) ? json_array_get(json, strtoul(*step, nullptr, 10))
                               : json_object_get(json, *step);
  if (!json)
    g_error("there is no %s", path);
  return json;
}

const char *text_at(json_t *json, const char *path) {
  g_assert_true(json_is_string(value_at(json, path)));
  return json_string_value(value_at(json, path));
}

double number_at(json_t *json, const char *path) {
  g_assert_true(json_is_number(value_at(json, path)));
  return json_number_value(value_at(json, path));
}
