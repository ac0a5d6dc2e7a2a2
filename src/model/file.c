/* The envelope of a model file: a first line with the format and the checksum of the rest. */
#include "model/file.h"

#include "base/file.h"
#include "model/json.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char magic[] = "{\"mla_model\":";

/* Reads no more of a file than it takes to tell. */
static bool starts_as_model(const char *path, bool *is_empty) {
  char start[sizeof magic] = "";
  FILE *file = fopen(path, "rb");
  *is_empty = file && fread(start, 1, sizeof magic - 1, file) == 0;
  if (file)
    fclose(file);
  return g_str_equal(start, magic);
}

bool model_is_file(const char *path) {
  bool is_empty = false;
  return g_file_test(path, G_FILE_TEST_IS_REGULAR) && starts_as_model(path, &is_empty);
}

bool model_check_target(const char *path, Diagnostics *diagnostics) {
  g_autofree char *folder = g_path_get_dirname(path);
  bool is_empty = false;
  const char *problem = nullptr;
  if (access(folder, W_OK) != 0)
    problem = g_strerror(errno);
  else if (!g_file_test(path, G_FILE_TEST_EXISTS))
    return true;
  else if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
           (!starts_as_model(path, &is_empty) && !is_empty))
    problem = "it exists and is no model, so it is left alone";
  if (problem)
    diagnose_error(diagnostics, NO_SPAN, "cannot save to '%s': %s", path, problem);
  return !problem;
}

bool model_save(const Model *model, const char *path, Diagnostics *diagnostics) {
  json_auto_t *json = model_to_json(model);
  g_autofree char *body = json_dumps(json, JSON_COMPACT);
  g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, body, -1);
  g_autofree char *text =
      g_strdup_printf("%s%d,\"sha256\":\"%s\"}\n%s\n", magic, MODEL_FORMAT, checksum, body);
  const char *problem = file_replace(path, text, strlen(text));
  if (problem)
    diagnose_error(diagnostics, NO_SPAN, "cannot save to '%s': %s", path, problem);
  return !problem;
}

static Model *parse(Arena *arena, char *text, const char **problem) {
  size_t header_length = strcspn(text, "\n");
  json_auto_t *header = json_loadb(text, header_length, 0, nullptr);
  json_int_t format = json_integer_value(json_object_get(header, "mla_model"));
  if (format > MODEL_FORMAT) {
    *problem = arena_format(arena, "it has format %lld, and this mla reads formats up to %d",
                            (long long)format, MODEL_FORMAT);
    return nullptr;
  }
  /* Blanks around the body do not count, so that converted line ends do no harm. */
  const char *body = g_strstrip(text + header_length);
  g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, body, -1);
  bool intact =
      format > 0 && g_strcmp0(checksum, json_string_value(json_object_get(header, "sha256"))) == 0;
  json_auto_t *json = intact ? json_loads(body, 0, nullptr) : nullptr;
  *problem = "it is damaged or incomplete";
  return json ? model_from_json(arena, json) : nullptr;
}

Model *model_load(Arena *arena, const char *path, Diagnostics *diagnostics) {
  g_autofree char *text = nullptr;
  g_autoptr(GError) error = nullptr;
  const char *problem = "it is no model; 'mla run SPEC --save FILE' makes one";
  Model *model = nullptr;
  if (access(path, R_OK) != 0)
    problem = g_strerror(errno);
  else if (model_is_file(path) && g_file_get_contents(path, &text, nullptr, &error))
    model = parse(arena, text, &problem);
  if (!model)
    diagnose_error(diagnostics, NO_SPAN, "cannot read '%s': %s", path,
                   error ? error->message : problem);
  return model;
}
