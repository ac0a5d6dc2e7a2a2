#include "front/words/subject.h"

#include "front/words/alphabet.h"
#include "front/words/blocks.h"
#include "front/words/depths.h"
#include "grammar/depth.h"

#include <string.h>
#include <sys/mman.h>

/* Of a rejected word, a message quotes this much before the place. */
constexpr int QUOTED_BYTES = 40;
constexpr int QUOTED_BLOCKS = 6;
/* The writer's word, and then room for its letters where those are not its bytes. */
constexpr size_t buffer_bytes = WORD_LIMIT + WORD_SLACK;

typedef struct {
  Subject base;
  Arena *arena;
  const Encoding *encoding;
  WordCounter *counter; /* chosen only if there are words */
  Depths *depths;       /* for a scheme */
  const Corpus **corpora;
  size_t corpus_count;

  Subject *writer;
  bool writer_is_needed;
  Blocks *blocks;
  Alphabet *alphabet;
  Word word;
  size_t stuck; /* where a flow of control was rejected, and the blocks up to there */
  uint8_t quoted[QUOTED_BLOCKS + 1];
  uint64_t *writer_counts, *rule_work; /* by the writer's rule */
} WordsSubject;

static WordCounter *choose_counter(WordsSubject *subject, Diagnostics *diagnostics) {
  if (!subject->counter) {
    subject->counter = word_counter_new(subject->arena, subject->encoding, diagnostics);
    subject->base.summary = arena_format(subject->arena, "an encoding, with %s",
                                         word_counter_summary(subject->counter));
  }
  return subject->counter;
}

static void measure_writer(WordsSubject *subject) {
  const Grammar *program = subject->writer->grammar;
  g_autofree int64_t *instructions = g_new0(int64_t, program->symbol_count);
  for (const Mark *mark = program->marks; mark < program->marks + program->mark_count; mark++)
    instructions[mark->terminal] += mark->selector == OP_INSTRUCTIONS ? mark->weight : 0;
  subject->writer_counts = ARENA_ARRAY(subject->arena, uint64_t, program->rule_count);
  subject->rule_work = ARENA_ARRAY(subject->arena, uint64_t, program->rule_count);
  for (size_t r = 0; r < program->rule_count; r++)
    subject->rule_work[r] = (uint64_t)rule_weight(&program->rules[r], instructions);
}

static void release_buffer(void *buffer) { munmap(buffer, 2 * buffer_bytes); }

/* Pages are paid for only as a worker writes them. */
static bool reserve_word(WordsSubject *subject, Diagnostics *diagnostics) {
  if (subject->word.letters)
    return true;
  void *buffer = mmap(nullptr, 2 * buffer_bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (buffer == MAP_FAILED)
    diagnose_error(diagnostics, subject->encoding->span, "cannot reserve memory for the words");
  else
    subject->word.letters = arena_own(subject->arena, buffer, release_buffer);
  return buffer != MAP_FAILED;
}

static WordsSubject *owner_of(Word *word) {
  return (WordsSubject *)(void *)((char *)word - offsetof(WordsSubject, word));
}

static void count_piece(Word *word) {
  WordCounter *counter = owner_of(word)->counter;
  if (word->passed == 0)
    word_counter_begin(counter);
  word_counter_feed(counter, word->letters, word->length);
}

static bool compile(Subject *base, Diagnostics *diagnostics) {
  WordsSubject *subject = (WordsSubject *)base;
  Subject *writer = subject->writer;
  if (!word_counter_compile(choose_counter(subject, diagnostics), diagnostics))
    return false;
  if (!subject->writer_is_needed)
    return true;
  measure_writer(subject);
  if (subject->blocks && word_counter_streams(subject->counter))
    subject->word.read_piece = count_piece;
  return reserve_word(subject, diagnostics) && writer->methods->compile(writer, diagnostics);
}

static const char *block_name(const Encoding *encoding, uint8_t letter) {
  const EncodingBlock *block = encoding->blocks;
  while (encoding->letters[block->terminal] != letter)
    block++;
  return block->name;
}

static void quote_piece(Word *word) {
  WordsSubject *subject = owner_of(word);
  size_t first = subject->stuck - MIN(subject->stuck, QUOTED_BLOCKS);
  size_t end = MIN(subject->stuck + 1, word->passed + word->length);
  for (size_t k = MAX(first, word->passed); k < end; k++)
    subject->quoted[k - first] = word->letters[k - word->passed];
}

static void refuse_blocks(WordsSubject *subject, size_t stuck, Fault *fault) {
  Word *word = &subject->word;
  subject->stuck = stuck;
  quote_piece(word);
  size_t length = word->passed + word->length;
  g_autoptr(GString) path = g_string_new(stuck > QUOTED_BLOCKS ? " ..." : "");
  for (size_t k = 0; k < MIN(stuck, QUOTED_BLOCKS) + (stuck < length); k++)
    g_string_append_printf(path, " %s", block_name(subject->encoding, subject->quoted[k]));
  fault_set(fault, STATUS_MISTAKE, subject->encoding->span,
            "the flow of control is outside the language: the rules do not let it %s%s",
            stuck < length ? "run" : "end after", path->str);
}

/* The pieces are gone by the time that the word is rejected, so the run is repeated to quote it. */
static bool finish_pieces(WordsSubject *subject, const Run *run, uint64_t *counts, Fault *fault) {
  count_piece(&subject->word);
  WordOutcome outcome = word_counter_end(subject->counter, counts, &subject->stuck, fault);
  if (outcome != WORD_REJECTED)
    return outcome == WORD_COUNTED;
  subject->word.read_piece = quote_piece;
  if (subject->writer->methods->run(subject->writer, run, subject->writer_counts, fault) ==
      RUN_DONE)
    refuse_blocks(subject, subject->stuck, fault);
  subject->word.read_piece = count_piece;
  return false;
}

static void refuse_text(const WordsSubject *subject, size_t stuck, Fault *fault) {
  g_autoptr(Arena) scratch = arena_new();
  const char *text = (const char *)subject->word.letters;
  size_t length = subject->word.length;
  size_t offset = alphabet_locate(subject->alphabet, text, length, stuck);
  size_t start = offset - MIN(offset, QUOTED_BYTES);
  while (start < offset && (text[start] & 0xc0) == 0x80)
    start++;
  fault_set(fault, STATUS_MISTAKE, subject->encoding->span,
            "the emitted word is outside the language at character %zu: after \"%s%.*s\", %s",
            stuck + 1, start ? "..." : "", (int)(offset - start), text + start,
            alphabet_complaint(scratch, subject->alphabet, text, length, offset));
}

static RunOutcome weigh_word(const WordsSubject *subject, const uint8_t *letters, uint64_t *counts,
                             Fault *fault) {
  const double *probabilities = subject->base.probabilities;
  if (!probabilities)
    return RUN_AMBIGUOUS;
  return word_counter_expect(subject->counter, letters, strlen((const char *)letters),
                             probabilities, counts, fault)
             ? RUN_WEIGHED
             : RUN_FAULTED;
}

/* What is left to do once a word is parsed. */
static RunOutcome finish_word(WordsSubject *subject, WordOutcome outcome, const uint8_t *letters,
                              uint64_t *counts, Fault *fault) {
  if (outcome == WORD_AMBIGUOUS && !subject->depths)
    return weigh_word(subject, letters, counts, fault);
  if (outcome == WORD_AMBIGUOUS)
    fault_set(fault, STATUS_MISTAKE, subject->encoding->span,
              "a word has more than one parse, so its depths are not known; a scheme needs "
              "unambiguous rules");
  if (outcome != WORD_COUNTED)
    return RUN_FAULTED;
  if (!subject->depths)
    return RUN_DONE;
  subject->base.levels =
      depths_count(subject->depths, word_counter_parse(subject->counter, counts), counts, fault);
  return subject->base.levels ? RUN_DONE : RUN_FAULTED;
}

static RunOutcome count_kept(WordsSubject *subject, const uint8_t *letters, uint64_t *counts,
                             Fault *fault) {
  size_t stuck = 0;
  WordOutcome outcome =
      subject->depths ? word_counter_count(subject->counter, letters, strlen((const char *)letters),
                                           counts, &stuck, fault)
                      : WORD_AMBIGUOUS;
  return finish_word(subject, outcome, letters, counts, fault);
}

static RunOutcome count_word(WordsSubject *subject, uint64_t *counts, Fault *fault) {
  Word word = subject->word;
  word.letters[word.length] = 0;
  if (!alphabet_is_ascii(subject->encoding)) {
    const char *text = (const char *)word.letters;
    word.letters += buffer_bytes;
    word.length = alphabet_spell(subject->alphabet, text, word.length, word.letters);
  }
  size_t stuck = 0;
  WordOutcome outcome =
      word_counter_count(subject->counter, word.letters, word.length, counts, &stuck, fault);
  if (outcome == WORD_REJECTED && subject->blocks)
    refuse_blocks(subject, stuck, fault);
  else if (outcome == WORD_REJECTED)
    refuse_text(subject, stuck, fault);
  return finish_word(subject, outcome, word.letters, counts, fault);
}

static RunOutcome run_subject(Subject *base, const Run *run, uint64_t *counts, Fault *fault) {
  WordsSubject *subject = (WordsSubject *)base;
  base->writer_work = 0;
  for (size_t k = 0; k < subject->corpus_count; k++)
    if (subject->corpora[k]->input == run->supply->input) {
      const uint8_t *letters =
          corpus_counts(subject->corpora[k], run->arguments->integers[0], counts);
      return letters ? count_kept(subject, letters, counts, fault) : RUN_DONE;
    }
  Subject *writer = subject->writer;
  RunOutcome outcome = writer->methods->run(writer, run, subject->writer_counts, fault);
  if (outcome != RUN_DONE)
    return outcome;
  for (size_t r = 0; r < writer->grammar->rule_count; r++)
    base->writer_work += subject->rule_work[r] * subject->writer_counts[r];
  if (subject->blocks && !blocks_check_run(subject->blocks, subject->writer_counts, fault))
    return RUN_FAULTED;
  if (subject->word.read_piece)
    return finish_pieces(subject, run, counts, fault) ? RUN_DONE : RUN_FAULTED;
  return count_word(subject, counts, fault);
}

/* Only the writer's grammar grows. */
static bool widen(Subject *base, const Run *run, Fault *fault) {
  WordsSubject *subject = (WordsSubject *)base;
  Subject *writer = subject->writer;
  return writer->methods->widen(writer, run, fault) &&
         (!subject->blocks || blocks_follow(subject->blocks, writer->grammar, fault));
}

static bool emit_llvm(Subject *base, FILE *out, Diagnostics *diagnostics) {
  return word_counter_emit_llvm(choose_counter((WordsSubject *)base, diagnostics), out,
                                diagnostics);
}

Subject *words_subject_new(Arena *arena, Encoding *encoding, Subject *writer,
                           Diagnostics *diagnostics) {
  static const SubjectMethods methods = {compile, run_subject, widen, emit_llvm};
  WordsSubject *subject = ARENA_NEW(arena, WordsSubject);
  *subject = (WordsSubject){.base = {.methods = &methods,
                                     .summary = "an encoding",
                                     .digest = writer ? writer->digest : nullptr,
                                     .draws = writer && writer->draws,
                                     .has_chance = writer && writer->has_chance,
                                     .has_words = true},
                            .arena = arena,
                            .encoding = encoding,
                            .writer = writer};
  if (grammar_is_scheme(encoding->grammar))
    subject->depths = depths_new(arena, encoding);
  subject->base.grammar = grammar_with_tallies(arena, encoding->grammar);
  if (!writer)
    return &subject->base;
  writer->word = &subject->word;
  subject->alphabet = alphabet_new(arena, encoding, nullptr);
  if (encoding->block_count) {
    subject->blocks = blocks_new(arena, encoding, writer, diagnostics);
    /* The blocks have added their marks. */
    subject->base.grammar = grammar_with_tallies(arena, encoding->grammar);
    return subject->blocks ? &subject->base : nullptr;
  }
  if (!writer->emits)
    diagnose_error(diagnostics, encoding->span,
                   writer->traces
                       ? "a MIX program's word is its flow of control; name its parts, as in: "
                         "block swap = 9..12"
                       : "this encoding's program writes no word; have it call mla_emit(\"...\") "
                         "from <mla.h>");
  return writer->emits ? &subject->base : nullptr;
}

const Subject *words_subject_writer(const Subject *subject) {
  return ((const WordsSubject *)subject)->writer;
}

bool words_subject_use_writer(Subject *base, Diagnostics *diagnostics) {
  WordsSubject *subject = (WordsSubject *)base;
  subject->writer_is_needed = subject->writer != nullptr;
  return !subject->writer || choose_counter(subject, diagnostics);
}

const Corpus *words_subject_read(Subject *base, const CorpusOptions *options,
                                 Diagnostics *diagnostics) {
  WordsSubject *subject = (WordsSubject *)base;
  if (subject->blocks) {
    diagnose_error(diagnostics, options->files->expr->span,
                   "an encoding with blocks gets its words from its program, not from files");
    return nullptr;
  }
  if (!word_counter_compile(choose_counter(subject, diagnostics), diagnostics))
    return nullptr;
  const Corpus *corpus =
      corpus_new(subject->arena, subject->encoding, subject->counter, options, diagnostics);
  if (corpus)
    *ARENA_PUSH(subject->arena, subject->corpora, subject->corpus_count) = corpus;
  return corpus;
}
