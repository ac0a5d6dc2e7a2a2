#include "front/words/corpus.h"

#include "front/word.h"
#include "front/words/alphabet.h"
#include "grammar/depth.h"
#include "model/model.h"

#include <string.h>

__extension__ typedef __int128 Sum;

typedef struct {
  WordReader base;
  const Encoding *encoding;
  const CorpusOptions *options;
  WordCounter *counter;
  Alphabet *alphabet;
  GByteArray *letters;
  uint64_t *counts;
  int64_t *rule_sizes, constant_size;
  GString *packed;
  GArray *records;       /* of SortItem: the size and the place of each word */
  GArray *skipped_sizes; /* of int64_t */
  size_t sizeless;
} CorpusReader;

/* Seven bits to a byte, so that a word's counts take no more room than the word. */
static void pack(GString *out, uint64_t value) {
  for (; value >= 0x80; value >>= 7)
    g_string_append_c(out, (char)(value | 0x80));
  g_string_append_c(out, (char)value);
}

static uint64_t unpack(const uint8_t **at) {
  uint64_t value = 0;
  for (unsigned shift = 0;; shift += 7) {
    value |= (uint64_t)(**at & 0x7f) << shift;
    if (*(*at)++ < 0x80)
      return value;
  }
}

const uint8_t *corpus_counts(const Corpus *corpus, int64_t place, uint64_t *counts) {
  memset(counts, 0, corpus->rule_count * sizeof *counts);
  const uint8_t *at = corpus->counts + place;
  for (uint64_t rule; (rule = unpack(&at));) {
    if (rule > corpus->rule_count)
      return at;
    counts[rule - 1] = unpack(&at);
  }
  return nullptr;
}

/* A marker with other coefficients is refused where it is bound for training. */
static int64_t whole(const Expr *expr) {
  int64_t value = 0;
  return expr_as_integer(expr, &value) && value >= INT32_MIN && value <= INT32_MAX ? value : 1;
}

static void weigh_rules(CorpusReader *reader) {
  const Cost *marker = reader->options->marker;
  const Grammar *grammar = reader->encoding->grammar;
  reader->constant_size = whole(marker->constant);
  for (const CostPart *part = marker->parts; part < marker->parts + marker->part_count; part++)
    for (size_t r = 0; r < grammar->rule_count; r++)
      reader->rule_sizes[r] +=
          whole(part->coefficient) * rule_weight(&grammar->rules[r], part->symbol_weights);
}

/* An ambiguous word, or a scheme's, keeps its letters instead of its counts, after the number of no
 * rule. */
static bool keep_word(CorpusReader *reader, bool is_ambiguous, Fault *fault) {
  size_t rule_count = reader->encoding->grammar->rule_count;
  Sum size = 0;
  for (size_t r = 0; r < rule_count; r++)
    size += (Sum)reader->rule_sizes[r] * (int64_t)reader->counts[r];
  size = reader->constant_size + (is_ambiguous ? size / WEIGHED_UNIT : size);
  if (size > SIZE_LARGEST)
    return fault_set(fault, STATUS_MISTAKE, NO_SPAN,
                     "the marker gives this word a size above 10^15");
  if (size < 1) {
    reader->sizeless++;
    return true;
  }
  SortItem record = {(int64_t)size, (int64_t)reader->packed->len};
  g_array_append_val(reader->records, record);
  bool keeps_letters = is_ambiguous || grammar_is_scheme(reader->encoding->grammar);
  if (keeps_letters) {
    pack(reader->packed, rule_count + 1);
    g_string_append(reader->packed, (const char *)reader->letters->data);
  }
  for (size_t r = 0; !keeps_letters && r < rule_count; r++)
    if (reader->counts[r]) {
      pack(reader->packed, r + 1);
      pack(reader->packed, reader->counts[r]);
    }
  pack(reader->packed, 0);
  return true;
}

/* Without a parse, a marker that counts rules has no value, and the length stands in. */
static int64_t size_unparsed(const CorpusReader *reader, size_t length) {
  const Cost *marker = reader->options->marker;
  Sum size = reader->constant_size;
  int64_t tally[LETTER_COUNT] = {};
  for (size_t k = 0; k < length; k++)
    tally[reader->letters->data[k]]++;
  for (const CostPart *part = marker->parts; part < marker->parts + marker->part_count; part++) {
    Op op = part->selector->op;
    if (op != OP_LENGTH && op != OP_TERMINAL)
      return (int64_t)length;
    int64_t count = op == OP_LENGTH ? (int64_t)length : 0;
    for (size_t s = 0; op == OP_TERMINAL && s < reader->encoding->grammar->symbol_count; s++)
      count += part->symbol_weights[s] * tally[reader->encoding->letters[s]];
    size += (Sum)whole(part->coefficient) * count;
  }
  return (int64_t)CLAMP(size, 0, SIZE_LARGEST);
}

static void report_invalid(const CorpusReader *reader, const Sheet *sheet, size_t start, size_t end,
                           size_t stuck) {
  const char *text = sheet->text + start;
  size_t offset = alphabet_locate(reader->alphabet, text, end - start, stuck);
  diagnose_error(sheet->diagnostics, sheet_span(sheet, start + offset, start + offset),
                 "this word is outside the language: %s",
                 alphabet_complaint(sheet->arena, reader->alphabet, text, end - start, offset));
  diagnose_note(sheet->diagnostics, reader->options->files->expr->span,
                "replace(...) changes characters, and 'invalid = skip' leaves such words out");
}

static bool read_word(WordReader *base, const Sheet *sheet, size_t start, size_t end) {
  CorpusReader *reader = (CorpusReader *)base;
  Fault fault;
  size_t length = 0, stuck = 0;
  WordOutcome outcome = WORD_FAULTED;
  if (end - start <= WORD_LIMIT || word_fault_too_long(&fault)) {
    g_byte_array_set_size(reader->letters, (guint)(end - start + 1));
    uint8_t *letters = reader->letters->data;
    length = alphabet_spell(reader->alphabet, sheet->text + start, end - start, letters);
    outcome = word_counter_count(reader->counter, letters, length, reader->counts, &stuck, &fault);
    if (outcome == WORD_AMBIGUOUS &&
        !word_counter_expect(reader->counter, letters, length, nullptr, reader->counts, &fault))
      outcome = WORD_FAULTED;
  }
  if ((outcome == WORD_COUNTED || outcome == WORD_AMBIGUOUS) &&
      keep_word(reader, outcome == WORD_AMBIGUOUS, &fault))
    return true;
  if (outcome != WORD_REJECTED) {
    fault.span = sheet_span(sheet, start, start);
    diagnose_fault(sheet->diagnostics, &fault);
    return false;
  }
  if (!reader->options->skips_invalid) {
    report_invalid(reader, sheet, start, end, stuck);
    return false;
  }
  int64_t size = size_unparsed(reader, length);
  g_array_append_val(reader->skipped_sizes, size);
  return true;
}

static Skips tally_skips(Arena *arena, GArray *sizes) {
  g_autofree SortItem *items = g_new0(SortItem, 2 * (size_t)sizes->len + 1);
  for (guint k = 0; k < sizes->len; k++)
    items[k].key = g_array_index(sizes, int64_t, k);
  sort_items(items, items + sizes->len, sizes->len);
  Skips skips = {};
  for (guint k = 0; k < sizes->len; k++) {
    if (k == 0 || items[k].key != items[k - 1].key)
      ARENA_PUSH(arena, skips.items, skips.count)->n = items[k].key;
    skips.items[skips.count - 1].words++;
  }
  return skips;
}

static bool check_any_left(const CorpusReader *reader, Diagnostics *diagnostics) {
  Span place = reader->options->files->expr->span;
  if (reader->sizeless)
    diagnose_warning(diagnostics, place, "sizes start at 1, so %zu of these words %s left out",
                     reader->sizeless, reader->sizeless == 1 ? "is" : "are");
  if (reader->records->len == 0)
    diagnose_error(diagnostics, place,
                   reader->skipped_sizes->len ? "none of these words is in the language"
                                              : "there are no words here to train on");
  return reader->records->len > 0;
}

const Corpus *corpus_new(Arena *arena, const Encoding *encoding, WordCounter *counter,
                         const CorpusOptions *options, Diagnostics *diagnostics) {
  g_autoptr(Arena) scratch = arena_new();
  g_autoptr(GByteArray) letters = g_byte_array_new();
  g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(SortItem));
  g_autoptr(GArray) skipped_sizes = g_array_new(FALSE, FALSE, sizeof(int64_t));
  size_t rule_count = encoding->grammar->rule_count;
  Alphabet *alphabet = alphabet_new(scratch, encoding, options->files);
  CorpusReader reader = {.base = {read_word, alphabet_has(alphabet, '#'),
                                  alphabet_has(alphabet, ' ') || alphabet_has(alphabet, '\t')},
                         .encoding = encoding,
                         .options = options,
                         .counter = counter,
                         .alphabet = alphabet,
                         .letters = letters,
                         .counts = ARENA_ARRAY(scratch, uint64_t, rule_count),
                         .rule_sizes = ARENA_ARRAY(scratch, int64_t, rule_count),
                         .packed = g_string_new(nullptr),
                         .records = records,
                         .skipped_sizes = skipped_sizes};
  weigh_rules(&reader);
  bool sound = word_files_scan(options->files, &reader.base);
  const uint8_t *counts = (const uint8_t *)arena_take_string(arena, reader.packed);
  if (!sound || !check_any_left(&reader, diagnostics))
    return nullptr;
  Corpus *corpus = ARENA_NEW(arena, Corpus);
  *corpus = (Corpus){
      input_of_records(arena, options->files->expr, (const SortItem *)records->data, records->len),
      counts, rule_count, tally_skips(arena, skipped_sizes)};
  return corpus;
}
