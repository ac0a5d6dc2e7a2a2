/* A call at the end of a rule leaves nothing to return to. Left recursion becomes a loop: a wanted
 * nonterminal starts with any rule that leaves its circle, and each finished rule may then be the
 * first symbol of another in the circle (the left-corner transform). */
#include "front/words/finite.h"

constexpr int NONTERMINAL_LIMIT = 500;
constexpr int POSITION_LIMIT = 5000;
constexpr int WORK_LIMIT = 100000;
constexpr int DEPTH_LIMIT = 64;

/* A dot, and what follows its rule. Above `dot_count` it is a wanted left-recursive nonterminal.
 * Equal places are the same object. */
typedef struct NfaPosition NfaPosition;
struct NfaPosition {
  uint32_t dot;
  const NfaPosition *after;
  uint32_t depth, position;
  size_t visitor; /* the last position, from 1, whose moves passed here */
};

typedef struct {
  NfaPosition *place;
  const Begun *begun;
} Visit;

typedef struct {
  Arena *arena, *scratch;
  const Dotted *dotted;
  Finite *finite;
  bool *leads; /* [a][b]: a may begin with b */
  GHashTable *places;
  const NfaPosition **sources; /* by position: the place after its letter */
  GArray *visits;
  size_t work, position;
  bool failed;
} NfaBuilder;

static guint hash_place(gconstpointer key) {
  const NfaPosition *place = key;
  return place->dot * 31 + g_direct_hash(place->after);
}

static gboolean equal_places(gconstpointer left, gconstpointer right) {
  const NfaPosition *a = left, *b = right;
  return a->dot == b->dot && a->after == b->after;
}

static NfaPosition *place_at(NfaBuilder *builder, size_t dot, const NfaPosition *after) {
  NfaPosition key = {.dot = (uint32_t)dot, .after = after, .depth = after ? after->depth + 1 : 0};
  NfaPosition *place = g_hash_table_lookup(builder->places, &key);
  if (!place) {
    place = ARENA_NEW(builder->scratch, NfaPosition);
    *place = key;
    g_hash_table_add(builder->places, place);
  }
  builder->failed |= key.depth > DEPTH_LIMIT;
  return place;
}

static void find_leads(NfaBuilder *builder) {
  size_t count = builder->dotted->nonterminal_count;
  bool *leads = builder->leads = ARENA_ARRAY(builder->scratch, bool, count *count);
  for (size_t d = 0; d < builder->dotted->dot_count; d++) {
    const Dot *dot = &builder->dotted->dots[d];
    if (dot->is_first && dot->kind == BEFORE_NONTERMINAL)
      leads[dot->left * count + dot->next] = true;
  }
  for (size_t via = 0; via < count; via++)
    for (size_t a = 0; a < count; a++)
      for (size_t b = 0; leads[a * count + via] && b < count; b++)
        leads[a * count + b] |= leads[via * count + b];
}

static bool share_circle(const NfaBuilder *builder, size_t a, size_t b) {
  size_t count = builder->dotted->nonterminal_count;
  return builder->leads[a * count + b] && builder->leads[b * count + a];
}

static void visit(NfaBuilder *builder, size_t dot, const NfaPosition *after, const Begun *begun) {
  NfaPosition *place = place_at(builder, dot, after);
  builder->failed |= place->visitor == builder->position + 1 || ++builder->work > WORK_LIMIT;
  place->visitor = builder->position + 1;
  g_array_append_vals(builder->visits, &(Visit){place, begun}, 1);
}

static void begin_rule(NfaBuilder *builder, size_t dot, const NfaPosition *after,
                       const Begun *earlier) {
  Begun *begun = ARENA_NEW(builder->arena, Begun);
  *begun = (Begun){builder->dotted->dots[dot].rule, earlier};
  visit(builder, dot, after, begun);
}

/* Begins the rules of the wanted nonterminal's circle that start with `finished`; or if that is
 * null, those that start outside the circle. */
static void climb(NfaBuilder *builder, const NfaPosition *wanted, const Dot *finished,
                  const Begun *begun) {
  const Dotted *dotted = builder->dotted;
  size_t circle = wanted->dot - dotted->dot_count;
  for (size_t s = 0; s < dotted->nonterminal_count; s++)
    for (size_t k = 0; share_circle(builder, circle, s) && k < dotted->nonterminals[s].start_count;
         k++) {
      uint32_t start = dotted->nonterminals[s].starts[k];
      const Dot *dot = &dotted->dots[start];
      bool stays = dot->kind == BEFORE_NONTERMINAL && share_circle(builder, circle, dot->next);
      if (finished ? stays && dot->next == finished->left : !stays)
        begin_rule(builder, start + stays, wanted, begun);
    }
}

static void call(NfaBuilder *builder, Visit at) {
  const Dotted *dotted = builder->dotted;
  const Dot *dot = &dotted->dots[at.place->dot];
  bool is_tail =
      dot[1].kind == AT_END && at.place->after && !share_circle(builder, dot->left, dot->left);
  const NfaPosition *after =
      is_tail ? at.place->after : place_at(builder, at.place->dot + 1, at.place->after);
  if (share_circle(builder, dot->next, dot->next))
    climb(builder, place_at(builder, dotted->dot_count + dot->next, after), nullptr, at.begun);
  else
    for (size_t k = 0; k < dotted->nonterminals[dot->next].start_count; k++)
      begin_rule(builder, dotted->nonterminals[dot->next].starts[k], after, at.begun);
}

static void end_rule(NfaBuilder *builder, Visit at) {
  const Dot *dot = &builder->dotted->dots[at.place->dot];
  const NfaPosition *after = at.place->after;
  if (after->dot >= builder->dotted->dot_count) {
    climb(builder, after, dot, at.begun);
    if (after->dot - builder->dotted->dot_count != dot->left)
      return;
    after = after->after;
  }
  visit(builder, after->dot, after->after, at.begun);
}

static uint32_t add_position(NfaBuilder *builder, uint8_t letter, const NfaPosition *source) {
  Finite *finite = builder->finite;
  size_t count = finite->position_count;
  *ARENA_PUSH(builder->scratch, builder->sources, count) = source;
  ARENA_PUSH(builder->arena, finite->positions, finite->position_count)->letter = letter;
  builder->failed |= count > POSITION_LIMIT;
  return (uint32_t)count - 1;
}

static void add_move(NfaBuilder *builder, Visit at) {
  NfaPosition *place = at.place;
  if (!place->position)
    place->position = place->dot == DOT_ACCEPT
                          ? POSITION_END
                          : add_position(builder, (uint8_t)builder->dotted->dots[place->dot].next,
                                         place_at(builder, place->dot + 1, place->after));
  FinitePosition *from = &builder->finite->positions[builder->position];
  *ARENA_PUSH(builder->arena, from->moves, from->move_count) = (Move){place->position, at.begun};
}

static void find_moves(NfaBuilder *builder, const NfaPosition *source) {
  g_array_set_size(builder->visits, 0);
  visit(builder, source->dot, source->after, nullptr);
  for (guint k = 0; k < builder->visits->len && !builder->failed; k++) {
    Visit at = g_array_index(builder->visits, Visit, k);
    DotKind kind = builder->dotted->dots[at.place->dot].kind;
    if (kind == BEFORE_LETTER || at.place->dot == DOT_ACCEPT)
      add_move(builder, at);
    else if (kind == BEFORE_NONTERMINAL)
      call(builder, at);
    else
      end_rule(builder, at);
  }
}

const Finite *finite_build(Arena *arena, const Dotted *dotted) {
  if (dotted->nonterminal_count > NONTERMINAL_LIMIT)
    return nullptr;
  g_autoptr(Arena) scratch = arena_new();
  g_autoptr(GHashTable) places = g_hash_table_new(hash_place, equal_places);
  g_autoptr(GArray) visits = g_array_new(FALSE, FALSE, sizeof(Visit));
  NfaBuilder builder = {.arena = arena,
                        .scratch = scratch,
                        .dotted = dotted,
                        .finite = ARENA_NEW(arena, Finite),
                        .places = places,
                        .visits = visits};
  find_leads(&builder);
  add_position(&builder, 0, place_at(&builder, DOT_START, nullptr));
  add_position(&builder, 0, nullptr);
  for (; !builder.failed && builder.position < builder.finite->position_count; builder.position++)
    if (builder.position != POSITION_END)
      find_moves(&builder, builder.sources[builder.position]);
  return builder.failed ? nullptr : builder.finite;
}
