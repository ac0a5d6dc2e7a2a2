#include "grammar/kirchhoff.h"

/* Binds each nonterminal to the first rule found that finishes it, and flags the rules all of
 * whose symbols can finish. */
static size_t bind_rules(Arena *arena, const Grammar *grammar, const bool *allowed, size_t *bound,
                         bool *finishes) {
  RuleIndex uses = grammar_index_right(arena, grammar);
  size_t *waiting = ARENA_ARRAY(arena, size_t, grammar->rule_count);
  size_t *queue = ARENA_ARRAY(arena, size_t, grammar->rule_count);
  bool *is_bound = ARENA_ARRAY(arena, bool, grammar->symbol_count);
  size_t queued = 0, bound_count = 0;
  for (size_t r = 0; r < grammar->rule_count; r++) {
    waiting[r] = allowed && !allowed[r];
    for (size_t k = 0; k < grammar->rules[r].length; k++)
      waiting[r] += !grammar->symbols[grammar->rules[r].right[k]].terminal;
    if (waiting[r] == 0)
      queue[queued++] = r;
  }
  for (size_t next = 0; next < queued; next++) {
    size_t left = grammar->rules[queue[next]].left;
    finishes[queue[next]] = true;
    if (is_bound[left])
      continue;
    is_bound[left] = true;
    bound[bound_count++] = queue[next];
    for (size_t k = uses.first[left]; k < uses.first[left + 1]; k++)
      if (--waiting[uses.rules[k]] == 0)
        queue[queued++] = uses.rules[k];
  }
  return bound_count;
}

static void flag_reachable(Arena *arena, const Grammar *grammar, const bool *finishes,
                           bool *useful) {
  RuleIndex index = grammar_index_left(arena, grammar);
  size_t *queue = ARENA_ARRAY(arena, size_t, grammar->symbol_count), queued = 1;
  bool *seen = ARENA_ARRAY(arena, bool, grammar->symbol_count);
  seen[0] = true;
  for (size_t next = 0; next < queued; next++)
    for (size_t k = index.first[queue[next]]; k < index.first[queue[next] + 1]; k++) {
      const Rule *rule = &grammar->rules[index.rules[k]];
      useful[index.rules[k]] = finishes[index.rules[k]];
      for (size_t at = 0; finishes[index.rules[k]] && at < rule->length; at++)
        if (!seen[rule->right[at]]) {
          seen[rule->right[at]] = true;
          queue[queued++] = rule->right[at];
        }
    }
}

const Kirchhoff *kirchhoff_new(Arena *arena, const Grammar *grammar) {
  return kirchhoff_among(arena, grammar, nullptr);
}

const Kirchhoff *kirchhoff_among(Arena *arena, const Grammar *grammar, const bool *allowed) {
  g_autoptr(Arena) scratch = arena_new();
  size_t rule_count = grammar->rule_count;
  Kirchhoff *law = ARENA_NEW(arena, Kirchhoff);
  *law = (Kirchhoff){.grammar = grammar,
                     .useful = ARENA_ARRAY(arena, bool, rule_count),
                     .free_rules = ARENA_ARRAY(arena, size_t, rule_count),
                     .bound_rules = ARENA_ARRAY(arena, size_t, rule_count)};
  bool *finishes = law->finishes = ARENA_ARRAY(arena, bool, rule_count);
  bool *is_bound = ARENA_ARRAY(scratch, bool, rule_count);
  size_t candidates = bind_rules(scratch, grammar, allowed, law->bound_rules, finishes);
  flag_reachable(scratch, grammar, finishes, law->useful);
  for (size_t k = 0; k < candidates; k++) {
    is_bound[law->bound_rules[k]] = true;
    if (law->useful[law->bound_rules[k]])
      law->bound_rules[law->bound_count++] = law->bound_rules[k];
  }
  for (size_t r = 0; r < rule_count; r++)
    if (law->useful[r] && !is_bound[r])
      law->free_rules[law->free_count++] = r;
  return law;
}

Form form_new(Arena *arena, size_t count) {
  return (Form){arena_rationals(arena, count + 1), count};
}

void form_add(Form sum, mpq_srcptr factor, Form form) {
  mpq_t product;
  mpq_init(product);
  for (size_t k = 0; k <= form.count; k++)
    if (mpq_sgn(form.weights + k) != 0) {
      mpq_mul(product, factor, form.weights + k);
      mpq_add(sum.weights + k, sum.weights + k, product);
    }
  mpq_clear(product);
}

bool form_is_constant(Form form) {
  for (size_t k = 0; k < form.count; k++)
    if (mpq_sgn(form.weights + k) != 0)
      return false;
  return true;
}

bool form_follows(Form form, Form other) {
  g_autoptr(Arena) scratch = arena_new();
  Form rest = form_new(scratch, form.count);
  mpq_ptr factor = arena_rationals(scratch, 1);
  mpq_set_si(factor, -1, 1);
  form_add(rest, factor, form);
  for (size_t k = 0; k < form.count; k++)
    if (mpq_sgn(other.weights + k) != 0)
      mpq_div(factor, form.weights + k, other.weights + k);
  form_add(rest, factor, other);
  return form_is_constant(rest);
}

/* What rule r adds, if all that it produces is then finished by bound rules. */
static void finish_rule(mpq_ptr total, const Grammar *grammar, size_t r, int64_t weight,
                        mpq_srcptr finishing) {
  mpq_set_si(total, weight, 1);
  for (size_t k = 0; k < grammar->rules[r].length; k++)
    mpz_add(mpq_numref(total), mpq_numref(total),
            mpq_numref(finishing + grammar->rules[r].right[k]));
}

/* A run of bound rules alone gives the constant. Each use of a free rule replaces the finishing of
 * its left side with its own. */
Form kirchhoff_rules_form(Arena *arena, const Kirchhoff *kirchhoff, const int64_t *rule_weights) {
  const Grammar *grammar = kirchhoff->grammar;
  g_autoptr(Arena) scratch = arena_new();
  mpq_ptr finishing = arena_rationals(scratch, grammar->symbol_count);
  for (size_t k = 0; k < kirchhoff->bound_count; k++) {
    size_t r = kirchhoff->bound_rules[k];
    finish_rule(finishing + grammar->rules[r].left, grammar, r, rule_weights[r], finishing);
  }
  Form form = form_new(arena, kirchhoff->free_count);
  for (size_t k = 0; k < form.count; k++) {
    size_t r = kirchhoff->free_rules[k];
    finish_rule(form.weights + k, grammar, r, rule_weights[r], finishing);
    mpq_sub(form.weights + k, form.weights + k, finishing + grammar->rules[r].left);
  }
  mpq_set(form_constant(form), finishing);
  return form;
}

Form kirchhoff_terminals_form(Arena *arena, const Kirchhoff *kirchhoff,
                              const int64_t *symbol_weights) {
  const Grammar *grammar = kirchhoff->grammar;
  g_autofree int64_t *rule_weights = g_new0(int64_t, grammar->rule_count + 1);
  for (size_t r = 0; r < grammar->rule_count; r++)
    rule_weights[r] = rule_weight(&grammar->rules[r], symbol_weights);
  return kirchhoff_rules_form(arena, kirchhoff, rule_weights);
}

Form kirchhoff_rule_form(Arena *arena, const Kirchhoff *kirchhoff, size_t rule) {
  g_autofree int64_t *rule_weights = g_new0(int64_t, kirchhoff->grammar->rule_count);
  rule_weights[rule] = 1;
  return kirchhoff_rules_form(arena, kirchhoff, rule_weights);
}
