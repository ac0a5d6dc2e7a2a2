/* An item is a rule under way. It belongs to a goal: a nonterminal that was predicted at some
 * letter, and that lists the items waiting for it. So no set of items is ever searched.
 *
 * An item keeps the first way in which it was made, and whether there was another. Items that
 * cannot go on with the next letter are never made. Empty words are stepped over (Aycock and
 * Horspool, 2002). Where a goal's only waiter ends with it, finishing goes straight to the top of
 * the chain (Leo, 1991). Item 0 and goal 0 stand for none. */
#include "front/words/earley.h"

#include "base/hash.h"
#include "grammar/depth.h"

#include <string.h>

constexpr int ITEM_LIMIT = 40 * 1000 * 1000;
constexpr int STEP_LIMIT = 200 * 1000 * 1000;
constexpr int BRANCH_LIMIT = 30 * 1000 * 1000;
constexpr int FIRST_SLOTS = 64;

typedef struct {
  uint32_t dot : 31;
  uint32_t is_twice_made : 1;
  uint32_t goal;
  uint32_t earlier; /* this item before its last nonterminal */
  uint32_t child;   /* the finished item of that nonterminal, or of the foot of its chain */
  uint32_t next_waiter;
} Item;

typedef struct {
  uint32_t start; /* the index of a letter */
  uint32_t waiter;
  uint32_t top;      /* the last waiter of its chain, if it has one */
  uint32_t finished; /* the item that last finished it */
} Goal;

/* The first dots of a nonterminal's rules that can go on with one letter. */
typedef struct {
  uint32_t *starts;
  size_t count;
  bool is_listed;
} PredictedRules;

struct Earley {
  Arena *arena;
  PredictedRules *offers[LETTER_COUNT]; /* by letter and nonterminal, as they are needed */
  const Dotted *dotted;
  Item *items;
  Goal *goals;
  uint32_t *slots; /* a hash table of items; those of earlier sets count as absent */
  uint32_t item_count, goal_count, item_room, goal_room, slot_count;
  uint32_t first_item, first_goal; /* of the set at hand */
  uint32_t position;
  uint8_t letter;
  uint64_t steps;
  uint32_t *latest_goals; /* by nonterminal */
  uint64_t *empties;      /* likewise: how often a parse has it derive the empty word */
  Forest *forest;         /* or null */
  uint32_t root;          /* the item that accepted the latest word */
  uint16_t *log;
};

static void release(void *object) {
  Earley *earley = object;
  g_free(earley->items);
  g_free(earley->goals);
  g_free(earley->slots);
  g_free(earley->log);
}

Earley *earley_new(Arena *arena, const Dotted *dotted) {
  Earley *earley = arena_own(arena, ARENA_NEW(arena, Earley), release);
  earley->arena = arena;
  earley->dotted = dotted;
  earley->latest_goals = ARENA_ARRAY(arena, uint32_t, dotted->nonterminal_count);
  earley->empties = ARENA_ARRAY(arena, uint64_t, dotted->nonterminal_count);
  return earley;
}

static inline bool can_go_on(const Earley *earley, uint32_t dot) {
  return letter_set_has(&earley->dotted->dots[dot].ahead, earley->letter);
}

static inline uint32_t add_item(Earley *earley, Item item) {
  if (earley->item_count == earley->item_room) {
    earley->item_room = 2 * earley->item_room + 1024;
    earley->items = g_renew(Item, earley->items, earley->item_room);
  }
  earley->items[earley->item_count] = item;
  return earley->item_count++;
}

/* The forest's first nodes are the nonterminals' empty words, and the items follow. */
static uint32_t node_of(const Earley *earley, uint32_t item) {
  return (uint32_t)earley->dotted->nonterminal_count + item;
}

static uint32_t add_goal(Earley *earley) {
  if (earley->goal_count == earley->goal_room) {
    earley->goal_room = 2 * earley->goal_room + 1024;
    earley->goals = g_renew(Goal, earley->goals, earley->goal_room);
  }
  earley->goals[earley->goal_count] = (Goal){.start = earley->position};
  return earley->goal_count++;
}

static const PredictedRules *offer_of(Earley *earley, uint32_t nonterminal) {
  PredictedRules **offers = &earley->offers[earley->letter];
  if (!*offers)
    *offers = ARENA_ARRAY(earley->arena, PredictedRules, earley->dotted->nonterminal_count);
  PredictedRules *offer = *offers + nonterminal;
  if (offer->is_listed)
    return offer;
  const Nonterminal *symbol = &earley->dotted->nonterminals[nonterminal];
  for (size_t k = 0; k < symbol->start_count; k++)
    if (can_go_on(earley, symbol->starts[k]))
      *ARENA_PUSH(earley->arena, offer->starts, offer->count) = symbol->starts[k];
  offer->is_listed = true;
  return offer;
}

static uint32_t predict(Earley *earley, uint32_t nonterminal) {
  if (earley->latest_goals[nonterminal] >= earley->first_goal)
    return earley->latest_goals[nonterminal];
  uint32_t goal = earley->latest_goals[nonterminal] = add_goal(earley);
  const PredictedRules *offer = offer_of(earley, nonterminal);
  earley->steps += offer->count;
  for (size_t k = 0; k < offer->count; k++) {
    const Dot *dot = &earley->dotted->dots[offer->starts[k]];
    if (earley->position && !letter_set_has(&dot->first, earley->letter))
      continue;
    uint32_t item = add_item(earley, (Item){.dot = offer->starts[k] & INT32_MAX, .goal = goal});
    if (earley->forest)
      forest_add(earley->forest, (Branch){node_of(earley, item), NO_NODE, NO_NODE, dot->rule});
  }
  return goal;
}

static inline uint32_t *find_slot(const Earley *earley, uint32_t dot, uint32_t goal) {
  for (uint64_t at = ((uint64_t)dot << 20 ^ goal) * HASH_STEP >> 32;; at++) {
    uint32_t *slot = &earley->slots[at & (earley->slot_count - 1)];
    if (*slot < earley->first_item ||
        (earley->items[*slot].dot == dot && earley->items[*slot].goal == goal))
      return slot;
  }
}

static void clear_slots(Earley *earley, uint32_t count) {
  g_free(earley->slots);
  earley->slots = g_new0(uint32_t, count);
  earley->slot_count = count;
}

static void widen_slots(Earley *earley) {
  clear_slots(earley, 4 * earley->slot_count);
  for (uint32_t k = earley->first_item; k < earley->item_count; k++)
    *find_slot(earley, earley->items[k].dot, earley->items[k].goal) = k;
}

/* Moves a waiter over its nonterminal, which without a child derives the empty word. */
static inline void advance(Earley *earley, uint32_t waiter, uint32_t child) {
  uint32_t dot = earley->items[waiter].dot + 1U, goal = earley->items[waiter].goal;
  earley->steps++;
  if (!can_go_on(earley, dot))
    return;
  while (earley->item_count - earley->first_item > earley->slot_count / 2)
    widen_slots(earley);
  uint32_t *slot = find_slot(earley, dot, goal);
  if (*slot >= earley->first_item)
    earley->items[*slot].is_twice_made = true;
  else
    *slot = add_item(
        earley, (Item){.dot = dot & INT32_MAX, .goal = goal, .earlier = waiter, .child = child});
  if (earley->forest)
    forest_add(earley->forest,
               (Branch){node_of(earley, *slot), node_of(earley, waiter),
                        child ? node_of(earley, child) : earley->dotted->dots[dot - 1].next,
                        NO_RULE});
}

static void finish(Earley *earley, uint32_t item) {
  Goal *goal = &earley->goals[earley->items[item].goal];
  if (goal->finished >= earley->first_item && !earley->forest) {
    earley->items[goal->finished].is_twice_made = true;
    return;
  }
  goal->finished = item;
  if (goal->top)
    advance(earley, goal->top, item);
  else
    for (uint32_t waiter = goal->waiter; waiter; waiter = earley->items[waiter].next_waiter)
      advance(earley, waiter, item);
}

static bool is_within_limits(const Earley *earley) {
  return earley->item_count < ITEM_LIMIT && earley->steps < STEP_LIMIT &&
         (!earley->forest || forest_size(earley->forest) < BRANCH_LIMIT);
}

static bool close_set(Earley *earley) {
  const Dotted *dotted = earley->dotted;
  for (uint32_t k = earley->first_item; k < earley->item_count; k++) {
    const Dot *dot = &dotted->dots[earley->items[k].dot];
    if (dot->kind == BEFORE_NONTERMINAL) {
      uint32_t goal = predict(earley, dot->next);
      earley->items[k].next_waiter = earley->goals[goal].waiter;
      earley->goals[goal].waiter = k;
      if (dotted->nonterminals[dot->next].shortest == 0)
        advance(earley, k, 0);
    } else if (dot->kind == AT_END && earley->items[k].goal < earley->first_goal) {
      finish(earley, k);
    }
    if (!is_within_limits(earley))
      return false;
  }
  return true;
}

/* A goal comes after that of its first waiter, so one pass does. */
static void link_chains(Earley *earley) {
  for (uint32_t k = earley->first_goal; k < earley->goal_count; k++) {
    Goal *goal = &earley->goals[k];
    if (!goal->waiter)
      continue;
    const Item *waiter = &earley->items[goal->waiter];
    if (!waiter->next_waiter && earley->dotted->dots[waiter->dot + 1].rest_is_empty)
      goal->top = earley->goals[waiter->goal].top ? earley->goals[waiter->goal].top : goal->waiter;
  }
}

/* Starts the next set. Returns false if no item takes the letter. */
static bool scan(Earley *earley, uint8_t next_letter) {
  uint32_t first = earley->first_item, end = earley->item_count;
  bool is_taken = false;
  earley->first_item = end;
  earley->first_goal = earley->goal_count;
  earley->letter = next_letter;
  for (uint32_t k = first; k < end; k++) {
    Item item = earley->items[k];
    if (earley->dotted->dots[item.dot++].kind != BEFORE_LETTER)
      continue;
    is_taken = true;
    if (!can_go_on(earley, item.dot))
      continue;
    uint32_t moved = add_item(earley, item);
    if (earley->forest)
      forest_add(earley->forest,
                 (Branch){node_of(earley, moved), node_of(earley, k), NO_NODE, NO_RULE});
  }
  return is_taken;
}

static void place_nodes(const Earley *earley) {
  for (uint32_t k = earley->first_item; k < earley->item_count; k++)
    forest_place(earley->forest, node_of(earley, k), earley->goals[earley->items[k].goal].start,
                 earley->position);
}

static void start_word(Earley *earley, uint8_t letter) {
  earley->item_count = earley->goal_count = earley->position = 0;
  earley->first_item = earley->first_goal = 1;
  earley->steps = 0;
  earley->letter = letter;
  clear_slots(earley, FIRST_SLOTS);
  memset(earley->latest_goals, 0, earley->dotted->nonterminal_count * sizeof(uint32_t));
  add_item(earley, (Item){});
  add_goal(earley);
  predict(earley, earley->dotted->dots[DOT_START].left);
}

static WordOutcome refuse(const Earley *earley, size_t length, Fault *fault) {
  bool is_slow = length < ITEM_LIMIT && earley->steps >= STEP_LIMIT;
  bool is_bushy = earley->forest && forest_size(earley->forest) >= BRANCH_LIMIT;
  fault_set(fault, STATUS_FAULT, earley->dotted->encoding->span,
            "a word of %zu letters takes the general parser more than %d million %s; use shorter "
            "words, or rules that can be told apart by the next letter",
            length,
            (is_slow    ? STEP_LIMIT
             : is_bushy ? BRANCH_LIMIT
                        : ITEM_LIMIT) /
                1000000,
            is_slow    ? "steps"
            : is_bushy ? "branches"
                       : "items");
  fault->too_large = true;
  return WORD_FAULTED;
}

static WordOutcome recognize(Earley *earley, const uint8_t *letters, size_t length, uint32_t *root,
                             size_t *stuck, Fault *fault) {
  if (length >= ITEM_LIMIT)
    return refuse(earley, length, fault);
  start_word(earley, letters[0]);
  for (;; earley->position++) {
    if (!close_set(earley))
      return refuse(earley, length, fault);
    if (earley->forest)
      place_nodes(earley);
    else
      link_chains(earley);
    *stuck = earley->position;
    if (earley->position == length)
      break;
    if (!scan(earley, letters[earley->position + 1]))
      return WORD_REJECTED;
  }
  for (*root = earley->first_item; *root < earley->item_count; ++*root)
    if (earley->items[*root].dot == DOT_ACCEPT)
      return WORD_COUNTED;
  return WORD_REJECTED;
}

/* Counts an item's rule, and the empty words that the rule has from a dot on. */
static void count_rule(const Earley *earley, const Dot *rest, uint64_t *counts) {
  if (rest->rule < earley->dotted->rule_count)
    counts[rest->rule]++;
  for (; rest->kind != AT_END; rest++)
    earley->empties[rest->next]++;
}

/* An item that has passed neither a nonterminal nor a second parse has nothing to count. */
static void postpone(const Earley *earley, uint32_t item, GArray *pending) {
  if (earley->items[item].earlier || earley->items[item].is_twice_made)
    g_array_append_val(pending, item);
}

/* Returns false if the parse is not the only one. */
static bool count_items(const Earley *earley, uint32_t root, uint64_t *counts) {
  const Dot *dots = earley->dotted->dots;
  g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  postpone(earley, root, pending);
  while (pending->len) {
    Item item = earley->items[g_array_index(pending, uint32_t, --pending->len)];
    if (item.is_twice_made)
      return false;
    postpone(earley, item.earlier, pending);
    if (!item.child) {
      earley->empties[dots[earley->items[item.earlier].dot].next]++;
      continue;
    }
    postpone(earley, item.child, pending);
    count_rule(earley, &dots[earley->items[item.child].dot], counts);
    for (const Goal *goal = &earley->goals[earley->items[item.child].goal];
         goal->top && goal->waiter != goal->top;
         goal = &earley->goals[earley->items[goal->waiter].goal]) {
      postpone(earley, goal->waiter, pending);
      count_rule(earley, &dots[earley->items[goal->waiter].dot + 1], counts);
    }
  }
  return true;
}

static WordOutcome count_empties(const Earley *earley, uint64_t *counts, Fault *fault) {
  const Dotted *dotted = earley->dotted;
  for (size_t k = dotted->nullable_count; k-- > 0;) {
    const Nonterminal *symbol = &dotted->nonterminals[dotted->nullables[k]];
    uint64_t uses = earley->empties[dotted->nullables[k]];
    if (!uses)
      continue;
    if (symbol->is_twice_empty)
      return WORD_AMBIGUOUS;
    if (uses > UINT64_C(1) << 40) {
      fault_set(fault, STATUS_FAULT, dotted->encoding->span,
                "%s derives the empty word more than 2^40 times in one word", symbol->name);
      return WORD_FAULTED;
    }
    const Dot *dot = &dotted->dots[symbol->empty_start];
    for (counts[dot->rule] += uses; dot->kind != AT_END; dot++)
      earley->empties[dot->next] += uses;
  }
  return WORD_COUNTED;
}

WordOutcome earley_count(Earley *earley, const uint8_t *letters, size_t length, uint64_t *counts,
                         size_t *stuck, Fault *fault) {
  uint32_t root = 0;
  earley->forest = nullptr;
  WordOutcome outcome = recognize(earley, letters, length, &root, stuck, fault);
  if (outcome != WORD_COUNTED)
    return outcome;
  earley->root = root;
  memset(counts, 0, earley->dotted->rule_count * sizeof *counts);
  memset(earley->empties, 0, earley->dotted->nonterminal_count * sizeof *earley->empties);
  outcome =
      count_items(earley, root, counts) ? count_empties(earley, counts, fault) : WORD_AMBIGUOUS;
  uint64_t total = 0;
  for (size_t r = 0; r < earley->dotted->rule_count; r++)
    total += counts[r];
  bool is_too_long = grammar_is_scheme(earley->dotted->encoding->grammar) && total > ITEM_LIMIT;
  return outcome == WORD_COUNTED && is_too_long ? refuse(earley, length, fault) : outcome;
}

/* A part of the parse that is yet to be logged. */
typedef struct {
  enum { PIECE_ITEM, PIECE_EMPTY, PIECE_RULE } kind;
  uint32_t number; /* of the item, the nonterminal or the rule */
} UnloggedPart;

static void add_piece(GArray *pieces, UnloggedPart piece) { g_array_append_val(pieces, piece); }

static void add_ending(GArray *pieces, const Dot *rest) {
  for (; rest->kind != AT_END; rest++)
    add_piece(pieces, (UnloggedPart){PIECE_EMPTY, rest->next});
  add_piece(pieces, (UnloggedPart){PIECE_RULE, rest->rule});
}

/* Adds, from left to right, what an item has passed. `chain` is scratch. */
static void open_item(const Earley *earley, Item item, GArray *pieces, GArray *chain) {
  const Dot *dots = earley->dotted->dots;
  add_piece(pieces, (UnloggedPart){PIECE_ITEM, item.earlier});
  if (!item.child) {
    add_piece(pieces, (UnloggedPart){PIECE_EMPTY, dots[earley->items[item.earlier].dot].next});
    return;
  }
  g_array_set_size(chain, 0);
  for (const Goal *goal = &earley->goals[earley->items[item.child].goal];
       goal->top && goal->waiter != goal->top;
       goal = &earley->goals[earley->items[goal->waiter].goal])
    g_array_append_val(chain, goal->waiter);
  for (guint k = chain->len; k-- > 0;)
    add_piece(pieces, (UnloggedPart){PIECE_ITEM, g_array_index(chain, uint32_t, k)});
  add_piece(pieces, (UnloggedPart){PIECE_ITEM, item.child});
  add_ending(pieces, &dots[earley->items[item.child].dot]);
  for (guint k = 0; k < chain->len; k++)
    add_ending(pieces, &dots[earley->items[g_array_index(chain, uint32_t, k)].dot + 1]);
}

const uint16_t *earley_log(Earley *earley, size_t count) {
  const Dotted *dotted = earley->dotted;
  g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(UnloggedPart));
  g_autoptr(GArray) chain = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  earley->log = g_renew(uint16_t, earley->log, count);
  add_piece(pieces, (UnloggedPart){PIECE_ITEM, earley->root});
  while (pieces->len) {
    UnloggedPart piece = g_array_index(pieces, UnloggedPart, --pieces->len);
    if (piece.kind == PIECE_RULE)
      earley->log[--count] = (uint16_t)piece.number;
    else if (piece.kind == PIECE_EMPTY)
      add_ending(pieces, &dotted->dots[dotted->nonterminals[piece.number].empty_start]);
    else if (earley->items[piece.number].earlier)
      open_item(earley, earley->items[piece.number], pieces, chain);
  }
  return earley->log;
}

bool earley_grow_forest(Earley *earley, const uint8_t *letters, size_t length, Forest *forest,
                        Fault *fault) {
  uint32_t root = 0;
  size_t stuck = 0;
  earley->forest = forest;
  if (recognize(earley, letters, length, &root, &stuck, fault) != WORD_COUNTED)
    return false;
  forest_set_root(forest, node_of(earley, root));
  return true;
}
