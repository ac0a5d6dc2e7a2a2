/* `mla sample`: random words of an encoding, by its given or its trained probabilities. */
#include "answer/sample/sample.h"
#include "answer/depth/unroll.h"
#include "answer/numeric.h"
#include "cli/command.h"
#include "model/file.h"

#include <signal.h>
#include <string.h>

typedef struct {
  char *size, *count, *seed, *subject, *input;
} SampleOptions;

/* Where probabilities can come from. */
typedef struct {
  const ModelSubject *subject;
  const Training *training; /* null if they are given */
  const char *input;
} ProbabilitySource;

static bool read_size(const Call *call, const char *text, int64_t *size) {
  const double limit = 1e12;
  Diagnostics *silent = diagnostics_new(call->arena, nullptr);
  if (g_ascii_string_to_signed(text, 10, 0, (gint64)limit, size, nullptr))
    return true;
  Exprs sizes = plan_parse_sizes(call->arena, source_new(call->arena, "--size", text), silent);
  double value = !silent->error_count && sizes.count == 1 ? expr_value(sizes.items[0], 0) : -1;
  *size = value >= 0 && value <= limit ? (int64_t)value : -1;
  return *size >= 0 && (double)*size == value;
}

/* null stands for any size. */
static const SizeRange *read_sizes(const Call *call, const char *text) {
  if (!text || g_str_equal(text, "any"))
    return nullptr;
  SizeRange *sizes = ARENA_NEW(call->arena, SizeRange);
  g_auto(GStrv) ends = g_strsplit(text, "..", 2);
  if (!*ends || !read_size(call, ends[0], &sizes->low) ||
      !read_size(call, ends[1] ? ends[1] : ends[0], &sizes->high) || sizes->low > sizes->high)
    diagnose_error(call->diagnostics, NO_SPAN,
                   "--size takes a size such as 100, a range such as 90..110, or 'any', not '%s'",
                   text);
  return sizes;
}

/* The one that is wanted, or else the only one. null after a message. It frees the list. */
static const char *choose(const Call *call, const char *option, const char *wanted,
                          GPtrArray *list) {
  g_autoptr(GPtrArray) all = list;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (size_t k = 0; k < all->len; k++)
    if (!g_ptr_array_find_with_equal_func(names, all->pdata[k], g_str_equal, nullptr))
      g_ptr_array_add(names, all->pdata[k]);
  g_ptr_array_add(names, nullptr);
  if (wanted)
    return call_choose(call, option, wanted, (const char *const *)names->pdata) < 0 ? nullptr
                                                                                    : wanted;
  if (names->len == 2)
    return names->pdata[0];
  g_autofree char *choices = g_strjoinv(", ", (char **)names->pdata);
  diagnose_error(call->diagnostics, NO_SPAN, "choose with %s among %s", option, choices);
  return nullptr;
}

static ProbabilitySource *list_origins(Arena *arena, const Model *model, size_t *count) {
  ProbabilitySource *origins = nullptr;
  for (size_t a = 0; a < model->analysis_count; a++) {
    const ModelAnalysis *analysis = &model->analyses[a];
    for (size_t s = 0; s < analysis->subject_count; s++) {
      const ModelSubject *subject = &analysis->subjects[s];
      for (size_t k = 0; k < analysis->input_count; k++) {
        const Training *training =
            subject->trainings[k].cell_count ? &subject->trainings[k] : nullptr;
        if (grammar_is_encoding(subject->kirchhoff->grammar))
          *ARENA_PUSH(arena, origins, *count) =
              (ProbabilitySource){subject, training, analysis->inputs[k]};
      }
    }
  }
  return origins;
}

static const Cell *nearest_cell(const Training *training, const SizeRange *sizes) {
  const Cell *best = training->cells[training->cell_count - 1];
  for (size_t k = training->cell_count; sizes && k-- > 0;) {
    int64_t twice = sizes->low + sizes->high;
    if (ABS(2 * training->cells[k]->n - twice) < ABS(2 * best->n - twice))
      best = training->cells[k];
  }
  return best;
}

/* Narrows the origins to the subjects with probabilities, then to one subject and input. */
static const ProbabilitySource *pick_origin(const Call *call, const SampleOptions *options,
                                            const Model *model) {
  size_t total = 0, count = 0;
  ProbabilitySource *origins = list_origins(call->arena, model, &total);
  const ModelSubject *lacking = nullptr;
  for (size_t k = 0; k < total; k++)
    if (origins[k].training || grammar_is_given(origins[k].subject->kirchhoff->grammar))
      origins[count++] = origins[k];
    else if (!options->subject || g_str_equal(options->subject, origins[k].subject->name))
      lacking = origins[k].subject;
  if (lacking && (!count || options->subject)) {
    diagnose_error(call->diagnostics, NO_SPAN,
                   "'%s' has no probabilities; %strain them with 'mla run SPEC --save MODEL' and "
                   "sample the model",
                   lacking->name,
                   lacking->kirchhoff->grammar->scheme ? "" : "give them in its rules, or ");
    return nullptr;
  }
  if (!count) {
    diagnose_error(call->diagnostics, NO_SPAN,
                   "words come from an encoding with probabilities, and no 'analyze' names one");
    return nullptr;
  }
  GPtrArray *names = g_ptr_array_new();
  for (size_t k = 0; k < count; k++)
    g_ptr_array_add(names, (gpointer)origins[k].subject->name);
  const char *subject = choose(call, "--subject", options->subject, names);
  if (!subject)
    return nullptr;
  const ProbabilitySource *given = nullptr;
  g_autoptr(GPtrArray) inputs = g_ptr_array_new();
  for (size_t k = 0; k < count; k++)
    if (g_str_equal(origins[k].subject->name, subject) && origins[k].training)
      g_ptr_array_add(inputs, (gpointer)origins[k].input);
    else if (g_str_equal(origins[k].subject->name, subject))
      given = &origins[k];
  if (!inputs->len && options->input)
    diagnose_error(call->diagnostics, NO_SPAN,
                   "--input chooses among trained probabilities, but those of '%s' are given",
                   subject);
  if (!inputs->len)
    return options->input ? nullptr : given;
  const char *input = choose(call, "--input", options->input, g_steal_pointer(&inputs));
  for (size_t k = 0; input && k < count; k++)
    if (origins[k].training && g_str_equal(origins[k].subject->name, subject) &&
        g_str_equal(origins[k].input, input))
      return &origins[k];
  return nullptr;
}

static bool has_line_end(const Grammar *grammar) {
  for (size_t k = 0; k < grammar->mark_count; k++)
    if (grammar->marks[k].selector == OP_TERMINAL && strpbrk(grammar->marks[k].text, "\r\n"))
      return true;
  return false;
}

/* Of many, only those around n. */
static const char *trained_sizes(Arena *arena, const Training *training, int64_t n) {
  const size_t most = 10;
  size_t first = 0, count = training->cell_count;
  while (first + most < count && training->cells[first + most / 2]->n < n)
    first++;
  GString *list = g_string_new(first ? "..., " : "");
  for (size_t k = first; k < MIN(first + most, count); k++)
    g_string_append_printf(list, "%s%" G_GINT64_FORMAT, k > first ? ", " : "",
                           training->cells[k]->n);
  g_string_append(list, first + most < count ? ", ..." : "");
  return arena_take_string(arena, list);
}

/* The marker, bound to a trained scheme as it unrolls for these sizes. null after a message. */
static const Cost *unroll(const Call *call, const ProbabilitySource *origin, const Cost *marker,
                          const SizeRange *sizes) {
  const Training *training = origin->training;
  const char *name = origin->subject->name, *reason = nullptr;
  int64_t n = sizes ? (sizes->low + sizes->high) / 2 : training->cells[training->cell_count - 1]->n;
  const Grammar *grammar =
      scheme_unroll(call->arena, training, marker, n, sizes != nullptr, &reason);
  if (!grammar) {
    diagnose_error(call->diagnostics, NO_SPAN,
                   "'%s' has no probabilities for n = %" G_GINT64_FORMAT " (trained sizes: %s): %s",
                   name, n, trained_sizes(call->arena, training, n), reason);
    return nullptr;
  }
  return cost_bind(call->arena, kirchhoff_new(call->arena, grammar), name, marker->expr,
                   call->diagnostics);
}

static WordSampler *open_sampler(const Call *call, const ProbabilitySource *origin,
                                 const SizeRange *sizes) {
  Arena *arena = call->arena;
  const ModelSubject *subject = origin->subject;
  const Training *training = origin->training;
  const Kirchhoff *kirchhoff = training ? training->kirchhoff : subject->kirchhoff;
  if (!subject->marker || has_line_end(kirchhoff->grammar)) {
    diagnose_error(call->diagnostics, NO_SPAN, "the words of '%s' %s", subject->name,
                   subject->marker ? "hold line ends, so they cannot be printed one a line"
                                   : "have no size marker");
    return nullptr;
  }
  const Cost *marker =
      cost_bind(arena, kirchhoff, subject->name, subject->marker, call->diagnostics);
  if (marker && training && training->levels) {
    marker = unroll(call, origin, marker, sizes);
    training = nullptr;
  }
  if (!marker)
    return nullptr;
  mpq_srcptr probabilities =
      training ? trained_probabilities(arena, training, nearest_cell(training, sizes))
               : given_probabilities(arena, marker->kirchhoff->grammar);
  Fault fault = {};
  WordSampler *sampler = word_sampler_new(arena, probabilities, marker, sizes, &fault);
  if (!sampler)
    diagnose_fault(call->diagnostics, &fault);
  return sampler;
}

static void print_words(const Call *call, WordSampler *sampler, uint64_t count, uint64_t seed) {
  /* A reader that has had enough ends the process quietly, even if the caller ignores this. */
  signal(SIGPIPE, SIG_DFL);
  Fault fault = {};
  for (uint64_t k = 0; k < count && !ferror(stdout); k++) {
    size_t length = 0;
    const char *word =
        word_sampler_draw(sampler, &(Random){hash_combine(seed, k)}, &length, &fault);
    if (!word) {
      fflush(stdout);
      diagnose_fault(call->diagnostics, &fault);
      return;
    }
    fwrite(word, 1, length, stdout);
    putchar('\n');
  }
}

static const Model *load(const Call *call, const SpecOptions *spec, const char *path) {
  if (!model_is_file(path)) {
    /* Warnings are about the analysis, and one would say that given probabilities go unused. */
    Call quiet = *call;
    quiet.diagnostics = diagnostics_new(call->arena, nullptr);
    const Plan *plan = spec_load(&quiet, spec, path);
    plan = plan ? plan : spec_load(call, spec, path);
    return plan ? &plan->model : nullptr;
  }
  if (!spec->overrides)
    return model_load(call->arena, path, call->diagnostics);
  diagnose_error(call->diagnostics, NO_SPAN, "--set changes a spec, but '%s' is a saved model",
                 path);
  return nullptr;
}

void command_sample(Call *call) {
  SampleOptions *options = ARENA_NEW(call->arena, SampleOptions);
  call_add_options(call, (GOptionEntry[]){
                             {"size", 0, 0, G_OPTION_ARG_FILENAME, &options->size,
                              "Draw words of this size, or range (default: any)", "N|A..B|any"},
                             {"count", 0, 0, G_OPTION_ARG_FILENAME, &options->count,
                              "Print this many words (default: 1)", "K"},
                             {"seed", 0, 0, G_OPTION_ARG_FILENAME, &options->seed,
                              "Seed the words (default: 1)", "S"},
                             {"subject", 0, 0, G_OPTION_ARG_FILENAME, &options->subject,
                              "Draw from this encoding, if there are several", "NAME"},
                             {"input", 0, 0, G_OPTION_ARG_FILENAME, &options->input,
                              "Use the probabilities trained on this input", "NAME"},
                             {},
                         });
  SpecOptions *spec = spec_options_add(call);
  const char *path = call_parse(call, "spec or model");
  if (!path)
    return;
  uint64_t count = 1, seed = 1;
  int64_t written = 0;
  if (options->count && read_size(call, options->count, &written))
    count = (uint64_t)written;
  else
    call_number(call, "--count", options->count, 0, UINT64_MAX, &count);
  call_number(call, "--seed", options->seed, 0, INT64_MAX, &seed);
  const SizeRange *sizes = read_sizes(call, options->size);
  const Model *model = call->diagnostics->error_count ? nullptr : load(call, spec, path);
  const ProbabilitySource *origin = model ? pick_origin(call, options, model) : nullptr;
  WordSampler *sampler = origin ? open_sampler(call, origin, sizes) : nullptr;
  if (sampler)
    print_words(call, sampler, count, seed);
}
