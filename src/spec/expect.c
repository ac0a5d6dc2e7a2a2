#include "spec/expect.h"

#include "spec/shape.h"

static bool is_applied(const Node *node) {
  return node->kind == NODE_CALL && node->children.count == 1;
}

/* Takes apart "STATISTIC(COST) = O(BOUND)" and "STATISTIC(COST) <= BOUND". */
static bool split(const Statement *setting, Expectation *expectation, const Node **cost,
                  const Node **bound) {
  const Node *subject = setting->targets.items[0];
  const Node *claim = setting->values.count == 1 ? setting->values.items[0] : subject;
  bool is_order = setting->values.count > 0;
  if (is_order ? !is_applied(claim) : claim->kind != NODE_OPERATOR || claim->children.count != 2)
    return false;
  subject = is_order ? subject : claim->children.items[0];
  expectation->statistic = (Statistic)name_index(STATISTIC_NAMES, subject->text);
  expectation->claim = (Claim)name_index(CLAIM_NAMES, claim->text);
  if (!is_applied(subject) || !STATISTIC_NAMES[expectation->statistic] ||
      !CLAIM_NAMES[expectation->claim])
    return false;
  *cost = subject->children.items[0];
  *bound = claim->children.items[claim->children.count - 1];
  return true;
}

static const char *mismatch(const Expectation *expectation) {
  bool bounds_above = expectation->claim == CLAIM_AT_MOST || expectation->claim == CLAIM_BELOW;
  if (expectation->statistic == STATISTIC_MAX && !bounds_above)
    return "samples can only hold a maximum against a bound, as in: expect max(time) <= 200*n";
  if (expectation->statistic == STATISTIC_MIN && expectation->claim < CLAIM_AT_LEAST)
    return "samples can only hold a minimum against a bound, as in: expect min(time) >= n";
  return nullptr;
}

Expectations expectations_lower(const Context *context, Statements settings) {
  Expectations expectations = {};
  for (size_t k = 0; k < settings.count; k++) {
    const Statement *setting = settings.items[k];
    if (!statement_is(setting, "expect"))
      continue;
    Node whole = {
        .span = span_join(nodes_span(setting->targets),
                          nodes_span(setting->values.count ? setting->values : setting->targets))};
    Expectation expectation = {.text = node_label(context->arena, &whole)};
    const Node *cost = nullptr, *bound = nullptr;
    const char *problem =
        split(setting, &expectation, &cost, &bound)
            ? mismatch(&expectation)
            : "expected mean, variance, max or min of a cost, and then '= O(...)' "
              "or one of <=, <, >= and >, as in: expect mean(time) = O(n*ln(n))";
    if (problem) {
      diagnose_error(context->diagnostics, whole.span, "%s", problem);
      continue;
    }
    expectation.cost = context_lower(context, cost, KIND_FORM);
    expectation.bound = context_lower(context, bound, KIND_FUNCTION);
    if (expectation.cost && expectation.bound)
      *ARENA_PUSH(context->arena, expectations.items, expectations.count) = expectation;
  }
  return expectations;
}
