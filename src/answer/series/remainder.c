#include "answer/series/remainder.h"

#include "answer/algebra/compact.h"

#include <flint/ulong_extras.h>

typedef struct {
  const QuadraticSystem *system;
  size_t *first, *next; /* lists of summands by unknown, which end with `summand_count` */
  bool *reaches;        /* by unknown and unknown */
  ulong *steps;         /* the greatest common divisor of an unknown's gaps */
  size_t *queue;
  int64_t *depths;
  bool *is_placed; /* its recursion has been measured */
} UnknownGraph;

static int64_t least_size(const QuadraticSystem *system, const Summand *s) {
  int64_t size = s->size;
  for (size_t at = 0; at < s->degree; at++)
    size += system->least[s->factors[at]];
  return size;
}

/* Finds all that one unknown leads to, and from that its steps. */
static void explore(const UnknownGraph *graph, size_t root) {
  const QuadraticSystem *system = graph->system;
  bool *reached = graph->reaches + root * system->count;
  reached[graph->queue[0] = root] = true;
  for (size_t k = 0, count = 1; k < count; k++)
    for (size_t j = graph->first[graph->queue[k]]; j < system->summand_count; j = graph->next[j]) {
      const Summand *s = &system->summands[j];
      if (graph->steps[root] != 1)
        graph->steps[root] =
            n_gcd(graph->steps[root], (ulong)(least_size(system, s) - system->least[s->unknown]));
      for (size_t at = 0; at < s->degree; at++)
        if (!reached[s->factors[at]])
          reached[graph->queue[count++] = s->factors[at]] = true;
    }
}

static UnknownGraph connect(Arena *arena, const QuadraticSystem *system) {
  size_t count = system->count;
  UnknownGraph graph = {.system = system,
                        .first = ARENA_ARRAY(arena, size_t, count),
                        .next = ARENA_ARRAY(arena, size_t, system->summand_count),
                        .reaches = ARENA_ARRAY(arena, bool, count *count),
                        .steps = ARENA_ARRAY(arena, ulong, count),
                        .queue = ARENA_ARRAY(arena, size_t, count),
                        .depths = ARENA_ARRAY(arena, int64_t, count),
                        .is_placed = ARENA_ARRAY(arena, bool, count)};
  for (size_t k = 0; k < count; k++)
    graph.first[k] = system->summand_count;
  for (size_t k = 0; k < system->summand_count; k++) {
    graph.next[k] = graph.first[system->summands[k].unknown];
    graph.first[system->summands[k].unknown] = k;
  }
  for (size_t k = 0; k < count; k++)
    explore(&graph, k);
  return graph;
}

/* The greatest common divisor of the sizes that a way from `root` back to it adds; 0 if none. It is
 * the same for all the unknowns on those ways. */
static ulong recursion_period(const UnknownGraph *graph, size_t root) {
  const QuadraticSystem *system = graph->system;
  ulong period = 0;
  graph->is_placed[graph->queue[0] = root] = true;
  for (size_t k = 0, count = 1; k < count; k++)
    for (size_t j = graph->first[graph->queue[k]]; j < system->summand_count; j = graph->next[j]) {
      const Summand *s = &system->summands[j];
      for (size_t at = 0; at < s->degree; at++) {
        size_t next = s->factors[at];
        if (!graph->reaches[next * system->count + root])
          continue;
        int64_t depth = graph->depths[s->unknown] + least_size(system, s) - system->least[next];
        if (!graph->is_placed[next]) {
          graph->is_placed[graph->queue[count++] = next] = true;
          graph->depths[next] = depth;
        }
        period = n_gcd(period, (ulong)labs(depth - graph->depths[next]));
        period = n_gcd(period, s->degree == 2 ? graph->steps[s->factors[1 - at]] : 0);
      }
    }
  return period;
}

int64_t remainder_modulus(const QuadraticSystem *system) {
  g_autoptr(Arena) scratch = arena_new();
  UnknownGraph graph = connect(scratch, system);
  ulong modulus = (ulong)system->period;
  for (size_t k = 0; k < system->count; k++) {
    ulong period = graph.is_placed[k] ? 0 : recursion_period(&graph, k);
    if (period == 0 || modulus % period == 0)
      continue;
    if (period > MODULUS_LIMIT || modulus * (period / n_gcd(modulus, period)) > MODULUS_LIMIT)
      return 0;
    modulus *= period / n_gcd(modulus, period);
  }
  return (int64_t)modulus;
}

typedef struct {
  const QuadraticSystem *whole;
  int64_t modulus;
  bool occurs[SPLIT_UNKNOWN_LIMIT][MODULUS_LIMIT];
  size_t numbers[SPLIT_UNKNOWN_LIMIT][MODULUS_LIMIT]; /* of the new unknowns; 0 if unused */
} RemainderSplit;

/* Sets the remainders of a summand's factors: the first is `choice`, if there are two. False if
 * they cannot make up that remainder. */
static bool share_out(const RemainderSplit *split, const Summand *s, int64_t remainder,
                      int64_t choice, int64_t shares[2]) {
  int64_t modulus = split->modulus;
  int64_t rest = (remainder + 2 * modulus - s->size % modulus - choice) % modulus;
  shares[0] = s->degree == 2 ? choice : rest;
  shares[1] = rest;
  if (s->degree < 2 && choice)
    return false;
  return s->degree ? split->occurs[s->factors[0]][shares[0]] &&
                         split->occurs[s->factors[s->degree - 1]][rest]
                   : rest == 0;
}

static void find_remainders(RemainderSplit *split) {
  int64_t modulus = split->modulus, shares[2];
  for (bool changed = true; changed;) {
    changed = false;
    for (const Summand *s = split->whole->summands;
         s < split->whole->summands + split->whole->summand_count; s++) {
      for (int64_t k = 0; k < modulus * modulus; k++) {
        bool *occurs = &split->occurs[s->unknown][k / modulus];
        if (!*occurs && share_out(split, s, k / modulus, k % modulus, shares))
          changed = *occurs = true;
      }
    }
  }
}

const QuadraticSystem *remainder_system(Arena *arena, const QuadraticSystem *system,
                                        int64_t modulus, int64_t remainder, bool *too_large) {
  *too_large |= system->count > SPLIT_UNKNOWN_LIMIT;
  if (*too_large)
    return nullptr;
  RemainderSplit split = {.whole = system, .modulus = modulus};
  find_remainders(&split);
  if (!split.occurs[0][remainder])
    return nullptr;
  struct {
    size_t unknown;
    int64_t remainder;
  } queue[SPLIT_UNKNOWN_LIMIT] = {{0, remainder}};
  QuadraticSystem *part = ARENA_NEW(arena, QuadraticSystem);
  part->count = 1;
  for (size_t k = 0; k < part->count; k++)
    for (const Summand *s = system->summands; s < system->summands + system->summand_count; s++) {
      for (int64_t choice = 0, shares[2]; s->unknown == queue[k].unknown && choice < modulus;
           choice++) {
        if (!share_out(&split, s, queue[k].remainder, choice, shares))
          continue;
        Summand *copy = ARENA_PUSH(arena, part->summands, part->summand_count);
        *copy = *s;
        copy->unknown = k;
        for (size_t at = 0; at < s->degree && at < 2; at++) {
          size_t *number = &split.numbers[s->factors[at]][shares[at]];
          if (!*number && part->count == SPLIT_UNKNOWN_LIMIT) {
            *too_large = true;
            return nullptr;
          }
          *number = *number ? *number : part->count++;
          queue[*number].unknown = s->factors[at];
          queue[*number].remainder = shares[at];
          copy->factors[at] = *number;
        }
      }
    }
  *too_large |= !quadratic_find_support(arena, part);
  return *too_large ? nullptr : part;
}

static bool is_shared(const Formula *const *formulas, int64_t modulus, const Term *term) {
  bool shared = true;
  for (int64_t r = 0; shared && r < modulus; r++) {
    shared = !formulas[r];
    for (size_t k = 0; !shared && k < formulas[r]->term_count; k++)
      shared = formulas[r]->terms[k].coefficient == term->coefficient &&
               expr_equal(formulas[r]->terms[k].basis, term->basis);
  }
  return shared;
}

/* Widens the joined formula's error and its bounds on growth to cover one more part. */
static void cover(Formula *joined, const Formula *part) {
  joined->status = MIN(joined->status, part->status);
  if (part->error &&
      (!joined->error || growth_compare(growth_of(part->error), growth_of(joined->error)) > 0))
    joined->error = part->error;
  if (part->term_count == 0) {
    joined->has_slowest = false;
    return;
  }
  Growth growth = growth_of(part->terms->basis);
  if (!joined->has_fastest || growth_compare(growth, joined->slowest) < 0)
    joined->slowest = growth;
  if (!joined->has_fastest || growth_compare(growth, joined->fastest) > 0)
    joined->fastest = growth;
  joined->has_fastest = true;
}

Formula remainder_join(Arena *arena, const Formula *const *formulas, int64_t modulus) {
  Formula joined = {.status = FORMULA_EXACT, .has_slowest = true};
  for (int64_t r = 0; r < modulus; r++)
    if (formulas[r])
      cover(&joined, formulas[r]);
  if (joined.status == FORMULA_UNRESOLVED)
    return (Formula){};
  const Expr *rest =
      expr_combine(arena, OP_MODULO, expr_leaf(arena, OP_N, KIND_FUNCTION, NO_SPAN, nullptr),
                   expr_integer(arena, modulus));
  bool is_first = true;
  for (int64_t r = 0; r < modulus; r++) {
    for (size_t k = 0; formulas[r] && k < formulas[r]->term_count; k++) {
      Term term = formulas[r]->terms[k];
      bool shared = is_shared(formulas, modulus, &term);
      if ((shared && !is_first) ||
          (joined.error && growth_compare(growth_of(term.basis), growth_of(joined.error)) <= 0))
        continue;
      if (!shared)
        term.basis = compact_product(arena, term.basis,
                                     expr_combine(arena, OP_EQUAL, rest, expr_integer(arena, r)));
      *ARENA_PUSH(arena, joined.terms, joined.term_count) = term;
    }
    is_first = is_first && !formulas[r];
  }
  formula_sort(&joined);
  return joined;
}
