/* A libFuzzer target for each kind of file that mla reads, chosen by MLA_FUZZ. It works in the
 * current folder, and does what `mla compile` or `mla query` would. */
#include "analyze/analyze.h"
#include "analyze/results.h"
#include "model/json.h"

#include <gsl/gsl_errno.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const struct {
  const char *name, *file, *spec;
} readers[] = {
    {"mixal", "p.mixal", "program p = \"p.mixal\"\nanalyze p"},
    {"column", "d.csv", "entropy column(\"d.csv\", 1), column(\"d.csv\", \"ms\") { sizes = 1 }"},
    {"rows", "d.txt", "entropy rows(\"d.txt\")"},
    {"words", "d.dbn",
     "encoding e { S -> \"(\" S \")\" S | \".\" S | \"\xc3\xa9\" S | \"\" }\n"
     "analyze e { inputs = replace(words(\"d.dbn\"), \"[]\", \".\"); invalid = skip }"},
};

static void compile(Arena *arena, const char *text, Diagnostics *diagnostics) {
  PlanOptions options = {.module_folders = (const char *const[]){NULL}};
  analyze_check(plan_build(arena, source_new(arena, "spec.mla", text), &options, diagnostics),
                diagnostics);
}

/* It is for the parser, not for clang or for other people's files. */
static bool stays_within_mla(const char *spec) {
  return !g_regex_match_simple("\"[^\"\\n]*/|(c|cpp)\\s*\"\"\"|\\.(c|cc|cpp|cxx)\"", spec,
                               G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static FILE *nowhere;
  nowhere = nowhere ? nowhere : fopen("/dev/null", "w");
  gsl_set_error_handler_off();
  g_autoptr(Arena) arena = arena_new();
  Diagnostics *diagnostics = diagnostics_new(arena, nowhere);
  g_autofree char *text = g_strndup((const char *)bytes, size);
  const char *name = g_getenv("MLA_FUZZ");
  if (g_strcmp0(name, "spec") == 0 && stays_within_mla(text))
    compile(arena, text, diagnostics);
  /* Past the checksum, which would stop every change. */
  json_auto_t *json = g_strcmp0(name, "model") == 0 ? json_loads(text, 0, NULL) : NULL;
  const Model *model = json ? model_from_json(arena, json) : NULL;
  if (model)
    results_compute(arena, model, 0, diagnostics);
  for (size_t k = 0; k < G_N_ELEMENTS(readers); k++) {
    remove(readers[k].file);
    if (g_strcmp0(name, readers[k].name) == 0 &&
        g_file_set_contents_full(readers[k].file, (const char *)bytes, (gssize)size,
                                 G_FILE_SET_CONTENTS_NONE, 0600, NULL))
      compile(arena, readers[k].spec, diagnostics);
  }
  return 0;
}
