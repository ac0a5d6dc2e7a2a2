#include "answer/sample/layout.h"

#include "answer/algebra/system.h"

#include <math.h>
#include <string.h>

typedef struct {
  Arena *arena;
  WordLayout *layout;
  const Grammar *grammar;
  const char **texts; /* by symbol, or null */
  const EquationSystem *source;
  size_t piece_count, choice_count;
} LayoutBuilder;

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

static RulePiece *add_piece(LayoutBuilder *builder) {
  RulePiece *piece = ARENA_PUSH(builder->arena, builder->layout->pieces, builder->piece_count);
  piece->symbol = builder->layout->nothing;
  return piece;
}

static void add_pieces(LayoutBuilder *builder, const Rule *rule, TextChunk *lead) {
  RulePiece *open = nullptr; /* has no nonterminal yet */
  for (size_t k = 0; k < rule->length; k++) {
    size_t s = rule->right[k];
    if (!builder->grammar->symbols[s].terminal) {
      (open ? open : add_piece(builder))->symbol = (uint32_t)builder->source->unknowns[s];
      open = nullptr;
      lead = nullptr;
      continue;
    }
    for (const char *at = builder->texts[s]; at && *at; at++) {
      TextChunk *chunk = open ? &open->text : lead;
      if (!chunk || chunk->length == CHUNK_BYTES) {
        open = add_piece(builder);
        chunk = &open->text;
      }
      chunk->bytes[chunk->length++] = *at;
    }
  }
}

/* The summand gets its factor from multiply_pieces. */
static void add_choice(LayoutBuilder *builder, const Rule *rule, Summand summand) {
  WordLayout *layout = builder->layout;
  RuleChoice choice = {.first_piece = (uint32_t)builder->piece_count};
  add_pieces(builder, rule, &choice.text);
  choice.has_pieces = builder->piece_count > choice.first_piece;
  *ARENA_PUSH(builder->arena, layout->choices, builder->choice_count) = choice;
  *ARENA_PUSH(builder->arena, layout->system.summands, layout->system.summand_count) = summand;
}

/* From the right, so that what is left of a rule is always one unknown. */
static void multiply_pieces(const LayoutBuilder *builder, size_t choice) {
  WordLayout *layout = builder->layout;
  uint32_t rest = layout->nothing, end = layout->choices[choice + 1].first_piece;
  for (uint32_t k = end; k-- > layout->choices[choice].first_piece;) {
    RulePiece *piece = &layout->pieces[k];
    piece->continues = k + 1 < end;
    piece->rest = rest;
    if (piece->symbol != layout->nothing)
      rest = rest == layout->nothing
                 ? piece->symbol
                 : (uint32_t)quadratic_pair(builder->arena, &layout->system, piece->symbol, rest);
    piece->whole = rest;
  }
  layout->system.summands[choice].factors[0] = rest;
  layout->system.summands[choice].degree = rest != layout->nothing;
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

/* False if a rule's size does not suit. */
static bool add_rules(LayoutBuilder *builder, mpq_srcptr probabilities) {
  Arena *arena = builder->arena;
  WordLayout *layout = builder->layout;
  layout->nothing = (uint32_t)builder->source->count;
  layout->system.count = layout->nothing + 1;
  layout->first_choices = ARENA_ARRAY(arena, uint32_t, layout->system.count);
  layout->guides = arena_allocate(arena, layout->system.count, sizeof *layout->guides);
  *add_piece(builder) = (RulePiece){.rest = layout->nothing};
  for (uint32_t e = 0; e < layout->nothing; e++) {
    const Equation *equation = &builder->source->equations[e];
    for (const Production *p = equation->productions; p < equation->productions + equation->count;
         p++) {
      Summand summand = {.unknown = e, .weight = probabilities + p->rule};
      if (!quadratic_read_size(p->size, &summand.size) || summand.size < 0)
        return false;
      add_choice(builder, &builder->grammar->rules[p->rule], summand);
    }
    set_thresholds(builder, e);
    layout->first_choices[e + 1] = (uint32_t)builder->choice_count;
  }
  add_choice(builder, &(Rule){},
             (Summand){.unknown = layout->nothing, .weight = expr_integer(arena, 1)->number});
  set_thresholds(builder, layout->nothing);
  for (size_t k = 0; k + 1 < builder->choice_count; k++)
    multiply_pieces(builder, k);
  return true;
}

/* Returns null, or what is wrong. */
static const char *build(LayoutBuilder *builder, mpq_srcptr probabilities, const Cost *marker) {
  const char *unsuitable =
      "the size marker must subtract no count, and give whole sizes up to 10^12";
  if (!cost_is_fixed(marker) || !quadratic_read_size(marker->constant, &builder->layout->offset))
    return unsuitable;
  read_texts(builder);
  const char *reason = nullptr;
  const Kirchhoff *possible = quadratic_rules(builder->arena, builder->grammar, probabilities,
                                              &builder->layout->system.leaks, &reason);
  if (!possible)
    return reason;
  builder->source = system_of_rules(builder->arena, possible, nullptr, marker);
  return add_rules(builder, probabilities) &&
                 quadratic_find_support(builder->arena, &builder->layout->system)
             ? nullptr
             : unsuitable;
}

const WordLayout *word_layout_new(Arena *arena, mpq_srcptr probabilities, const Cost *marker,
                                  Fault *fault) {
  const Grammar *grammar = marker->kirchhoff->grammar;
  LayoutBuilder builder = {.arena = arena,
                           .layout = ARENA_NEW(arena, WordLayout),
                           .grammar = grammar,
                           .texts = ARENA_ARRAY(arena, const char *, grammar->symbol_count)};
  const char *reason = build(&builder, probabilities, marker);
  if (reason)
    fault_set(fault, STATUS_MISTAKE, NO_SPAN, "%s", reason);
  return reason ? nullptr : builder.layout;
}
