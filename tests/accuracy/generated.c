/* Scores mla, with every setting left to it, on generated programs.
 *
 * Usage: generated [PROGRAMS FIRST [FOLDER]]. The folder keeps each program, spec and model, and a
 * model that is found there is not trained again. Without arguments it tests one program. */
#include "answer/question.h"
#include "model/file.h"
#include "tests/accuracy/generator.h"
#include "tests/support/workspace.h"

#include <glib/gstdio.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <time.h>

constexpr int PROGRAMS_AT_ONCE = 2;
constexpr int64_t REACH = 10;
constexpr double ROUNDING = 1e-9;
constexpr double EXPONENT_TOLERANCE = 0.02;
static const char *const CLASSES[] = {"1",       "ln(n)", "sqrt(n)",   "n",  "n*ln(n)",
                                      "n^(3/2)", "n^2",   "n^2*ln(n)", "n^3"};

typedef struct {
  int programs, first;
  const char *folder; /* or null */
} Survey;

/* What is summed over the programs. */
typedef enum : uint8_t {
  TALLY_PREDICTED,
  TALLY_CLOSE,
  TALLY_HELD,
  TALLY_EXACT,
  TALLY_STATED,
  TALLY_MISSTATED,
  TALLY_OUT_OF_RANGE,
  TALLY_VERDICTS,
  TALLY_DECIDED,
  TALLY_FALSE,
  TALLY_COUNT
} TallyKind;

typedef enum : uint8_t {
  FIGURE_ERROR,
  FIGURE_HALF_WIDTH,
  FIGURE_RUN_SECONDS,
  FIGURE_FIT_SECONDS,
  FIGURE_COUNT
} FigureKind;

typedef struct {
  uint32_t seed;
  int tallies[TALLY_COUNT];
  double figures[FIGURE_COUNT]; /* infinite if there is none */
} Marks;

typedef struct {
  Workspace *workspace;
  Arena *arena;
  Generated program;
  const char *stem; /* the path of its files, less their endings */
  const char *leader;
  Growth growth;
  Marks *marks;
  GString *line;
} Attempt;

static bool has_odd_power(Growth growth) { return growth.power != round(2 * growth.power) / 2; }

/* First a bound that holds, then the class below the truth, if there is one. */
static const char *expectations_of(const Attempt *attempt) {
  Arena *arena = attempt->arena;
  const char *below = "";
  for (size_t k = 0; k < G_N_ELEMENTS(CLASSES); k++)
    if (growth_compare(growth_of_text(arena, CLASSES[k]), attempt->growth) < 0)
      below = arena_format(arena, "  expect mean(calls(tick)) = O(%s)\n", CLASSES[k]);
  double power = ceil(100 * attempt->growth.power) / 100 + EXPONENT_TOLERANCE;
  const char *bound =
      has_odd_power(attempt->growth) ? arena_format(arena, "n^%.2f", power) : attempt->leader;
  return arena_format(arena, "  expect mean(calls(tick)) = O(%s)\n%s", bound, below);
}

static const char *path_of(const Attempt *attempt, const char *ending) {
  return arena_format(attempt->arena, "%s.%s", attempt->stem, ending);
}

static const char *quoted_path(const Attempt *attempt, const char *ending) {
  return arena_own(attempt->arena, g_shell_quote(path_of(attempt, ending)), g_free);
}

static const char *read_kept(const Attempt *attempt, const char *ending) {
  char *text = nullptr;
  return g_file_get_contents(path_of(attempt, ending), &text, nullptr, nullptr)
             ? arena_own(attempt->arena, text, g_free)
             : nullptr;
}

/* Returns whether the file had this text already. */
static bool keep(const Attempt *attempt, const char *ending, const char *text) {
  if (g_strcmp0(read_kept(attempt, ending), text) == 0)
    return true;
  g_assert_true(g_file_set_contents(path_of(attempt, ending), text, -1, nullptr));
  return false;
}

/* Status 1 only says that an expectation did not pass. */
static bool has_answered(const Attempt *attempt, Outcome outcome) {
  if (outcome.status == 0 || outcome.status == 1)
    return true;
  g_string_append_printf(attempt->line, " FAILED with status %d: %s", outcome.status, outcome.err);
  return false;
}

static bool train(const Attempt *attempt) {
  Arena *arena = attempt->arena;
  const char *name = arena_format(arena, "%u", attempt->marks->seed);
  bool is_kept = keep(attempt, "c", generated_source(arena, &attempt->program));
  is_kept &= keep(attempt, "mla",
                  generated_spec(arena, &attempt->program, name, expectations_of(attempt)));
  if (!is_kept || !read_kept(attempt, "seconds") || !read_kept(attempt, "model")) {
    g_remove(path_of(attempt, "seconds"));
    Outcome run = workspace_shell(attempt->workspace,
                                  arena_format(arena, "mla run %s -j 1 --seed %s --save %s --json",
                                               quoted_path(attempt, "mla"), name,
                                               quoted_path(attempt, "model")));
    if (!has_answered(attempt, run))
      return false;
    keep(attempt, "seconds", arena_format(arena, "%.2f\n", run.cpu_seconds));
  }
  double seconds = g_ascii_strtod(read_kept(attempt, "seconds"), nullptr);
  attempt->marks->figures[FIGURE_RUN_SECONDS] = seconds;
  g_string_append_printf(attempt->line, " %.1fs", seconds);
  return true;
}

static double thread_seconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double seconds_to_fit(Arena *arena, const ModelAnalysis *analysis, double at) {
  const Question *question =
      question_bind(arena, analysis, analysis->subjects, diagnostics_new(arena, stderr));
  g_assert_nonnull(question);
  double start = thread_seconds();
  Fitter *fitter = fitter_new(arena, analysis->subjects->trainings, &question->fit);
  fitter_estimate(fitter, question->costs[0], &at, 1);
  return thread_seconds() - start;
}

static double number_or_nan(json_t *row, const char *key) {
  return json_is_number(json_object_get(row, key)) ? number_at(row, key) : NAN;
}

static void mark_prediction(const Attempt *attempt, json_t *row, int64_t n) {
  double truth = generated_mean(&attempt->program, n);
  double error = number_or_nan(row, "mean") / truth - 1;
  double low = number_or_nan(row, "low") / truth, high = number_or_nan(row, "high") / truth;
  if (isnan(error + low + high)) {
    g_string_append(attempt->line, " NO PREDICTION");
    return;
  }
  Marks *marks = attempt->marks;
  marks->figures[FIGURE_ERROR] = fabs(error);
  marks->figures[FIGURE_HALF_WIDTH] = (high - low) / 2;
  marks->tallies[TALLY_PREDICTED] = 1;
  marks->tallies[TALLY_CLOSE] = fabs(error) <= 0.05 + ROUNDING;
  marks->tallies[TALLY_HELD] = low - ROUNDING <= 1 && 1 <= high + ROUNDING;
  marks->tallies[TALLY_EXACT] = marks->tallies[TALLY_HELD] && high - low <= ROUNDING;
  g_string_append_printf(attempt->line, " %+.3f%% +-%.3f%% %s", 100 * error, 50 * (high - low),
                         marks->tallies[TALLY_HELD] ? "holds" : "MISS");
}

static int compare_with_truth(const Attempt *attempt, const char *function) {
  Growth found = growth_of_text(attempt->arena, function);
  if ((has_odd_power(found) || has_odd_power(attempt->growth)) &&
      fabs(found.power - attempt->growth.power) <= EXPONENT_TOLERANCE + ROUNDING)
    found.power = attempt->growth.power;
  found.oscillates = false;
  return growth_compare(found, attempt->growth);
}

static void mark_growth(const Attempt *attempt, json_t *growth) {
  const char *leading = json_string_value(json_object_get(growth, "leading"));
  const char *least = json_string_value(json_object_get(growth, "at_least"));
  const char *most = json_string_value(json_object_get(growth, "at_most"));
  int *tallies = attempt->marks->tallies;
  if (leading) {
    tallies[TALLY_STATED] = 1;
    tallies[TALLY_MISSTATED] = compare_with_truth(attempt, leading) != 0;
    g_string_append_printf(attempt->line, " | %s %s", tallies[TALLY_MISSTATED] ? "WRONG" : "right",
                           leading);
  } else {
    tallies[TALLY_OUT_OF_RANGE] = (least && compare_with_truth(attempt, least) > 0) ||
                                  (most && compare_with_truth(attempt, most) < 0);
    g_string_append_printf(attempt->line, " | %s %s..%s",
                           tallies[TALLY_OUT_OF_RANGE] ? "OUTSIDE" : "open", least ? least : "",
                           most ? most : "");
  }
  g_string_append_printf(attempt->line, ", true %s |", attempt->leader);
}

static void mark_verdicts(const Attempt *attempt, json_t *expectations) {
  int *tallies = attempt->marks->tallies;
  g_assert_cmpuint(json_array_size(expectations), ==, (size_t)tallies[TALLY_VERDICTS]);
  for (size_t k = 0; k < json_array_size(expectations); k++) {
    const char *verdict = text_at(json_array_get(expectations, k), "verdict");
    bool is_false = g_str_equal(verdict, k == 0 ? "fail" : "pass");
    tallies[TALLY_DECIDED] += !g_str_equal(verdict, "undecided");
    tallies[TALLY_FALSE] += is_false;
    g_string_append_printf(attempt->line, " %s%s", is_false ? "FALSE-" : "", verdict);
  }
}

static void mark_model(const Attempt *attempt) {
  Arena *arena = attempt->arena;
  const Model *model = model_load(arena, path_of(attempt, "model"), diagnostics_new(arena, stderr));
  g_assert_nonnull(model);
  const Training *training = model->analyses->subjects->trainings;
  int64_t largest = training->cells[training->cell_count - 1]->n, far = REACH * largest;
  g_string_append_printf(attempt->line, " n=%.3g", (double)largest);
  Outcome query =
      workspace_shell(attempt->workspace, arena_format(arena, "mla query %s --json --at %.0f",
                                                       quoted_path(attempt, "model"), (double)far));
  if (!has_answered(attempt, query))
    return;
  json_auto_t *answer = json_loads(query.out, 0, nullptr);
  mark_prediction(attempt, value_at(answer, "results/0/predicted/0"), far);
  mark_growth(attempt, value_at(answer, "results/0/mean/growth"));
  mark_verdicts(attempt, value_at(answer, "expectations"));
  attempt->marks->figures[FIGURE_FIT_SECONDS] = seconds_to_fit(arena, model->analyses, (double)far);
}

static void try_program(void *own_marks, void *folder) {
  Marks *marks = own_marks;
  g_autoptr(Workspace) workspace = workspace_new();
  g_autoptr(GString) line = g_string_new("");
  Arena *arena = workspace->arena;
  Attempt attempt = {.workspace = workspace,
                     .arena = arena,
                     .program = generated_from_seed(marks->seed),
                     .stem = arena_format(arena, "%s/%u",
                                          folder ? (const char *)folder : workspace->folder,
                                          marks->seed),
                     .marks = marks,
                     .line = line};
  attempt.leader = generated_leader(arena, &attempt.program);
  attempt.growth = growth_of_text(arena, attempt.leader);
  marks->tallies[TALLY_VERDICTS] = g_str_equal(attempt.leader, CLASSES[0]) ? 1 : 2;
  for (size_t k = 0; k < FIGURE_COUNT; k++)
    marks->figures[k] = INFINITY;
  if (train(&attempt))
    mark_model(&attempt);
  g_print("%u %s%s\n", marks->seed, generated_summary(arena, &attempt.program), line->str);
}

/* By rank, so that infinite figures do no harm. */
static double quantile_of(const Marks *marks, int count, FigureKind kind, double share) {
  g_autofree double *values = g_new(double, count);
  for (int k = 0; k < count; k++)
    values[k] = marks[k].figures[kind];
  gsl_sort(values, 1, (size_t)count);
  return values[(int)ceil(share * count) - 1];
}

static int total_of(const Marks *marks, int count, TallyKind kind) {
  int total = 0;
  for (int k = 0; k < count; k++)
    total += marks[k].tallies[kind];
  return total;
}

static void print_share(const char *what, int part, int whole, const char *goal) {
  g_print("%-42s %7.1f%% %4d of %-4d  %s\n", what, whole ? 100.0 * part / whole : 0, part, whole,
          goal);
}

static void print_figure(const char *what, const Marks *marks, int count, FigureKind kind,
                         const char *goal) {
  static const double SCALES[FIGURE_COUNT] = {100, 100, 1, 1000};
  g_print("%-42s %8.3g, 90%%: %-7.3g %s\n", what,
          SCALES[kind] * quantile_of(marks, count, kind, 0.5),
          SCALES[kind] * quantile_of(marks, count, kind, 0.9), goal);
}

static void print_table(const Marks *marks, int count) {
  int totals[TALLY_COUNT];
  for (TallyKind kind = 0; kind < TALLY_COUNT; kind++)
    totals[kind] = total_of(marks, count, kind);
  int open = count - totals[TALLY_STATED], exact = totals[TALLY_EXACT];
  g_print("%-42s %-22s %s\n", "", "measured", "goal");
  print_share("a prediction at ten times the largest size", totals[TALLY_PREDICTED], count, "all");
  print_figure("its median error, in %", marks, count, FIGURE_ERROR, "0.3");
  print_share("its error is 5% or less", totals[TALLY_CLOSE], count, "90% or more");
  print_share("its 95% interval holds the truth", totals[TALLY_HELD], count, "92% to 99%");
  print_share("  leaving out exact answers", totals[TALLY_HELD] - exact, count - exact, "");
  print_figure("  median half-width, in %", marks, count, FIGURE_HALF_WIDTH, "");
  print_share("a stated leading term is wrong", totals[TALLY_MISSTATED], count - open, "under 1%");
  print_share("the growth is left open", open, count, "under 10%");
  print_share("  and its range misses the truth", totals[TALLY_OUT_OF_RANGE], open, "");
  print_share("a false pass or fail", totals[TALLY_FALSE], totals[TALLY_VERDICTS],
              "under 1 in 300");
  print_share("verdicts are decided", totals[TALLY_DECIDED], totals[TALLY_VERDICTS], "90% or more");
  print_figure("median time to fit one cost, in ms", marks, count, FIGURE_FIT_SECONDS, "under 50");
  print_figure("median CPU seconds of a run", marks, count, FIGURE_RUN_SECONDS, "about 2");
}

/* The goals are rates, which a few programs cannot test. */
static void test_survey(gconstpointer data) {
  const Survey *survey = data;
  g_assert_cmpint(survey->programs, >, 0);
  g_autofree char *folder =
      survey->folder ? g_canonicalize_filename(survey->folder, nullptr) : nullptr;
  if (folder)
    g_assert_no_errno(g_mkdir_with_parents(folder, 0777));
  g_autofree Marks *marks = g_new0(Marks, survey->programs);
  GThreadPool *pool = g_thread_pool_new(try_program, folder, PROGRAMS_AT_ONCE, TRUE, nullptr);
  for (int k = 0; k < survey->programs; k++) {
    marks[k].seed = (uint32_t)(survey->first + k);
    g_thread_pool_push(pool, marks + k, nullptr);
  }
  g_thread_pool_free(pool, FALSE, TRUE);
  print_table(marks, survey->programs);
  g_assert_cmpint(total_of(marks, survey->programs, TALLY_PREDICTED), ==, survey->programs);
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  gsl_set_error_handler_off(); /* as in mla */
  Survey survey = {.programs = 1, .first = 1};
  if (count > 2)
    survey = (Survey){(int)g_ascii_strtoll(arguments[1], nullptr, 10),
                      (int)g_ascii_strtoll(arguments[2], nullptr, 10), arguments[3]};
  g_test_add_data_func("/accuracy/generated-programs", &survey, test_survey);
  return g_test_run();
}
