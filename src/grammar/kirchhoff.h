/* Kirchhoff's law for grammars: in a finished run, each nonterminal is expanded as often as it is
 * produced. So one rule of each is *bound*, and its count follows from those of the *free* rules.
 * Whatever is linear in a run's counts is then a Form: a constant plus a weight for each free rule.
 *
 * The choice of free rules is a function of the grammar alone. */
#ifndef MLA_GRAMMAR_KIRCHHOFF_H
#define MLA_GRAMMAR_KIRCHHOFF_H

#include "grammar/grammar.h"

typedef struct {
  const Grammar *grammar;
  bool *finishes; /* by rule: all its symbols derive a word */
  bool *useful;   /* by rule: it can occur in a finished run. All others count zero */
  size_t *free_rules;
  size_t free_count;
  /* Each bound rule's nonterminals have theirs earlier in this list. None at all means that no
   * run can finish. */
  size_t *bound_rules;
  size_t bound_count;
} Kirchhoff;

/* weights[k] belongs to free rule k, and weights[count] is the constant. */
typedef struct {
  mpq_ptr weights;
  size_t count;
} Form;

const Kirchhoff *kirchhoff_new(Arena *arena, const Grammar *grammar);
/* As if the grammar had only the rules that are flagged. */
const Kirchhoff *kirchhoff_among(Arena *arena, const Grammar *grammar, const bool *allowed);

Form form_new(Arena *arena, size_t count);
static inline mpq_ptr form_constant(Form form) { return form.weights + form.count; }
/* sum += factor * form */
void form_add(Form sum, mpq_srcptr factor, Form form);
/* True if the value is the same in every run. */
bool form_is_constant(Form form);
/* True if in every run it is the same multiple of `other`, plus a constant. */
bool form_follows(Form form, Form other);

/* The total of a run, when each use of rule r adds `rule_weights[r]`. */
Form kirchhoff_rules_form(Arena *arena, const Kirchhoff *kirchhoff, const int64_t *rule_weights);
/* The same, when each occurrence of terminal s adds `symbol_weights[s]`. */
Form kirchhoff_terminals_form(Arena *arena, const Kirchhoff *kirchhoff,
                              const int64_t *symbol_weights);
/* The count of one rule. */
Form kirchhoff_rule_form(Arena *arena, const Kirchhoff *kirchhoff, size_t rule);

#endif
