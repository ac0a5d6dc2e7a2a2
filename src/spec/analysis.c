#include "spec/analysis.h"

#include "expr/print.h"
#include "front/words/subject.h"
#include "spec/expect.h"
#include "spec/program.h"
#include "spec/sizes.h"

constexpr int PAIR_LIMIT = 10000;
constexpr double BUDGET_LEAST = 0.001;
constexpr double BUDGET_MOST = 1e6;

static const StatementShape shapes[] = {
    {"inputs", COUNT_NONE, COUNT_MANY, false, "= INPUT, ..."},
    {"sizes", COUNT_NONE, COUNT_MANY, false, "= 10..860 by 10"},
    {"samples", COUNT_NONE, COUNT_ONE, false, "= 1000"},
    {"precision", COUNT_NONE, COUNT_ONE, false, "= 0.001"},
    {"budget", COUNT_NONE, COUNT_ONE, false, "= 10"},
    {"costs", COUNT_NONE, COUNT_MANY, false, "= COST, ..."},
    {"profile", COUNT_NONE, COUNT_MANY, false, "= COST, ..."},
    {"basis", COUNT_NONE, COUNT_MANY, false, "= n^2, n, 1"},
    {"variance_basis", COUNT_NONE, COUNT_MANY, false, "= n^(1/3), 1"},
    {"fit", COUNT_ONE, COUNT_MANY, false, "line(6) = n^2, n, 1"},
    {"assume", COUNT_ONE, COUNT_ONE, false, "line(6) = (n^2 - n)/4"},
    {"at", COUNT_NONE, COUNT_MANY, false, "= 5000, 10^6"},
    {"terms", COUNT_NONE, COUNT_ONE, false, "= 3"},
    {"baseline", COUNT_NONE, COUNT_ONE, false, "= PROGRAM"},
    {"expect", COUNT_ONE, COUNT_ANY, false, "mean(time) = O(n*ln(n))"},
    {"limit", COUNT_NONE, COUNT_ONE, false, "= 10^12"},
    {"invalid", COUNT_NONE, COUNT_ONE, false, "= skip"},
    {},
};

typedef struct {
  const Node *node;
  Parts parts;
  const Input *input;
} OpenInput;

typedef struct {
  const Context *context;
  Statements settings;
  OpenInput *inputs;
  ModelAnalysis *model;
  PlanAnalysis *plan;
  bool skips_invalid;
} AnalysisBuilder;

static Nodes values_of(const AnalysisBuilder *builder, const char *head) {
  const Statement *setting = settings_find(builder->settings, head);
  return setting ? setting->values : (Nodes){};
}

/* Results go by their names, so two of one name could not be told apart. */
static bool is_repeated(const Context *context, GHashTable *labels, const Node *node) {
  bool is_new = g_hash_table_add(labels, (gpointer)node_label(context->arena, node));
  if (!is_new)
    diagnose_error(context->diagnostics, node->span, "this is listed twice");
  return !is_new;
}

static void add_input(AnalysisBuilder *builder, const Context *context, const Node *node,
                      const char *name) {
  Parts parts = parts_lower(context, node);
  const Input *input =
      parts.count ? input_open(context->arena, parts.items, parts.count, context->diagnostics)
                  : nullptr;
  if (!input)
    return;
  size_t index = builder->model->input_count++;
  builder->inputs[index] = (OpenInput){node, parts, input};
  builder->model->inputs[index] = name;
}

static void add_inputs(AnalysisBuilder *builder) {
  Context context = *builder->context;
  Nodes nodes = values_of(builder, "inputs");
  builder->inputs = ARENA_ARRAY(context.arena, OpenInput, nodes.count + 1);
  builder->model->inputs = ARENA_ARRAY(context.arena, const char *, nodes.count + 1);
  g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
  for (size_t k = 0; k < nodes.count; k++)
    if (!is_repeated(&context, labels, nodes.items[k]))
      add_input(builder, &context, nodes.items[k], node_label(context.arena, nodes.items[k]));
  if (nodes.count)
    return;
  Node *fallback = ARENA_NEW(context.arena, Node);
  *fallback = (Node){.kind = NODE_NAME, .span = builder->model->span, .text = "permutation"};
  context.scope = nullptr;
  add_input(builder, &context, fallback, fallback->text);
}

static const Expr *lower_limit(const AnalysisBuilder *builder, const Node *node) {
  const PlanAnalysis *plan = builder->plan;
  const Expr *limit = context_lower(builder->context, node, KIND_FUNCTION);
  bool sound = !limit || limit->kind != KIND_NUMBER || expr_value(limit, 0) >= 1;
  for (size_t k = 0; limit && sound && k < plan->size_count; k++)
    sound = expr_value(limit, (double)plan->sizes[k]) >= 1;
  if (!sound)
    diagnose_error(builder->context->diagnostics, node->span,
                   "'limit' must be at least 1 at every size");
  return limit;
}

double analysis_budget(const Context *context, Nodes nodes) {
  const Expr *factor = nodes.count ? context_lower(context, *nodes.items, KIND_NUMBER) : nullptr;
  double budget = factor ? expr_value(factor, 0) : 1;
  if (nodes.count <= 1 && budget >= BUDGET_LEAST && budget <= BUDGET_MOST)
    return budget;
  diagnose_error(context->diagnostics, nodes_span(nodes),
                 "a budget is one multiple of the usual work, from 0.001 to 10^6");
  return 1;
}

static void add_training_settings(const AnalysisBuilder *builder) {
  const Context *context = builder->context;
  PlanAnalysis *plan = builder->plan;
  Exprs sizes = sizes_lower(context, values_of(builder, "sizes"));
  plan->sizes = ARENA_ARRAY(context->arena, int64_t, sizes.count);
  plan->size_count = sizes.count;
  plan->sizes_span = sizes.count ? sizes.span : builder->model->span;
  for (size_t k = 0; k < sizes.count; k++)
    expr_as_integer(sizes.items[k], &plan->sizes[k]);
  Nodes samples = values_of(builder, "samples"), limit = values_of(builder, "limit");
  int64_t count = 0;
  if (samples.count &&
      context_integer(context, samples.items[0], "'samples'", 1, PLAN_SAMPLES_LIMIT, &count))
    plan->samples = (uint64_t)count;
  plan->limit = limit.count ? lower_limit(builder, limit.items[0]) : nullptr;
  plan->budget = analysis_budget(context, values_of(builder, "budget"));
  Nodes precision = values_of(builder, "precision");
  const Expr *share =
      precision.count ? context_lower(context, *precision.items, KIND_NUMBER) : nullptr;
  plan->precision = share ? expr_value(share, 0) : 0;
  if (share && !(plan->precision >= 1e-6 && plan->precision < 1))
    diagnose_error(context->diagnostics, precision.items[0]->span,
                   "'precision' is a share of the mean, at least 10^-6 and below 1");
  else if (share && samples.count)
    diagnose_error(context->diagnostics, precision.items[0]->span,
                   "'precision' chooses the samples; leave out one of the two settings");
}

static void warn_of_unused(const AnalysisBuilder *builder, const char *reason) {
  static const char *const unused[] = {"inputs", "sizes",          "samples", "precision", "budget",
                                       "basis",  "variance_basis", "fit",     "limit"};
  for (size_t k = 0; k < G_N_ELEMENTS(unused); k++) {
    const Statement *setting = settings_find(builder->settings, unused[k]);
    if (setting)
      diagnose_warning(builder->context->diagnostics, setting->head->span, "'%s' has no effect: %s",
                       unused[k], reason);
  }
}

static void check_assumed(const AnalysisBuilder *builder) {
  Nodes inputs = values_of(builder, "inputs");
  if (inputs.count > 1)
    diagnose_error(builder->context->diagnostics, inputs.items[1]->span,
                   "assumptions describe one input; give this one an analysis of its own");
  warn_of_unused(builder, "under 'assume', nothing is run");
}

static CountSettings lower_count_settings(const AnalysisBuilder *builder, const Context *context,
                                          const char *head) {
  CountSettings result = {};
  for (size_t k = 0; k < builder->settings.count; k++) {
    const Statement *setting = builder->settings.items[k];
    if (!statement_is(setting, head))
      continue;
    CountSetting item = {context_lower(context, setting->targets.items[0], KIND_FORM),
                         context_basis(context, setting->values)};
    item.values.span = span_join(setting->head->span, item.values.span);
    if (item.values.count > 1 && statement_is(setting, "assume"))
      diagnose_error(context->diagnostics, item.values.span, "assume one function, not a basis");
    /* The others would only be reported as leaving a count open. */
    if (!item.count || !item.values.count)
      return (CountSettings){};
    *ARENA_PUSH(context->arena, result.items, result.count) = item;
  }
  return result;
}

/* Adds, oldest first, the costs of a scope that can be named without arguments. */
static void add_named_costs(NamedCosts *costs, const Context *context, const Scope *scope) {
  g_autoptr(GSList) oldest_first = nullptr;
  for (; scope; scope = scope->next)
    oldest_first = g_slist_prepend(oldest_first, (gpointer)scope->declaration);
  for (const GSList *link = oldest_first; link; link = link->next) {
    const Declaration *declaration = link->data;
    if (declaration->kind != DECLARED_COST ||
        declaration->statement->targets.items[0]->children.count)
      continue;
    const Declaration *visible = scope_find(context->own_costs, declaration->name);
    if (declaration != (visible ? visible : scope_find(context->scope, declaration->name)))
      continue;
    const Expr *expr = context_lower(context, declaration->statement->targets.items[0], KIND_FORM);
    if (expr)
      *ARENA_PUSH(context->arena, costs->items, costs->count) =
          (NamedCost){declaration->name, expr};
  }
}

/* The first of these that the grammar has marks for, or null. */
static const Expr *first_marked(Arena *arena, const Grammar *grammar, Span span, const Op *ops,
                                size_t count) {
  for (const Op *op = ops; op < ops + count; op++)
    for (size_t k = 0; k < grammar->mark_count; k++)
      if (grammar->marks[k].selector == *op)
        return expr_apply(arena, *op, span, nullptr, 0);
  return nullptr;
}

static NamedCost default_cost(Arena *arena, const Grammar *grammar, Span span) {
  static const Op ops[] = {OP_TIME, OP_INSTRUCTIONS, OP_LENGTH};
  const Expr *cost = first_marked(arena, grammar, span, ops, G_N_ELEMENTS(ops));
  return (NamedCost){expr_text(arena, cost), cost};
}

static void add_questions(ModelSubject *subject, const AnalysisBuilder *builder,
                          const Program *program) {
  Context context = *builder->context;
  context.own_costs = program->context.own_costs;
  const Statement *marker = settings_find(program->settings, "z");
  if (marker)
    subject->marker = context_lower(&program->context, marker->values.items[0], KIND_FORM);
  else
    subject->marker = first_marked(context.arena, subject->kirchhoff->grammar,
                                   program->declaration->span, (Op[]){OP_Z, OP_LENGTH}, 2);
  subject->fits = lower_count_settings(builder, &context, "fit");
  subject->assumptions = lower_count_settings(builder, &context, "assume");
  subject->expectations = expectations_lower(&context, builder->settings);
  add_named_costs(&subject->declared, &program->context, context.own_costs);
  subject->profiles = context_costs(&context, values_of(builder, "profile"));
  Nodes costs = values_of(builder, "costs");
  subject->costs = costs.count ? context_costs(&context, costs) : subject->declared;
  if (!costs.count && !subject->costs.count)
    *ARENA_PUSH(context.arena, subject->costs.items, subject->costs.count) =
        default_cost(context.arena, subject->kirchhoff->grammar, builder->model->span);
  add_named_costs(&subject->declared, &context, context.scope);
}

static void add_invalid(AnalysisBuilder *builder) {
  Nodes given = values_of(builder, "invalid");
  if (given.count == 0)
    return;
  const Node *value = given.items[0];
  Diagnostics *diagnostics = builder->context->diagnostics;
  builder->skips_invalid = value->kind == NODE_NAME && g_str_equal(value->text, "skip");
  if (!builder->skips_invalid)
    diagnose_error(
        diagnostics, value->span,
        "the only choice is 'skip'; without it, a word outside the language is an error");
  for (size_t k = 0; builder->skips_invalid && k < builder->model->input_count; k++)
    if (!input_words(builder->inputs[k].input))
      diagnose_error(diagnostics, value->span,
                     "only words(...) can be skipped, and %s is another input",
                     builder->model->inputs[k]);
}

/* Parses the input's words, which gives them their sizes. */
static bool pair_with_words(const AnalysisBuilder *builder, Subject *subject,
                            const ModelSubject *model, size_t k, PlanPair *pair) {
  Arena *arena = builder->context->arena;
  Diagnostics *diagnostics = builder->context->diagnostics;
  if (!subject->has_words) {
    diagnose_error(diagnostics, builder->inputs[k].node->span,
                   "words(...) are for an encoding, but '%s' is a program; it can read rows(...) "
                   "or files(...)",
                   model->name);
    return false;
  }
  CorpusOptions options = {.files = input_words(pair->input),
                           .skips_invalid = builder->skips_invalid};
  if (model->marker)
    options.marker = cost_bind(arena, model->kirchhoff, model->name, model->marker, diagnostics);
  const Corpus *corpus =
      options.marker ? words_subject_read(subject, &options, diagnostics) : nullptr;
  if (!corpus)
    return false;
  pair->input = corpus->input;
  *ARENA_PUSH(arena, pair->arguments.items, pair->arguments.count) =
      expr_leaf(arena, OP_PART, KIND_SEQUENCE, NO_SPAN, "word");
  model->trainings[k].skips = corpus->skips;
  return true;
}

static void add_subject(const AnalysisBuilder *builder, const Node *use) {
  Arena *arena = builder->context->arena;
  ModelAnalysis *model = builder->model;
  Program program;
  Subject *subject =
      program_open(&program, builder->context, use) ? program.language->build(&program) : nullptr;
  if (!subject)
    return;
  bool untrained = grammar_is_given(subject->grammar) && !program.declaration->statement->origin &&
                   !settings_find(builder->settings, "inputs") &&
                   !settings_find(builder->settings, "assume");
  if (untrained)
    warn_of_unused(builder, "its probabilities are given, so nothing is run");
  else if (grammar_is_given(subject->grammar) && !settings_find(builder->settings, "assume"))
    diagnose_warning(
        builder->context->diagnostics, use->span,
        "this encoding has words to train on, so its given probabilities are not used");
  ModelSubject added = {.name = node_label(arena, use),
                        .untrained = untrained,
                        .kirchhoff = kirchhoff_new(arena, subject->grammar),
                        .trainings = ARENA_ARRAY(arena, Training, model->input_count)};
  add_questions(&added, builder, &program);
  PlanPair *pairs = ARENA_ARRAY(arena, PlanPair, model->input_count);
  for (size_t k = 0; k < model->input_count; k++) {
    const OpenInput *input = &builder->inputs[k];
    pairs[k] = (PlanPair){.input = input->input, .part_count = input->parts.count};
    if (untrained || settings_find(builder->settings, "assume"))
      continue;
    if (input_words(input->input)) {
      if (!pair_with_words(builder, subject, &added, k, &pairs[k]))
        return;
      continue;
    }
    if (subject->has_words && !words_subject_use_writer(subject, builder->context->diagnostics))
      return;
    pairs[k].arguments =
        program_arguments(&program, subject, input->parts, model->inputs[k], input->node->span);
  }
  for (size_t k = 0; k < model->input_count; k++)
    pairs[k].given = builder->inputs[k].input;
  size_t index = model->subject_count++;
  builder->plan->subjects[index] = (PlanSubject){subject, pairs};
  model->subjects[index] = added;
}

static void add_baseline(const AnalysisBuilder *builder, Nodes uses) {
  const Context *context = builder->context;
  Nodes given = values_of(builder, "baseline");
  if (given.count == 0)
    return;
  builder->model->baseline = node_label(context->arena, given.items[0]);
  Spelling spelling = spelling_start(builder->model->baseline);
  for (size_t k = 0; k < uses.count; k++) {
    if (g_str_equal(builder->model->baseline, node_label(context->arena, uses.items[k])))
      return;
    spelling_offer(&spelling, node_label(context->arena, uses.items[k]));
  }
  diagnose_error(context->diagnostics, given.items[0]->span,
                 "the baseline must be one of the programs that this analysis lists%s",
                 spelling.hint);
}

static bool check_pairs(const Model *model, const AnalysisBuilder *builder, size_t subject_count) {
  size_t pairs = subject_count * MAX(values_of(builder, "inputs").count, 1);
  for (size_t k = 0; k < model->analysis_count; k++)
    pairs += model->analyses[k].subject_count * model->analyses[k].input_count;
  if (pairs > PAIR_LIMIT)
    diagnose_error(builder->context->diagnostics, builder->model->span,
                   "a spec may analyze %d pairs of a program and an input at most", PAIR_LIMIT);
  return pairs <= PAIR_LIMIT;
}

void analysis_add(Plan *plan, const Context *context, const Statement *statement) {
  Arena *arena = context->arena;
  size_t count = plan->model.analysis_count;
  AnalysisBuilder builder = {
      .context = context,
      .settings = settings_check(context, statement->block, shapes, "setting of an analysis"),
      .model = ARENA_PUSH(arena, plan->model.analyses, plan->model.analysis_count),
      .plan = ARENA_PUSH(arena, plan->analyses, count),
  };
  Nodes uses = statement->targets;
  builder.model->span = span_join(statement->head->span, nodes_span(uses));
  if (!check_pairs(&plan->model, &builder, uses.count))
    return;
  builder.model->subjects = ARENA_ARRAY(arena, ModelSubject, uses.count);
  builder.plan->subjects = ARENA_ARRAY(arena, PlanSubject, uses.count);
  add_inputs(&builder);
  add_invalid(&builder);
  add_training_settings(&builder);
  builder.model->basis = context_basis(context, values_of(&builder, "basis"));
  builder.model->variance_basis = context_basis(context, values_of(&builder, "variance_basis"));
  builder.model->at = sizes_lower(context, values_of(&builder, "at"));
  Nodes terms = values_of(&builder, "terms");
  int64_t term_count = 0;
  if (terms.count &&
      context_integer(context, terms.items[0], "'terms'", 1, TERMS_LIMIT, &term_count))
    builder.model->terms = (size_t)term_count;
  add_baseline(&builder, uses);
  if (settings_find(builder.settings, "assume"))
    check_assumed(&builder);
  g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
  for (size_t k = 0; k < uses.count; k++)
    if (!is_repeated(context, labels, uses.items[k]))
      add_subject(&builder, uses.items[k]);
}
