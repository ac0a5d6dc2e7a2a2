#include "front/words/blocks.h"

#include "grammar/selector.h"

#include <string.h>

struct Blocks {
  Arena *arena;
  const Encoding *encoding;
  const Grammar *program;
  const EncodingBlock **owners; /* by line */
  size_t *first_lines;          /* by block */
  size_t carried_count;
  uint64_t *uses;   /* by symbol of the program, in the run at hand */
  uint64_t *passes; /* by block, likewise */
};

/* Whether a jump is taken does not follow from its block. */
static bool is_carried(const Mark *mark) { return mark->selector != OP_TAKEN; }

static size_t count_carried(const Grammar *program) {
  size_t count = 0;
  for (size_t m = 0; m < program->mark_count; m++)
    count += is_carried(&program->marks[m]);
  return count;
}

static size_t count_lines(const char *text) {
  size_t count = 1;
  for (; *text; text++)
    count += *text == '\n';
  return count;
}

static size_t index_of(const Blocks *blocks, const EncodingBlock *block) {
  return (size_t)(block - blocks->encoding->blocks);
}

static bool claim_lines(Blocks *blocks, const EncodingBlock *block, Diagnostics *diagnostics) {
  const Grammar *program = blocks->program;
  g_autoptr(Arena) scratch = arena_new();
  const int64_t *chosen =
      selector_bind(scratch, program, program->listings->name, block->lines, diagnostics);
  size_t *first = &blocks->first_lines[index_of(blocks, block)];
  for (size_t m = 0; chosen && m < program->mark_count; m++) {
    const Mark *mark = &program->marks[m];
    const EncodingBlock *owner = blocks->owners[mark->line];
    if (!chosen[mark->terminal])
      continue;
    if (owner && owner != block) {
      diagnose_error(diagnostics, block->span, "line %zu is already in the block '%s'", mark->line,
                     owner->name);
      return false;
    }
    blocks->owners[mark->line] = block;
    *first = *first ? MIN(*first, mark->line) : mark->line;
  }
  return chosen != nullptr;
}

static void carry_marks(const Blocks *blocks, Grammar *grammar) {
  const Grammar *program = blocks->program;
  grammar_add_listing(grammar, program->listings->name, program->listings->text);
  for (size_t m = 0; m < program->mark_count; m++) {
    Mark mark = program->marks[m];
    if (is_carried(&mark) && blocks->owners[mark.line]) {
      mark.terminal = blocks->owners[mark.line]->terminal;
      grammar_add_mark(grammar, mark);
    }
  }
}

Blocks *blocks_new(Arena *arena, Encoding *encoding, Subject *writer, Diagnostics *diagnostics) {
  if (!writer->traces) {
    diagnose_error(diagnostics, encoding->blocks->span,
                   "blocks are lines of a MIX program; have this one write its word with "
                   "mla_emit(\"...\") from <mla.h>");
    return nullptr;
  }
  const Grammar *program = writer->grammar;
  size_t lines = count_lines(program->listings->text) + 1;
  Blocks *blocks = ARENA_NEW(arena, Blocks);
  *blocks = (Blocks){.arena = arena,
                     .encoding = encoding,
                     .program = program,
                     .owners = ARENA_ARRAY(arena, const EncodingBlock *, lines),
                     .first_lines = ARENA_ARRAY(arena, size_t, encoding->block_count),
                     .carried_count = count_carried(program),
                     .uses = ARENA_ARRAY(arena, uint64_t, program->symbol_count),
                     .passes = ARENA_ARRAY(arena, uint64_t, encoding->block_count)};
  uint8_t *letters = ARENA_ARRAY(arena, uint8_t, lines);
  bool sound = true;
  for (size_t b = 0; b < encoding->block_count; b++) {
    sound &= claim_lines(blocks, &encoding->blocks[b], diagnostics);
    letters[blocks->first_lines[b]] = encoding->letters[encoding->blocks[b].terminal];
  }
  if (!sound)
    return nullptr;
  carry_marks(blocks, encoding->grammar);
  writer->line_letters = letters;
  return blocks;
}

bool blocks_follow(Blocks *blocks, const Grammar *program, Fault *fault) {
  blocks->program = program;
  blocks->uses = ARENA_ARRAY(blocks->arena, uint64_t, program->symbol_count);
  return count_carried(program) == blocks->carried_count ||
         fault_set(fault, STATUS_MISTAKE, blocks->encoding->span,
                   "the program changes what one of its lines does, so blocks have no fixed cost");
}

static bool refuse_line(const Blocks *blocks, const Mark *mark, Fault *fault) {
  const EncodingBlock *block = blocks->owners[mark->line];
  if (!block)
    return fault_set(fault, STATUS_MISTAKE, blocks->encoding->span,
                     "line %zu runs, but is in no block, so its cost would be lost", mark->line);
  size_t index = index_of(blocks, block);
  return fault_set(fault, STATUS_MISTAKE, block->span,
                   "a block must run whole, but line %zu ran %" G_GUINT64_FORMAT
                   " times and line %zu ran %" G_GUINT64_FORMAT " times; split it",
                   blocks->first_lines[index], blocks->passes[index], mark->line,
                   blocks->uses[mark->terminal]);
}

bool blocks_check_run(const Blocks *blocks, const uint64_t *counts, Fault *fault) {
  const Grammar *program = blocks->program;
  const Mark *end = program->marks + program->mark_count;
  memset(blocks->uses, 0, program->symbol_count * sizeof *blocks->uses);
  memset(blocks->passes, 0, blocks->encoding->block_count * sizeof *blocks->passes);
  for (size_t r = 0; r < program->rule_count; r++)
    for (size_t k = 0; k < program->rules[r].length; k++)
      blocks->uses[program->rules[r].right[k]] += counts[r];
  for (const Mark *mark = program->marks; mark < end; mark++) {
    const EncodingBlock *block = mark->selector == OP_LINE ? blocks->owners[mark->line] : nullptr;
    if (block && mark->line == blocks->first_lines[index_of(blocks, block)])
      blocks->passes[index_of(blocks, block)] += blocks->uses[mark->terminal];
  }
  for (const Mark *mark = program->marks; mark < end; mark++) {
    const EncodingBlock *block = blocks->owners[mark->line];
    uint64_t passes = block ? blocks->passes[index_of(blocks, block)] : 0;
    if (mark->selector == OP_LINE && blocks->uses[mark->terminal] != passes)
      return refuse_line(blocks, mark, fault);
  }
  /* Every line ran with its block, so only the words of a MOVE can still differ. */
  for (const Mark *mark = program->marks; mark < end; mark++) {
    const EncodingBlock *block = mark->selector == OP_TIME ? blocks->owners[mark->line] : nullptr;
    if (block && blocks->uses[mark->terminal] != blocks->passes[index_of(blocks, block)])
      return fault_set(fault, STATUS_MISTAKE, block->span,
                       "the time of line %zu varies, so this block has no fixed cost", mark->line);
  }
  return true;
}
