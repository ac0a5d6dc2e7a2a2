#include "input/generate/outcomes.h"

#include "input/input.h"

Outcomes *outcomes_new(Arena *arena) {
  Outcomes *outcomes = ARENA_NEW(arena, Outcomes);
  *outcomes = (Outcomes){.arena = arena, .count = 1, .total_weight = 1};
  return outcomes;
}

static const char *add_choice(Outcomes *outcomes, uint64_t radix, uint64_t weight) {
  if (radix == 0 || radix > INPUT_OUTCOMES_LIMIT / outcomes->count)
    return arena_format(outcomes->arena, "there are more outcomes than the limit of %d",
                        INPUT_OUTCOMES_LIMIT);
  if (weight > INT64_MAX / outcomes->total_weight)
    return "the common denominator of the outcomes' probabilities passes the limit of 2^63";
  outcomes->count *= radix;
  outcomes->total_weight *= weight;
  *ARENA_PUSH(outcomes->arena, outcomes->choices, outcomes->choice_count) =
      (OutcomeDigit){0, (uint32_t)radix};
  return nullptr;
}

const char *outcomes_add(Outcomes *outcomes, uint64_t radix) {
  return add_choice(outcomes, radix, radix);
}

const char *outcomes_add_biased(Outcomes *outcomes, uint64_t zero, uint64_t one) {
  if (zero == 0 || one == 0)
    return add_choice(outcomes, 1, 1);
  if (zero != one)
    *ARENA_PUSH(outcomes->arena, outcomes->biases, outcomes->bias_count) =
        (Bias){outcomes->choice_count, {zero, one}};
  return add_choice(outcomes, 2, zero + one);
}

uint64_t outcomes_seek(Outcomes *outcomes, uint64_t run) {
  g_assert(run < outcomes->count);
  OutcomeDigit *choice = outcomes->choices;
  if (run == outcomes->run + 1) {
    for (; ++choice->digit == choice->radix; choice++)
      choice->digit = 0;
  } else {
    uint64_t rest = run;
    for (size_t k = 0; k < outcomes->choice_count; k++) {
      choice[k].digit = (uint32_t)(rest % choice[k].radix);
      rest /= choice[k].radix;
    }
  }
  outcomes->run = run;
  uint64_t weight = 1;
  for (size_t k = 0; k < outcomes->bias_count; k++)
    weight *= outcomes->biases[k].weights[outcomes->choices[outcomes->biases[k].choice].digit];
  return weight;
}
