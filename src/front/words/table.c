#include "front/words/table.h"

typedef struct {
  uint32_t length, column; /* of the right side; of the left side */
} LrReduction;

/* An action is 0 for a wrong letter, or else the next state, or `state_count` plus the rule that
 * ends. No edge leads to state 0. */
struct LrTable {
  size_t state_count, rule_count, width;
  uint16_t columns[LETTER_COUNT]; /* after those of the nonterminals; the first is for strangers */
  uint16_t *actions;              /* by state and column */
  LrReduction *reductions;        /* by rule */
};

static void read_rules(LrTable *table, const Dotted *dotted) {
  size_t stranger = dotted->nonterminal_count;
  table->width = stranger + 1;
  for (size_t letter = 0; letter < LETTER_COUNT; letter++)
    table->columns[letter] = (uint16_t)(letter ? stranger : table->width++);
  for (const Dot *dot = dotted->dots; dot < dotted->dots + dotted->dot_count; dot++) {
    table->reductions[dot->rule].length += dot->kind != AT_END;
    table->reductions[dot->rule].column = dot->left;
    if (dot->kind == BEFORE_LETTER && table->columns[dot->next] == stranger)
      table->columns[dot->next] = (uint16_t)table->width++;
  }
}

const LrTable *lr_table_new(Arena *arena, const LrAutomaton *automaton) {
  const Dotted *dotted = automaton->dotted;
  LrTable *table = ARENA_NEW(arena, LrTable);
  *table = (LrTable){.state_count = automaton->state_count,
                     .rule_count = dotted->rule_count,
                     .reductions = ARENA_ARRAY(arena, LrReduction, dotted->rule_count + 1)};
  g_assert(table->state_count + table->rule_count <= UINT16_MAX);
  read_rules(table, dotted);
  uint16_t *row = table->actions = ARENA_ARRAY(arena, uint16_t, table->state_count * table->width);
  for (size_t s = 0; s < table->state_count; s++, row += table->width) {
    const LrState *state = &automaton->states[s];
    for (const LrEdge *edge = state->edges; edge < state->edges + state->edge_count; edge++)
      row[edge->kind == BEFORE_LETTER ? table->columns[edge->symbol] : edge->symbol] =
          (uint16_t)edge->target;
    for (const LrItem *item = state->items; item < state->items + state->item_count; item++) {
      const Dot *dot = &dotted->dots[item->dot];
      for (unsigned letter = 0; dot->kind == AT_END && letter < LETTER_COUNT; letter++)
        if (letter_set_has(&item->ahead, letter))
          row[table->columns[letter]] = (uint16_t)(table->state_count + dot->rule);
    }
  }
  return table;
}

LrStop lr_table_parse(const LrTable *table, const uint8_t **place, uint16_t *stack,
                      uint16_t *stack_end, uint64_t *counts, const uint16_t *log_end) {
  const uint16_t *actions = table->actions;
  const size_t width = table->width, state_count = table->state_count;
  const uint8_t *at = *place;
  uint16_t *top = stack, *log = stack_end;
  for (size_t state = 0; top < stack_end; top++) {
    *top = (uint16_t)state;
    state = actions[state * width + table->columns[*at]];
    if (state && state < state_count) {
      at++;
      continue;
    }
    size_t rule = state - state_count;
    if (rule >= table->rule_count) {
      *place = at;
      return state ? STOP_ACCEPTED : STOP_STUCK;
    }
    counts[rule]++;
    if (log_end != stack_end) {
      *log++ = (uint16_t)rule;
      if (log == log_end)
        break;
    }
    top -= table->reductions[rule].length;
    state = actions[*top * width + table->reductions[rule].column];
  }
  return STOP_FULL;
}
