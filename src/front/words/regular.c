/* A state is the set of positions at which a parse may be. A step leads from one state to the next
 * over some letters, and has a link for each position of its target: the one position that it came
 * from. Reading leaves a trail of steps. Once all positions' links lead back to the same one, the
 * trail before it is decided; it is then walked backwards, counting the links, and dropped.
 *
 * Steps over 4 and 16 letters are made from shorter ones when they are first needed, and cached.
 * So most letters cost a sixteenth of a look-up each way, and no branch depends on them. */
#include "front/words/regular.h"

#include "base/hash.h"
#include "front/words/finite.h"

#include <string.h>

constexpr int STATE_LIMIT = 10000;
constexpr int BASIC_LINK_LIMIT = 500 * 1000;
constexpr int LINK_LIMIT = 1000 * 1000;
constexpr int WORK_LIMIT = 10 * 1000 * 1000;
constexpr int PARTS = 4;
constexpr int STRIDE = PARTS * PARTS;
constexpr int CACHE_SLOTS = 1 << 15;
constexpr int CACHE_LIMIT = CACHE_SLOTS / 4;
constexpr int SHORT_TRAIL = 4096;
constexpr int TRAIL_LIMIT = 1 << 28;
constexpr int FEED_LIMIT = 16 * SHORT_TRAIL;
enum { STATE_STUCK };

typedef struct {
  uint32_t target;
  uint32_t first_link;
} Transition;

typedef struct {
  uint32_t *positions; /* ascending */
  size_t count;
} State;

/* What a link stands for: rules if it is over one letter, else shorter links. */
typedef struct {
  const Begun *begun;
  uint32_t parts[PARTS];
} LinkMeaning;

typedef struct {
  uint64_t letters[2];
  Transition step;
  uint32_t source; /* STATE_STUCK if the slot is free */
} CacheSlot;

typedef struct {
  CacheSlot *slots;
  size_t used;
} Cache;

struct Regular {
  Arena *arena;
  const Dotted *dotted;
  State *states;
  size_t state_count, link_count, basic_link_count, class_count;
  uint8_t classes[LETTER_COUNT]; /* 0 for a letter that the grammar lacks */
  Transition *basic_steps;       /* by state and class */
  Transition first_step;
  uint32_t *origins; /* by link: an index into the positions of its step's source */
  LinkMeaning *meanings;
  uint64_t *uses;
  uint32_t *used_links;
  size_t used_count;
  Cache short_steps, long_steps;
  uint32_t state;
  size_t length;   /* of what was read */
  uint32_t *trail; /* the first links of steps */
  size_t trail_length, trail_room, next_check;
  bool overflowed;
};

typedef struct {
  Regular *regular;
  const Finite *finite;
  GHashTable *numbers; /* of states */
  GArray *arrivals;
  size_t work;
  bool failed;
} DfaBuilder;

typedef struct {
  Move move;
  uint32_t origin;
} Arrival;

static void add_link(Regular *regular, uint32_t origin, LinkMeaning meaning) {
  size_t count = regular->link_count;
  *ARENA_PUSH(regular->arena, regular->origins, count) = origin;
  *ARENA_PUSH(regular->arena, regular->meanings, regular->link_count) = meaning;
}

static gint compare_arrivals(gconstpointer left, gconstpointer right) {
  const Arrival *a = left, *b = right;
  return (a->move.target > b->move.target) - (a->move.target < b->move.target);
}

static uint32_t enter_state(const DfaBuilder *builder, const uint32_t *positions, size_t count) {
  Regular *regular = builder->regular;
  g_autoptr(GBytes) key = g_bytes_new(positions, count * sizeof *positions);
  size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(builder->numbers, key));
  if (number)
    return (uint32_t)number;
  number = regular->state_count;
  *ARENA_PUSH(regular->arena, regular->states, regular->state_count) = (State){
      memcpy(ARENA_ARRAY(regular->arena, uint32_t, count), positions, count * sizeof *positions),
      count};
  g_hash_table_insert(builder->numbers, g_bytes_ref(key), GSIZE_TO_POINTER(number));
  return (uint32_t)number;
}

/* Every position leads on to some word, so two arrivals at one make the grammar ambiguous. */
static Transition make_basic_step(DfaBuilder *builder, State source, size_t group) {
  Regular *regular = builder->regular;
  GArray *arrivals = g_array_set_size(builder->arrivals, 0);
  for (uint32_t k = 0; k < source.count; k++) {
    const FinitePosition *position = &builder->finite->positions[source.positions[k]];
    for (size_t m = 0; regular->classes[position->letter] == group && m < position->move_count; m++)
      g_array_append_vals(arrivals, &(Arrival){position->moves[m], k}, 1);
  }
  builder->work += source.count;
  if (!arrivals->len)
    return (Transition){STATE_STUCK, 0};
  g_array_sort(arrivals, compare_arrivals);
  g_autofree uint32_t *positions = g_new(uint32_t, arrivals->len);
  uint32_t first_link = (uint32_t)regular->link_count;
  for (guint k = 0; k < arrivals->len; k++) {
    Arrival arrival = g_array_index(arrivals, Arrival, k);
    positions[k] = arrival.move.target;
    builder->failed |= k > 0 && positions[k] == positions[k - 1];
    add_link(regular, arrival.origin, (LinkMeaning){.begun = arrival.move.begun});
  }
  builder->failed |= regular->link_count > BASIC_LINK_LIMIT || builder->work > WORK_LIMIT ||
                     regular->state_count > STATE_LIMIT;
  return (Transition){enter_state(builder, positions, arrivals->len), first_link};
}

static bool make_states(Regular *regular, const Finite *finite) {
  g_autoptr(GHashTable) numbers =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, nullptr);
  g_autoptr(GArray) arrivals = g_array_new(FALSE, FALSE, sizeof(Arrival));
  DfaBuilder builder = {regular, finite, numbers, arrivals, 0, false};
  regular->class_count = 1;
  for (size_t k = POSITION_END + 1; k < finite->position_count; k++)
    if (!regular->classes[finite->positions[k].letter])
      regular->classes[finite->positions[k].letter] = (uint8_t)regular->class_count++;
  ARENA_PUSH(regular->arena, regular->states, regular->state_count);
  regular->first_step = make_basic_step(&builder, (State){&(uint32_t){POSITION_START}, 1}, 0);
  for (size_t s = 0, count = 0; s < regular->state_count && !builder.failed; s++)
    for (size_t group = 0; group < regular->class_count && !builder.failed; group++) {
      Transition step = make_basic_step(&builder, regular->states[s], group);
      *ARENA_PUSH(regular->arena, regular->basic_steps, count) = step;
    }
  regular->basic_link_count = regular->link_count;
  return !builder.failed;
}

static void release(void *object) {
  Regular *regular = object;
  g_free(regular->trail);
  g_free(regular->uses);
  g_free(regular->used_links);
  g_free(regular->short_steps.slots);
  g_free(regular->long_steps.slots);
}

Regular *regular_new(Arena *arena, const Dotted *dotted) {
  const Finite *finite = finite_build(arena, dotted);
  Regular *regular = arena_own(arena, ARENA_NEW(arena, Regular), release);
  *regular = (Regular){.arena = arena, .dotted = dotted};
  if (!finite || !make_states(regular, finite))
    return nullptr;
  regular->uses = g_new0(uint64_t, LINK_LIMIT);
  regular->used_links = g_new(uint32_t, LINK_LIMIT);
  regular->short_steps.slots = g_new0(CacheSlot, CACHE_SLOTS);
  regular->long_steps.slots = g_new0(CacheSlot, CACHE_SLOTS);
  return regular;
}

static inline CacheSlot key_of(uint32_t source, const uint8_t *letters, size_t width) {
  CacheSlot key = {.source = source};
  memcpy(key.letters, letters, width);
  return key;
}

/* The state is added last, so that hashing need not wait for the step before. */
static inline CacheSlot *find_slot(CacheSlot *slots, CacheSlot key) {
  uint64_t hash = key.letters[0] * HASH_STEP;
  hash = (hash ^ hash >> 32 ^ key.letters[1]) * HASH_STEP;
  hash = (hash ^ hash >> 32) * HASH_STEP;
  for (uint64_t at = (hash >> 40) + key.source;; at++) {
    CacheSlot *slot = &slots[at % CACHE_SLOTS];
    if (G_LIKELY(slot->source == key.source && slot->letters[0] == key.letters[0] &&
                 slot->letters[1] == key.letters[1]) ||
        slot->source == STATE_STUCK)
      return slot;
  }
}

/* Replaces the last steps of the trail with one, and caches it, if there is room. */
static void join_steps(Regular *regular, Cache *cache, CacheSlot key) {
  size_t count = regular->states[regular->state].count;
  if (cache->used == CACHE_LIMIT || regular->link_count + count > LINK_LIMIT)
    return;
  key.step = (Transition){regular->state, (uint32_t)regular->link_count};
  regular->trail_length -= PARTS;
  for (uint32_t k = 0; k < count; k++) {
    LinkMeaning meaning = {};
    uint32_t index = k;
    for (size_t part = PARTS; part-- > 0;) {
      meaning.parts[part] = regular->trail[regular->trail_length + part] + index;
      index = regular->origins[meaning.parts[part]];
    }
    add_link(regular, index, meaning);
  }
  regular->trail[regular->trail_length++] = key.step.first_link;
  *find_slot(cache->slots, key) = key;
  cache->used++;
}

static inline void take_step(Regular *regular, Transition step, size_t width) {
  regular->state = step.target;
  regular->trail[regular->trail_length++] = step.first_link;
  regular->length += step.target == STATE_STUCK ? 0 : width;
}

static void read_singly(Regular *regular, const uint8_t *letters, size_t length) {
  for (size_t k = 0; k < length; k++)
    take_step(
        regular,
        regular->basic_steps[regular->state * regular->class_count + regular->classes[letters[k]]],
        1);
}

static void read_short(Regular *regular, const uint8_t *letters) {
  if (regular->state == STATE_STUCK)
    return;
  CacheSlot key = key_of(regular->state, letters, PARTS);
  const CacheSlot *slot = find_slot(regular->short_steps.slots, key);
  if (slot->source != STATE_STUCK) {
    take_step(regular, slot->step, PARTS);
    return;
  }
  read_singly(regular, letters, PARTS);
  if (regular->state != STATE_STUCK)
    join_steps(regular, &regular->short_steps, key);
}

static void learn_long(Regular *regular, const uint8_t *letters) {
  CacheSlot key = key_of(regular->state, letters, STRIDE);
  size_t before = regular->trail_length;
  for (size_t k = 0; k < STRIDE; k += PARTS)
    read_short(regular, letters + k);
  if (regular->state != STATE_STUCK && regular->trail_length == before + PARTS)
    join_steps(regular, &regular->long_steps, key);
}

/* Takes cached long steps for as long as there are any, and returns their letters' number. */
static size_t read_known(Regular *regular, const uint8_t *letters, size_t length) {
  CacheSlot *slots = regular->long_steps.slots;
  uint32_t state = regular->state, *trail = regular->trail + regular->trail_length;
  size_t done = 0;
  for (; done + STRIDE <= length; done += STRIDE) {
    const CacheSlot *slot = find_slot(slots, key_of(state, letters + done, STRIDE));
    if (slot->source == STATE_STUCK)
      break;
    state = slot->step.target;
    *trail++ = slot->step.first_link;
  }
  regular->state = state;
  regular->trail_length += done / STRIDE;
  regular->length += done;
  return done;
}

static inline void use_link(Regular *regular, uint32_t link) {
  if (G_UNLIKELY(!regular->uses[link]))
    regular->used_links[regular->used_count++] = link;
  regular->uses[link]++;
}

/* Counts and drops the trail's first steps, given the position that they lead to. */
static void decide(Regular *regular, size_t length, uint32_t index) {
  const uint32_t *trail = regular->trail, *origins = regular->origins;
  for (size_t k = length; k-- > 0;) {
    uint32_t link = trail[k] + index;
    index = origins[link];
    use_link(regular, link);
  }
  regular->trail_length -= length;
  memmove(regular->trail, trail + length, regular->trail_length * sizeof *trail);
}

static void decide_what_is_agreed(Regular *regular) {
  size_t agreed = regular->trail_length;
  uint32_t first = 0; /* where position 0 leads, `agreed` steps along the trail */
  for (uint32_t k = 1; k < regular->states[regular->state].count && agreed > 0; k++) {
    uint32_t other = k;
    for (size_t at = regular->trail_length; at > agreed; at--)
      other = regular->origins[regular->trail[at - 1] + other];
    for (; other != first && agreed > 0; agreed--) {
      first = regular->origins[regular->trail[agreed - 1] + first];
      other = regular->origins[regular->trail[agreed - 1] + other];
    }
  }
  decide(regular, agreed, first);
  regular->next_check = 4 * regular->trail_length + SHORT_TRAIL;
}

static void reserve_trail(Regular *regular, size_t steps) {
  if (regular->trail_length + steps <= regular->trail_room)
    return;
  regular->trail_room = 2 * (regular->trail_length + steps);
  regular->trail = g_renew(uint32_t, regular->trail, regular->trail_room);
}

void regular_begin(Regular *regular) {
  while (regular->used_count)
    regular->uses[regular->used_links[--regular->used_count]] = 0;
  regular->trail_length = regular->length = 0;
  regular->next_check = SHORT_TRAIL;
  regular->overflowed = false;
  reserve_trail(regular, 1);
  take_step(regular, regular->first_step, 0);
}

static void read_piece(Regular *regular, const uint8_t *letters, size_t length) {
  reserve_trail(regular, length);
  size_t done = read_known(regular, letters, length);
  while (done + STRIDE <= length) {
    learn_long(regular, letters + done);
    if (regular->state == STATE_STUCK)
      return;
    done += STRIDE;
    done += read_known(regular, letters + done, length - done);
  }
  read_singly(regular, letters + done, length - done);
}

void regular_feed(Regular *regular, const uint8_t *letters, size_t length) {
  for (size_t done = 0; done < length && regular->state != STATE_STUCK; done += FEED_LIMIT) {
    if (regular->trail_length >= regular->next_check)
      decide_what_is_agreed(regular);
    if (regular->trail_length > TRAIL_LIMIT) {
      regular->overflowed = true;
      return;
    }
    read_piece(regular, letters + done, MIN(length - done, FEED_LIMIT));
  }
}

/* Links are joined from two levels of shorter ones at most, which bounds the recursion. */
static void count_link(const Regular *regular, uint32_t link, uint64_t times, uint64_t *counts) {
  const LinkMeaning *meaning = &regular->meanings[link];
  for (const Begun *begun = meaning->begun; begun; begun = begun->rest)
    counts[begun->rule] += times;
  for (size_t k = 0; link >= regular->basic_link_count && k < PARTS; k++)
    count_link(regular, meaning->parts[k], times, counts);
}

WordOutcome regular_end(Regular *regular, uint64_t *counts, size_t *stuck, Fault *fault) {
  if (regular->overflowed) {
    fault_set(fault, STATUS_FAULT, regular->dotted->encoding->span,
              "a word leaves its rules undecided for more than %d letters", TRAIL_LIMIT);
    fault->too_large = true;
    return WORD_FAULTED;
  }
  *stuck = regular->length;
  if (regular->state == STATE_STUCK || regular->states[regular->state].positions[0] != POSITION_END)
    return WORD_REJECTED;
  decide(regular, regular->trail_length, 0);
  memset(counts, 0, regular->dotted->rule_count * sizeof *counts);
  for (size_t k = 0; k < regular->used_count; k++)
    count_link(regular, regular->used_links[k], regular->uses[regular->used_links[k]], counts);
  return WORD_COUNTED;
}
