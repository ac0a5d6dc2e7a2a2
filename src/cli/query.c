/* `mla query`: answers from a saved model, narrowed to what is asked. */
#include "cli/command.h"
#include "model/file.h"

/* Picks subjects or inputs by name. */
typedef struct {
  const char *noun;
  char **wanted; /* null picks all */
  GPtrArray *known;
} Filter;

typedef struct {
  char **costs;
  char *basis, *variance_basis, *sizes;
  Filter subjects, inputs;
} Query;

static bool filter_picks(const Filter *filter, const char *name) {
  if (!g_ptr_array_find_with_equal_func(filter->known, name, g_str_equal, nullptr))
    g_ptr_array_add(filter->known, (gpointer)name);
  return !filter->wanted || g_strv_contains((const char *const *)filter->wanted, name);
}

static void filter_check(const Call *call, const Filter *filter) {
  g_ptr_array_add(filter->known, nullptr);
  for (char **name = filter->wanted; name && *name; name++)
    call_choose(call, filter->noun, *name, (const char *const *)filter->known->pdata);
}

static void narrow(ModelAnalysis *analysis, const Query *query) {
  size_t inputs = 0, subjects = 0;
  for (size_t k = 0; k < analysis->input_count; k++) {
    if (!filter_picks(&query->inputs, analysis->inputs[k]))
      continue;
    for (size_t s = 0; s < analysis->subject_count; s++)
      analysis->subjects[s].trainings[inputs] = analysis->subjects[s].trainings[k];
    analysis->inputs[inputs++] = analysis->inputs[k];
  }
  for (size_t s = 0; s < analysis->subject_count; s++)
    if (filter_picks(&query->subjects, analysis->subjects[s].name) && inputs)
      analysis->subjects[subjects++] = analysis->subjects[s];
  analysis->input_count = inputs;
  analysis->subject_count = subjects;
}

/* Adds the costs in `text` to the subject's, unless one of them does not bind there. */
static bool add_costs(Arena *arena, ModelSubject *subject, const Source *text,
                      Diagnostics *diagnostics) {
  size_t errors = diagnostics->error_count;
  NamedCosts costs = plan_parse_costs(arena, text, subject->declared, diagnostics);
  for (size_t k = 0; k < costs.count; k++)
    (void)cost_bind(arena, subject->kirchhoff, subject->name, costs.items[k].expr, diagnostics);
  for (size_t k = 0; diagnostics->error_count == errors && k < costs.count; k++)
    *ARENA_PUSH(arena, subject->costs.items, subject->costs.count) = costs.items[k];
  return diagnostics->error_count == errors;
}

/* A cost is a mistake only if it binds nowhere. */
static void ask_for_cost(const Call *call, GPtrArray *subjects, const char *cost) {
  const Source *text = source_new(call->arena, "--cost", cost);
  Diagnostics *silent = diagnostics_new(call->arena, nullptr);
  g_autoptr(GPtrArray) unbound = g_ptr_array_new();
  for (size_t k = 0; k < subjects->len; k++)
    if (!add_costs(call->arena, subjects->pdata[k], text, silent))
      g_ptr_array_add(unbound, subjects->pdata[k]);
  for (size_t k = 0; k < unbound->len; k++) {
    ModelSubject *subject = unbound->pdata[k];
    if (unbound->len == subjects->len)
      add_costs(call->arena, subject, text, call->diagnostics);
    else
      diagnose_warning(call->diagnostics, NO_SPAN, "'%s' does not apply to '%s', which is left out",
                       cost, subject->name);
  }
}

static void ask(const Call *call, Model *model, const Query *query) {
  g_autoptr(GPtrArray) subjects = g_ptr_array_new();
  for (size_t a = 0; a < model->analysis_count; a++) {
    narrow(&model->analyses[a], query);
    for (size_t s = 0; s < model->analyses[a].subject_count; s++)
      g_ptr_array_add(subjects, &model->analyses[a].subjects[s]);
  }
  size_t entropies = 0;
  for (size_t k = 0; k < model->entropy_count; k++)
    if (filter_picks(&query->inputs, model->entropies[k].input))
      model->entropies[entropies++] = model->entropies[k];
  model->entropy_count = entropies;
  filter_check(call, &query->subjects);
  filter_check(call, &query->inputs);
  if (subjects->len == 0 && (model->analysis_count || query->costs) &&
      !call->diagnostics->error_count)
    diagnose_error(call->diagnostics, NO_SPAN,
                   model->analysis_count ? "the model has no such subject on such an input"
                                         : "the model holds only entropies, so no cost applies");
  for (size_t k = 0; query->costs && k < subjects->len; k++) {
    ModelSubject *subject = subjects->pdata[k];
    subject->costs = subject->profiles = (NamedCosts){};
    subject->expectations = (Expectations){};
  }
  for (char **cost = query->costs; cost && *cost; cost++)
    ask_for_cost(call, subjects, *cost);
}

/* Returns how many sizes are left. */
static size_t keep_sizes(Training *training, SizeSelection ranges) {
  size_t cells = 0, skips = 0;
  for (size_t k = 0; k < training->cell_count; k++) {
    if (!sizes_include(ranges, training->cells[k]->n))
      continue;
    if (training->levels)
      training->levels[cells] = training->levels[k];
    training->extremes[cells] = training->extremes[k];
    training->cells[cells++] = training->cells[k];
  }
  for (size_t k = 0; k < training->skips.count; k++)
    if (sizes_include(ranges, training->skips.items[k].n))
      training->skips.items[skips++] = training->skips.items[k];
  training->skips.count = skips;
  training->cell_count = cells;
  return cells;
}

static void ask_for_sizes(const Call *call, const Model *model, const char *sizes) {
  const Source *text = source_new(call->arena, "--sizes", sizes);
  SizeSelection ranges = plan_parse_size_ranges(call->arena, text, call->diagnostics);
  if (call->diagnostics->error_count)
    return;
  size_t trained = 0;
  for (size_t a = 0; a < model->analysis_count; a++) {
    const ModelAnalysis *analysis = &model->analyses[a];
    for (size_t s = 0; s < analysis->subject_count; s++)
      for (size_t k = 0; k < analysis->input_count; k++) {
        Training *training = &analysis->subjects[s].trainings[k];
        size_t count = training->cell_count;
        trained += count > 0;
        if (count && !keep_sizes(training, ranges))
          diagnose_error(
              call->diagnostics, NO_SPAN,
              "--sizes leaves no size of '%s' on %s, which was run from n = %" G_GINT64_FORMAT
              " to %" G_GINT64_FORMAT,
              analysis->subjects[s].name, analysis->inputs[k], training->cells[0]->n,
              training->cells[count - 1]->n);
      }
  }
  if (!trained)
    diagnose_error(call->diagnostics, NO_SPAN, "--sizes selects among runs, and there are none");
}

static Exprs parse_basis(const Call *call, const char *option, const char *text) {
  return text ? plan_parse_basis(call->arena, source_new(call->arena, option, text),
                                 call->diagnostics)
              : (Exprs){};
}

static void ask_for_bases(const Call *call, const Model *model, const Query *query) {
  Exprs basis = parse_basis(call, "--basis", query->basis);
  Exprs variance_basis = parse_basis(call, "--variance-basis", query->variance_basis);
  for (size_t a = 0; a < model->analysis_count; a++) {
    if (query->basis)
      model->analyses[a].basis = basis;
    if (query->variance_basis)
      model->analyses[a].variance_basis = variance_basis;
  }
}

void command_query(Call *call) {
  g_autoptr(GPtrArray) subject_names = g_ptr_array_new();
  g_autoptr(GPtrArray) input_names = g_ptr_array_new();
  Query *query = ARENA_NEW(call->arena, Query);
  *query = (Query){.subjects = {"--subject", nullptr, subject_names},
                   .inputs = {"--input", nullptr, input_names}};
  call_add_options(call,
                   (GOptionEntry[]){
                       {"cost", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &query->costs,
                        "Answer for this cost (default: those of the spec)", "EXPR"},
                       {"subject", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &query->subjects.wanted,
                        "Answer only for this subject", "NAME"},
                       {"input", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &query->inputs.wanted,
                        "Answer only for this input", "NAME"},
                       {"basis", 0, 0, G_OPTION_ARG_FILENAME, &query->basis,
                        "Fit the means again, from these functions of n", "F,..."},
                       {"variance-basis", 0, 0, G_OPTION_ARG_FILENAME, &query->variance_basis,
                        "Fit the variances again, from these functions of n", "F,..."},
                       {"sizes", 0, 0, G_OPTION_ARG_FILENAME, &query->sizes,
                        "Fit again on these of the model's sizes, such as 1000..10^6", "N,..."},
                       {},
                   });
  OutputOptions *output = output_options_add(call);
  const char *path = call_parse(call, "model");
  if (!path)
    return;
  output_options_check(call, output);
  Model *model = model_load(call->arena, path, call->diagnostics);
  if (!model)
    return;
  ask(call, model, query);
  if (query->sizes && !call->diagnostics->error_count)
    ask_for_sizes(call, model, query->sizes);
  ask_for_bases(call, model, query);
  if (!call->diagnostics->error_count)
    output_results(call, output, model);
}
