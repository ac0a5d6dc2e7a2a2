/* Words are written from left to right, with a stack of the pieces still to come. Those of a given
 * size follow the recursive method (Flajolet, Zimmermann and Van Cutsem, 1994). */
#include "answer/sample/sample.h"

#include "answer/sample/layout.h"
#include "answer/sample/tables.h"
#include "answer/series/point.h"

#include <inttypes.h>

constexpr int WORD_BYTE_LIMIT = 250000000;
constexpr int STEP_LIMIT = 100000000;
constexpr int BATCH = 1024; /* steps between two checks of the limits */
constexpr int TOTAL_WORK = 300000000;

typedef struct {
  uint32_t piece;
  uint32_t size; /* of the rule's nonterminals from that piece on */
} PendingPiece;

struct WordSampler {
  const WordLayout *layout;
  const SizeTables *tables; /* null if any size will do */
  SizeRange sizes;          /* without the marker's constant */
  double *cumulative;       /* by size, from the lowest */
  char *text;
  PendingPiece *stack;
  size_t length, depth, text_room, stack_room;
};

static bool check_consistent(const QuadraticSystem *system, Fault *fault) {
  g_autoptr(Arena) scratch = arena_new();
  Ring ring = {scratch, POINT_BITS, TOTAL_WORK};
  mpfr_srcptr found =
      system->count <= QUADRATIC_UNKNOWN_LIMIT ? total_probability(&ring, system) : nullptr;
  double total = found ? mpfr_get_d(found, MPFR_RNDN) : 1;
  /* Rounding irrational probabilities can take 10^-8 from a critical grammar. */
  if (total > 1 - 1e-6 && !system->leaks)
    return true;
  return fault_set(fault, STATUS_MISTAKE, NO_SPAN,
                   "the grammar is inconsistent: a derivation may go on for ever%s; give a size, "
                   "or a range of sizes",
                   found ? arena_format(scratch, ", with probability %.6g", 1 - total) : "");
}

/* The least size past `after` that has a word, or -1 if none is within reach. */
static int64_t next_size(const QuadraticSystem *system, int64_t after) {
  if (after < system->least[0])
    return system->least[0];
  for (int64_t span = system->period + 16; after < system->greatest; span = 4 * span + after) {
    g_autoptr(Arena) scratch = arena_new();
    const SizeTables *tables = tables_new(scratch, system, after + span, &(Fault){});
    if (!tables)
      break;
    for (int64_t n = after + 1; n <= after + span; n++)
      if (tables->unknowns->terms[n].fraction != 0)
        return n;
  }
  return -1;
}

/* `below` is the greatest size under the range that has a word, or -1. */
static bool name_nearest(const WordLayout *layout, SizeRange asked, int64_t below, Fault *fault) {
  int64_t above = next_size(&layout->system, asked.high - layout->offset);
  g_autoptr(GString) text = g_string_new(nullptr);
  g_string_printf(text, "the grammar makes no word of size %" PRId64, asked.low);
  if (asked.high > asked.low)
    g_string_append_printf(text, " to %" PRId64, asked.high);
  bool has_both = below >= 0 && above >= 0;
  g_string_append_printf(text, "; the nearest %s %" PRId64, has_both ? "sizes are" : "size is",
                         (below >= 0 ? below : above) + layout->offset);
  if (has_both)
    g_string_append_printf(text, " and %" PRId64, above + layout->offset);
  return fault_set(fault, STATUS_MISTAKE, NO_SPAN, "%s", text->str);
}

static bool condition(Arena *arena, WordSampler *sampler, SizeRange asked, Fault *fault) {
  const WordLayout *layout = sampler->layout;
  const QuadraticSystem *system = &layout->system;
  int64_t low = MAX(asked.low - layout->offset, system->least[0]);
  int64_t high = MIN(asked.high - layout->offset, system->greatest);
  if (low > high)
    return name_nearest(layout, asked, low > system->greatest ? system->greatest : -1, fault);
  sampler->tables = tables_new(arena, system, high, fault);
  if (!sampler->tables)
    return false;
  const ScaledSeries *words = sampler->tables->unknowns;
  if (words->last < low)
    return name_nearest(layout, asked, words->last, fault);
  sampler->sizes = (SizeRange){low, words->last};
  sampler->cumulative = ARENA_ARRAY(arena, double, (size_t)(words->last - low + 1));
  int64_t unit = ZERO_EXPONENT;
  for (int64_t n = low; n <= words->last; n++)
    unit = MAX(unit, words->terms[n].exponent);
  double sum = 0;
  for (int64_t n = low; n <= words->last; n++)
    sampler->cumulative[n - low] = sum += scaled_in(words->terms[n], unit);
  return true;
}

static void free_buffers(void *sampler) {
  g_free(((WordSampler *)sampler)->text);
  g_free(((WordSampler *)sampler)->stack);
}

WordSampler *word_sampler_new(Arena *arena, mpq_srcptr probabilities, const Cost *marker,
                              const SizeRange *sizes, Fault *fault) {
  WordSampler *sampler = arena_own(arena, ARENA_NEW(arena, WordSampler), free_buffers);
  sampler->layout = word_layout_new(arena, probabilities, marker, fault);
  bool is_ready = sampler->layout && (sizes ? condition(arena, sampler, *sizes, fault)
                                            : check_consistent(&sampler->layout->system, fault));
  return is_ready ? sampler : nullptr;
}

static uint32_t draw_size(const WordSampler *sampler, Random *random) {
  int64_t low = 0, high = sampler->sizes.high - sampler->sizes.low;
  double target = random_unit(random) * sampler->cumulative[high];
  while (low < high) {
    int64_t middle = (low + high) / 2;
    if (sampler->cumulative[middle] > target)
      high = middle;
    else
      low = middle + 1;
  }
  return (uint32_t)(sampler->sizes.low + low);
}

/* Here and in draw_rule, shares that fall short of their total by rounding lead to a new draw. So
 * only an option of positive probability is ever taken. Trying sizes from both ends in turn keeps
 * a word's work within n log n. */
static uint32_t draw_split(const SizeTables *tables, const RulePiece *piece, uint32_t n,
                           Random *random) {
  const ScaledDouble *own = tables->unknowns[piece->symbol].terms;
  const ScaledDouble *rest = tables->unknowns[piece->rest].terms;
  ScaledDouble total = tables->unknowns[piece->whole].terms[n];
  for (;;) {
    double left = random_unit(random) * total.fraction;
    for (uint32_t k = 0; k <= n; k++) {
      uint32_t size = k % 2 ? n - k / 2 : k / 2;
      left -= scaled_in(scaled_product(own[size], rest[n - size]), total.exponent);
      if (left < 0)
        return size;
    }
  }
}

static uint32_t draw_rule(const WordSampler *sampler, uint32_t symbol, uint32_t n, Random *random) {
  const WordLayout *layout = sampler->layout;
  ScaledDouble total = sampler->tables->unknowns[symbol].terms[n];
  for (;;) {
    double left = random_unit(random) * total.fraction;
    for (uint32_t k = layout->first_choices[symbol]; k < layout->first_choices[symbol + 1]; k++) {
      left -= scaled_in(tables_share(sampler->tables, &layout->system, k, n), total.exponent);
      if (left < 0)
        return k;
    }
  }
}

static inline char *write_chunk(char *end, const TextChunk *chunk) {
  memcpy(end, chunk->bytes, CHUNK_BYTES);
  return end + chunk->length;
}

/* Up to BATCH steps. It is inlined for each value of `is_sized`; without sizes, the only branch
 * that is hard to predict is the word's end. */
G_ALWAYS_INLINE static inline void advance(WordSampler *sampler, Random *stream, bool is_sized) {
  const WordLayout layout = *sampler->layout;
  Random random = *stream;
  char *end = sampler->text + sampler->length;
  PendingPiece *bottom = sampler->stack, *top = bottom + sampler->depth;
  for (int step = 0; step < BATCH && top > bottom; step++) {
    PendingPiece task = *--top;
    const RulePiece *piece = &layout.pieces[task.piece];
    uint32_t own = 0, rule = layout.first_choices[layout.nothing];
    if (!is_sized) {
      uint64_t bits = random_bits(&random);
      rule = layout.guides[piece->symbol][bits >> (64 - GUIDE_BITS)];
      while (G_UNLIKELY(bits > layout.choices[rule].threshold))
        rule++;
    } else if (piece->symbol != layout.nothing) {
      own = piece->rest == layout.nothing ? task.size
                                          : draw_split(sampler->tables, piece, task.size, &random);
      rule = draw_rule(sampler, piece->symbol, own, &random);
    }
    const RuleChoice *choice = &layout.choices[rule];
    end = write_chunk(write_chunk(end, &piece->text), &choice->text);
    *top = (PendingPiece){task.piece + 1, is_sized ? task.size - own : 0};
    top += piece->continues;
    *top = (PendingPiece){choice->first_piece,
                          is_sized ? own - (uint32_t)layout.system.summands[rule].size : 0};
    top += choice->has_pieces;
  }
  sampler->length = (size_t)(end - sampler->text);
  sampler->depth = (size_t)(top - bottom);
  *stream = random;
}

static void make_room(WordSampler *sampler) {
  size_t text = sampler->length + 2 * (size_t)CHUNK_BYTES * (BATCH + 1);
  size_t stack = sampler->depth + BATCH + 2;
  if (text > sampler->text_room)
    sampler->text = g_realloc(sampler->text, sampler->text_room = text + text / 2);
  if (stack > sampler->stack_room) {
    sampler->stack_room = stack + stack / 2;
    sampler->stack = g_renew(PendingPiece, sampler->stack, sampler->stack_room);
  }
}

const char *word_sampler_draw(WordSampler *sampler, Random *random, size_t *length, Fault *fault) {
  sampler->length = 0;
  sampler->depth = 1;
  make_room(sampler);
  sampler->stack[0] = (PendingPiece){0, sampler->tables ? draw_size(sampler, random) : 0};
  for (size_t steps = 0; sampler->depth; steps += BATCH) {
    if (steps > STEP_LIMIT ||
        sampler->length + sampler->depth * sizeof(PendingPiece) > WORD_BYTE_LIMIT) {
      fault_set(fault, STATUS_FAULT, NO_SPAN, "a word passed the limit of %s; %s",
                steps > STEP_LIMIT ? "10^8 steps" : "250 MB",
                sampler->tables
                    ? "the grammar does too much that adds no size"
                    : "give a range of sizes, such as 1..100000, to leave such words out");
      return nullptr;
    }
    make_room(sampler);
    if (sampler->tables)
      advance(sampler, random, true);
    else
      advance(sampler, random, false);
  }
  *length = sampler->length - (sampler->layout->has_blocks && sampler->length);
  sampler->text[*length] = 0;
  return sampler->text;
}
