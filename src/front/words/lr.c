#include "front/words/lr.h"

#include <string.h>

constexpr int STATE_LIMIT = 30000;
constexpr int CELL_LIMIT = 50 * 1000 * 1000; /* states times nonterminals */
constexpr int WORK_LIMIT = 10 * 1000 * 1000;
constexpr int EMPTY_STEP_LIMIT = 1000;

typedef struct {
  Arena *arena;
  LrAutomaton automaton;
  bool merges;         /* states that differ only in what may come next */
  GHashTable *numbers; /* of states, by kernel */
  GQueue stale;
  bool is_stale[STATE_LIMIT + 1];
  GArray *items;    /* of the state at hand */
  uint32_t *places; /* among those, from 1, by dot */
  size_t work;
} LrBuilder;

static void mark_stale(LrBuilder *builder, size_t state) {
  if (!builder->is_stale[state])
    g_queue_push_tail(&builder->stale, GSIZE_TO_POINTER(state));
  builder->is_stale[state] = true;
}

static GBytes *key_of(const LrBuilder *builder, const LrItem *kernel, size_t count) {
  GByteArray *key = g_byte_array_new();
  for (size_t k = 0; k < count; k++) {
    g_byte_array_append(key, (const guint8 *)&kernel[k].dot, sizeof kernel->dot);
    if (!builder->merges)
      g_byte_array_append(key, (const guint8 *)&kernel[k].ahead, sizeof kernel->ahead);
  }
  return g_byte_array_free_to_bytes(key);
}

static uint32_t enter_state(LrBuilder *builder, const LrItem *kernel, size_t count) {
  LrAutomaton *automaton = &builder->automaton;
  g_autoptr(GBytes) key = key_of(builder, kernel, count);
  size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(builder->numbers, key));
  if (!number) {
    *ARENA_PUSH(builder->arena, automaton->states, automaton->state_count) = (LrState){
        .items = memcpy(ARENA_ARRAY(builder->arena, LrItem, count), kernel, count * sizeof *kernel),
        .kernel_count = count};
    number = automaton->state_count;
    g_hash_table_insert(builder->numbers, g_bytes_ref(key), GSIZE_TO_POINTER(number));
    mark_stale(builder, number - 1);
  }
  for (size_t k = 0; k < count; k++)
    if (letter_set_join(&automaton->states[number - 1].items[k].ahead, &kernel[k].ahead))
      mark_stale(builder, number - 1);
  return (uint32_t)number - 1;
}

/* Returns whether an item that was there has learnt something. */
static bool predict(LrBuilder *builder, LrItem item) {
  const Dotted *dotted = builder->automaton.dotted;
  const Dot *dot = &dotted->dots[item.dot];
  if (dot->kind != BEFORE_NONTERMINAL)
    return false;
  LetterSet ahead = dot[1].first;
  if (dot[1].rest_is_nullable)
    letter_set_join(&ahead, &item.ahead);
  const Nonterminal *symbol = &dotted->nonterminals[dot->next];
  bool learnt = false;
  builder->work += symbol->start_count;
  for (size_t k = 0; k < symbol->start_count; k++) {
    uint32_t *place = &builder->places[symbol->starts[k]];
    if (*place)
      learnt |= letter_set_join(&g_array_index(builder->items, LrItem, *place - 1).ahead, &ahead);
    else
      *place = g_array_append_vals(builder->items, &(LrItem){symbol->starts[k], ahead}, 1)->len;
  }
  return learnt;
}

static void close_state(LrBuilder *builder, LrState *state) {
  GArray *items = g_array_set_size(builder->items, 0);
  g_array_append_vals(items, state->items, (guint)state->kernel_count);
  for (bool learnt = true; learnt && builder->work < WORK_LIMIT;) {
    learnt = false;
    for (guint k = 0; k < items->len && builder->work < WORK_LIMIT; k++)
      learnt |= predict(builder, g_array_index(items, LrItem, k));
  }
  for (guint k = 0; k < items->len; k++)
    builder->places[g_array_index(items, LrItem, k).dot] = 0;
  if (state->item_count != items->len)
    state->items = ARENA_ARRAY(builder->arena, LrItem, items->len);
  state->item_count = items->len;
  builder->work += 4 * items->len;
  memcpy(state->items, items->data, items->len * sizeof(LrItem));
}

static uint64_t symbol_after(const Dot *dots, const LrItem *item) {
  return (uint64_t)dots[item->dot].kind << 32 | dots[item->dot].next;
}

static gint compare_items(gconstpointer left, gconstpointer right, gpointer dots) {
  const LrItem *a = left, *b = right;
  uint64_t x = symbol_after(dots, a), y = symbol_after(dots, b);
  return x != y ? (x > y) - (x < y) : (a->dot > b->dot) - (a->dot < b->dot);
}

static void add_edges(LrBuilder *builder, size_t number) {
  Dot *dots = builder->automaton.dotted->dots;
  g_array_sort_with_data(builder->items, compare_items, dots);
  LrItem *items = (LrItem *)builder->items->data;
  size_t count = builder->items->len, edge = 0;
  for (size_t first = 0, end = 0; first < count && dots[items[first].dot].kind != AT_END &&
                                  builder->automaton.state_count <= STATE_LIMIT;
       first = end) {
    const Dot *dot = &dots[items[first].dot];
    for (uint64_t symbol = symbol_after(dots, &items[first]);
         end < count && symbol_after(dots, &items[end]) == symbol; end++)
      items[end].dot++;
    uint32_t target = enter_state(builder, items + first, end - first);
    LrState *state = &builder->automaton.states[number];
    if (edge++ < state->edge_count)
      continue;
    *ARENA_PUSH(builder->arena, state->edges, state->edge_count) =
        (LrEdge){dot->kind, dot->next, target};
    builder->automaton.edge_count++;
  }
}

static bool has_conflict(const Dot *dots, const LrState *state) {
  LetterSet taken = {};
  for (size_t k = 0; k < state->edge_count; k++)
    if (state->edges[k].kind == BEFORE_LETTER)
      letter_set_add(&taken, state->edges[k].symbol);
  for (const LrItem *item = state->items; item < state->items + state->item_count; item++) {
    if (dots[item->dot].kind != AT_END)
      continue;
    for (size_t k = 0; k < G_N_ELEMENTS(taken.bits); k++)
      if (taken.bits[k] & item->ahead.bits[k])
        return true;
    letter_set_join(&taken, &item->ahead);
  }
  return false;
}

static const LrAutomaton *try_build(Arena *arena, const Dotted *dotted, bool merges) {
  g_autoptr(GHashTable) numbers =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, nullptr);
  g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(LrItem));
  g_autofree uint32_t *places = g_new0(uint32_t, dotted->dot_count);
  LrBuilder builder = {.arena = arena,
                       .automaton = {.dotted = dotted},
                       .merges = merges,
                       .numbers = numbers,
                       .items = items,
                       .places = places};
  enter_state(&builder, &(LrItem){DOT_START, dotted->dots[DOT_ACCEPT].ahead}, 1);
  bool sound = true;
  while (sound && builder.stale.length) {
    size_t number = GPOINTER_TO_SIZE(g_queue_pop_head(&builder.stale));
    builder.is_stale[number] = false;
    close_state(&builder, &builder.automaton.states[number]);
    add_edges(&builder, number);
    sound = builder.automaton.state_count <= STATE_LIMIT &&
            builder.automaton.state_count * dotted->nonterminal_count <= CELL_LIMIT &&
            builder.work < WORK_LIMIT &&
            !has_conflict(dotted->dots, &builder.automaton.states[number]);
  }
  g_queue_clear(&builder.stale);
  if (!sound)
    return nullptr;
  LrAutomaton *automaton = ARENA_NEW(arena, LrAutomaton);
  *automaton = builder.automaton;
  return automaton;
}

/* With rules such as A -> B B, the steps can double at each nonterminal. */
static bool passes_empty_words_quickly(const Dotted *dotted) {
  g_autofree size_t *steps = g_new0(size_t, dotted->nonterminal_count);
  for (size_t k = 0; k < dotted->nullable_count; k++) {
    uint32_t symbol = dotted->nullables[k];
    steps[symbol] = 1;
    for (const Dot *dot = &dotted->dots[dotted->nonterminals[symbol].empty_start];
         dot->kind != AT_END; dot++)
      steps[symbol] += steps[dot->next];
    if (steps[symbol] > EMPTY_STEP_LIMIT)
      return false;
  }
  return true;
}

const LrAutomaton *lr_build(Arena *arena, const Dotted *dotted) {
  if (!passes_empty_words_quickly(dotted))
    return nullptr;
  const LrAutomaton *merged = try_build(arena, dotted, true);
  return merged ? merged : try_build(arena, dotted, false);
}
