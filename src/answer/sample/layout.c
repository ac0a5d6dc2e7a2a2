#include "answer/sample/layout.h"

#include <math.h>
#include <string.h>

typedef struct {
  Arena *arena;
  WordLayout *layout;
  const Grammar *grammar;
  const char **texts; /* by symbol, or null */
  int64_t *sizes;     /* by symbol */
  uint32_t *unknowns; /* by symbol */
  size_t piece_count, choice_count;
  GHashTable *pairs; /* their unknowns, by both factors */
  Summand *products;
  size_t product_count;
  mpq_ptr one;
} LayoutBuilder;

static bool read_sizes(const LayoutBuilder *builder, const Cost *marker) {
  bool fits = cost_is_fixed(marker) &&
              quadratic_read_size(marker->constant->number, &builder->layout->offset);
  for (size_t s = 0; fits && s < builder->grammar->symbol_count; s++)
    fits = quadratic_read_size(quadratic_symbol_value(builder->arena, marker, s),
                               &builder->sizes[s]) &&
           builder->sizes[s] >= 0;
  return fits;
}

/* A character's name is in quotes, and a block's is its text. */
static void read_texts(const LayoutBuilder *builder) {
  const Grammar *grammar = builder->grammar;
  for (const Mark *mark = grammar->marks; mark < grammar->marks + grammar->mark_count; mark++) {
    if (mark->selector != OP_TERMINAL)
      continue;
    bool is_block = g_strcmp0(mark->text, grammar->symbols[mark->terminal].name) == 0;
    builder->layout->has_blocks |= is_block;
    builder->texts[mark->terminal] =
        is_block ? arena_format(builder->arena, "%s ", mark->text) : mark->text;
  }
}

static uint32_t pair_up(LayoutBuilder *builder, uint32_t a, uint32_t b) {
  WordLayout *layout = builder->layout;
  if (a == layout->nothing || b == layout->nothing)
    return a == layout->nothing ? b : a;
  char *key = arena_format(builder->arena, "%u %u", MIN(a, b), MAX(a, b));
  size_t unknown = GPOINTER_TO_SIZE(g_hash_table_lookup(builder->pairs, key));
  if (!unknown) {
    unknown = layout->system.count++;
    g_hash_table_insert(builder->pairs, key, GSIZE_TO_POINTER(unknown));
    *ARENA_PUSH(builder->arena, builder->products, builder->product_count) =
        (Summand){.unknown = unknown, .weight = builder->one, .factors = {a, b}, .degree = 2};
  }
  return (uint32_t)unknown;
}

static RulePiece *add_piece(LayoutBuilder *builder) {
  RulePiece *piece = ARENA_PUSH(builder->arena, builder->layout->pieces, builder->piece_count);
  piece->symbol = builder->layout->nothing;
  return piece;
}

/* Returns the size of the rule's terminals. */
static int64_t add_pieces(LayoutBuilder *builder, const Rule *rule, TextChunk *lead) {
  int64_t size = 0;
  RulePiece *open = nullptr; /* has no nonterminal yet */
  for (const size_t *s = rule->right; s < rule->right + rule->length; s++) {
    if (!builder->grammar->symbols[*s].terminal) {
      (open ? open : add_piece(builder))->symbol = builder->unknowns[*s];
      open = nullptr;
      lead = nullptr;
      continue;
    }
    size += builder->sizes[*s];
    for (const char *at = builder->texts[*s]; at && *at; at++) {
      TextChunk *chunk = open ? &open->text : lead;
      if (!chunk || chunk->length == CHUNK_BYTES) {
        open = add_piece(builder);
        chunk = &open->text;
      }
      chunk->bytes[chunk->length++] = *at;
    }
  }
  return size;
}

static void add_choice(LayoutBuilder *builder, uint32_t unknown, const Rule *rule,
                       mpq_srcptr weight) {
  WordLayout *layout = builder->layout;
  RuleChoice choice = {.first_piece = (uint32_t)builder->piece_count};
  int64_t size = rule ? add_pieces(builder, rule, &choice.text) : 0;
  uint32_t rest = layout->nothing;
  for (size_t k = builder->piece_count; k-- > choice.first_piece;) {
    RulePiece *piece = &layout->pieces[k];
    piece->continues = choice.has_pieces;
    piece->rest = rest;
    piece->whole = rest = pair_up(builder, piece->symbol, rest);
    choice.has_pieces = 1;
  }
  *ARENA_PUSH(builder->arena, layout->choices, builder->choice_count) = choice;
  *ARENA_PUSH(builder->arena, layout->system.summands, layout->system.summand_count) =
      (Summand){.unknown = unknown,
                .weight = weight,
                .size = size,
                .factors = {rest},
                .degree = rest != layout->nothing};
}

/* For the choices that were added last. */
static void set_thresholds(const LayoutBuilder *builder, uint32_t unknown) {
  const WordLayout *layout = builder->layout;
  mpq_ptr sum = arena_rationals(builder->arena, 1);
  uint32_t first = layout->first_choices[unknown];
  for (size_t k = first; k < builder->choice_count; k++) {
    mpq_add(sum, sum, layout->system.summands[k].weight);
    double share = mpq_get_d(sum);
    bool is_last = k + 1 == builder->choice_count || share >= 1;
    layout->choices[k].threshold = is_last ? UINT64_MAX : (uint64_t)ldexp(share, 64);
  }
  for (uint64_t bits = 0; bits < 1 << GUIDE_BITS; bits++) {
    while (layout->choices[first].threshold < bits << (64 - GUIDE_BITS))
      first++;
    layout->guides[unknown][bits] = first;
  }
}

static void add_rules(LayoutBuilder *builder, const Kirchhoff *possible, mpq_srcptr probabilities) {
  Arena *arena = builder->arena;
  WordLayout *layout = builder->layout;
  const Grammar *grammar = possible->grammar;
  RuleIndex index = grammar_index_left(arena, grammar);
  bool *is_used = ARENA_ARRAY(arena, bool, grammar->symbol_count);
  for (size_t r = 0; r < grammar->rule_count; r++)
    is_used[grammar->rules[r].left] |= possible->useful[r];
  for (size_t s = 0; s < grammar->symbol_count; s++)
    builder->unknowns[s] = is_used[s] ? layout->nothing++ : 0;
  layout->system.count = layout->nothing + 1;
  layout->first_choices = ARENA_ARRAY(arena, uint32_t, layout->system.count);
  layout->guides = arena_allocate(arena, layout->system.count, sizeof *layout->guides);
  *add_piece(builder) = (RulePiece){.rest = layout->nothing};
  for (size_t s = 0; s < grammar->symbol_count; s++) {
    if (!is_used[s])
      continue;
    layout->first_choices[builder->unknowns[s]] = (uint32_t)builder->choice_count;
    for (const size_t *r = index.rules + index.first[s]; r < index.rules + index.first[s + 1]; r++)
      if (possible->useful[*r])
        add_choice(builder, builder->unknowns[s], &grammar->rules[*r], probabilities + *r);
    set_thresholds(builder, builder->unknowns[s]);
  }
  layout->first_choices[layout->nothing] = (uint32_t)builder->choice_count;
  add_choice(builder, layout->nothing, nullptr, builder->one);
  set_thresholds(builder, layout->nothing);
  for (size_t k = 0; k < builder->product_count; k++)
    *ARENA_PUSH(arena, layout->system.summands, layout->system.summand_count) =
        builder->products[k];
}

/* Returns null, or what is wrong. */
static const char *build(LayoutBuilder *builder, mpq_srcptr probabilities, const Cost *marker) {
  const char *unsuitable =
      "the size marker must subtract no count, and give whole sizes up to 10^12";
  if (!read_sizes(builder, marker))
    return unsuitable;
  read_texts(builder);
  const char *reason = nullptr;
  const Kirchhoff *possible = quadratic_rules(builder->arena, builder->grammar, probabilities,
                                              &builder->layout->system.leaks, &reason);
  if (!possible)
    return reason;
  add_rules(builder, possible, probabilities);
  return quadratic_find_support(builder->arena, &builder->layout->system) ? nullptr : unsuitable;
}

const WordLayout *word_layout_new(Arena *arena, mpq_srcptr probabilities, const Cost *marker,
                                  Fault *fault) {
  const Grammar *grammar = marker->kirchhoff->grammar;
  g_autoptr(GHashTable) pairs = g_hash_table_new(g_str_hash, g_str_equal);
  LayoutBuilder builder = {.arena = arena,
                           .layout = ARENA_NEW(arena, WordLayout),
                           .grammar = grammar,
                           .texts = ARENA_ARRAY(arena, const char *, grammar->symbol_count),
                           .sizes = ARENA_ARRAY(arena, int64_t, grammar->symbol_count),
                           .unknowns = ARENA_ARRAY(arena, uint32_t, grammar->symbol_count),
                           .pairs = pairs,
                           .one = arena_rationals(arena, 1)};
  mpq_set_ui(builder.one, 1, 1);
  const char *reason = build(&builder, probabilities, marker);
  if (reason)
    fault_set(fault, STATUS_MISTAKE, NO_SPAN, "%s", reason);
  return reason ? nullptr : builder.layout;
}
