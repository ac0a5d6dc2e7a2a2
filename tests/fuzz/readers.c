/* A libFuzzer target for each kind of file that mla reads, chosen by MLA_FUZZ. It works in the
 * current folder, and does what `mla compile` or `mla query` would. */
#include "answer/results.h"
#include "answer/schedule.h"
#include "model/json.h"
#include "report/report.h"
#include "train/analysis.h"

#include <gsl/gsl_errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

/* Building the parser takes longer than all the rest, least for the last of these. */
#define NESTED(more) "encoding e { S -> \"(\" S \")\" S | \".\" S | \"\" " more " }\n"
#define FLAT "encoding e { S -> \"(\" S | \")\" S | \".\" S | \"..\" S | \"\xc3\xa9\" S | \"\" }\n"
#define WORDS(input, more) "analyze e { inputs = " input "; " more " }"

/* A reader's first row whose `period` divides the input's size is taken. */
static const struct {
  const char *name;
  size_t period;
  const char *file, *spec;
} readers[] = {
    {"mixal", 1, "p.mixal", "program p = \"p.mixal\"\nanalyze p"},
    {"column", 3, "d.csv", "entropy column(\"d.csv\", 1) { sizes = 2; samples = 2 }"},
    {"column", 4, "d.csv", "entropy column(\"d.csv\", 2) { sizes = 2; samples = 2 }"},
    {"column", 1, "d.csv", "entropy column(\"d.csv\", \"ms\") { sizes = 2; samples = 2 }"},
    {"rows", 1, "d.txt", "entropy rows(\"d.txt\")"},
    {"words", 97, "d.txt", NESTED("") WORDS("words(\"d.txt\")", "invalid = skip")},
    {"words", 41, "d.txt", NESTED("| S \".\"") WORDS("words(\"d.txt\")", "invalid = skip")},
    {"words", 3, "d.txt", FLAT WORDS("words(\"d.txt\")", "")},
    {"words", 1, "d.dbn", FLAT WORDS("replace(words(\"d.dbn\"), \"[]\", \".\")", "invalid = skip")},
};

static bool is_reader(const char *name) { return g_strcmp0(g_getenv("MLA_FUZZ"), name) == 0; }

static void compile(Arena *arena, const char *text, Diagnostics *diagnostics) {
  PlanOptions options = {.module_folders = (const char *const[]){".", nullptr}};
  Plan *plan = plan_build(arena, source_new(arena, "spec.mla", text), &options, diagnostics);
  train_check(plan, &answer_scheduler, diagnostics);
  for (size_t k = 0; k < MIN(plan->entropy_count, 4); k++)
    input_specimen(arena, plan->entropies[k].input, MIN(plan->entropies[k].n, 6), 1);
}

/* It is for the parser, not for clang or for other people's files. */
static bool stays_within_mla(const char *spec) {
  static GRegex *outside;
  if (!outside)
    outside = g_regex_new("\"[^\"\\n]*/|(c|cpp)\\s*\"\"\"|\\.(c|cc|cpp|cxx)\"",
                          G_REGEX_RAW | G_REGEX_CASELESS, 0, nullptr);
  return !g_regex_match(outside, spec, 0, nullptr);
}

/* Past the checksum, which would stop every change. */
static void query(Arena *arena, const char *text, Diagnostics *diagnostics) {
  json_auto_t *json = json_loads(text, 0, nullptr);
  const Model *model = json ? model_from_json(arena, json) : nullptr;
  unsigned details = strlen(text) % 8 ? 0 : ~0U;
  const Results *results = model ? results_compute(arena, model, details, diagnostics) : nullptr;
  if (results)
    (strlen(text) % 3 ? report_text : report_json)(diagnostics->stream, results);
}

/* They are links to one file in memory, or most of the time would go to waiting for the disk. */
static void fill_files(const uint8_t *bytes, size_t size) {
  static int file;
  if (!file) {
    file = memfd_create("input", 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    for (size_t k = 0; k < G_N_ELEMENTS(readers); k++) {
      remove(readers[k].file);
      g_assert_true(symlink(path, readers[k].file) == 0);
    }
  }
  g_assert_true(ftruncate(file, (off_t)size) == 0 && pwrite(file, bytes, size, 0) == (ssize_t)size);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static FILE *nowhere;
  nowhere = nowhere ? nowhere : fopen("/dev/null", "w");
  gsl_set_error_handler_off();
  g_autoptr(Arena) arena = arena_new();
  Diagnostics *diagnostics = diagnostics_new(arena, nowhere);
  g_autofree char *text = g_strndup((const char *)bytes, size);
  if (is_reader("spec") && stays_within_mla(text))
    compile(arena, text, diagnostics);
  if (is_reader("model"))
    query(arena, text, diagnostics);
  for (size_t k = 0; k < G_N_ELEMENTS(readers); k++)
    if (size % readers[k].period == 0 && is_reader(readers[k].name)) {
      fill_files(bytes, size);
      compile(arena, readers[k].spec, diagnostics);
      break;
    }
  return 0;
}

/* A cell's sums are changed as the bytes that they stand for. */
static json_t *mutate_text(const char *text, bool is_packed) {
  gsize size = strlen(text);
  g_autofree guchar *old = is_packed ? g_base64_decode(text, &size) : (guchar *)g_strdup(text);
  size_t room = size + (is_packed ? 1 : 16);
  g_autofree guchar *bytes = memcpy(g_malloc0(room + 1), old, size);
  size = LLVMFuzzerMutate(bytes, size, room);
  bytes[size] = '\0';
  g_autofree char *changed =
      is_packed ? g_base64_encode(bytes, size) : g_utf8_make_valid((char *)bytes, -1);
  return json_string(changed);
}

static size_t pick(GRand *random, size_t count) { return g_rand_int(random) % count; }

static json_t *mutate(json_t *json, const char *key, GRand *random);

static void mutate_member(json_t *object, GRand *random) {
  void *member = json_object_iter(object);
  for (size_t k = pick(random, json_object_size(object)); k > 0; k--)
    member = json_object_iter_next(object, member);
  const char *key = json_object_iter_key(member);
  if (pick(random, 40))
    json_object_iter_set_new(object, member, mutate(json_object_iter_value(member), key, random));
  else
    json_object_del(object, key);
}

static void mutate_item(json_t *array, GRand *random) {
  size_t at = pick(random, json_array_size(array)), choice = pick(random, 30);
  if (choice == 0)
    json_array_remove(array, at);
  else if (choice == 1)
    json_array_insert_new(array, pick(random, at + 1), json_deep_copy(json_array_get(array, at)));
  else
    json_array_set_new(array, at, mutate(json_array_get(array, at), "", random));
}

/* Changes one value somewhere within, and returns a new reference. */
static json_t *mutate(json_t *json, const char *key, GRand *random) {
  if (json_is_string(json))
    return mutate_text(json_string_value(json), g_str_equal(key, "sums"));
  if (json_is_boolean(json))
    return json_boolean(json_is_false(json));
  json_int_t any = (json_int_t)(UINT64_C(0x7fffffffffffffff) >> pick(random, 64));
  if (json_is_real(json))
    return json_real((double)any * g_rand_double_range(random, -1, 1));
  if (json_is_integer(json))
    return json_integer(pick(random, 4) ? json_integer_value(json) ^ (json_int_t)pick(random, 8)
                                        : any);
  if (json_object_size(json))
    mutate_member(json, random);
  else if (json_array_size(json))
    mutate_item(json, random);
  return json_incref(json);
}

/* Nearly every change of a model's bytes would only break its JSON. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
  json_auto_t *json = is_reader("model") ? json_loadb((char *)bytes, size, 0, nullptr) : nullptr;
  if (!json)
    return LLVMFuzzerMutate(bytes, size, room);
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  g_autofree char *old = json_dumps(json, JSON_COMPACT), *text = nullptr;
  /* Many paths end in an empty list. */
  for (int tries = 0; tries < 10 && (!text || g_str_equal(text, old)); tries++) {
    json_decref(mutate(json, "", random));
    g_free(text);
    text = json_dumps(json, JSON_COMPACT);
  }
  size = MIN(strlen(text), room);
  memcpy(bytes, text, size);
  return size;
}
