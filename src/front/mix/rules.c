/* The grammar of a program, by the three rules of Laube and Nebel: line i gives Li -> li L(i+1), an
 * unconditional jump Li -> li Lj, and a conditional jump both. */
#include "front/mix/flow.h"

typedef struct {
  Arena *scratch;
  Grammar *grammar;
  const MixFlow *flow;
  size_t *nonterminals; /* by statement */
  size_t *movers;       /* by statement: the nonterminal for the words of a MOVE */
  size_t exit_line;
} RuleBuilder;

static size_t line_of(const RuleBuilder *builder, size_t s) {
  const MixProgram *program = builder->flow->program;
  return s == mix_exit(program) ? builder->exit_line : program->statements[s].line;
}

static size_t add_symbol(RuleBuilder *builder, char letter, size_t s, const char *suffix) {
  const char *name = arena_format(builder->scratch, "%c%zu%s", letter, line_of(builder, s), suffix);
  return grammar_add_symbol(builder->grammar, name, g_ascii_islower(letter));
}

static void add_mark(RuleBuilder *builder, size_t s, Mark mark) {
  mark.line = line_of(builder, s);
  grammar_add_mark(builder->grammar, mark);
}

static void add_nonterminals(RuleBuilder *builder) {
  const MixFlow *flow = builder->flow;
  size_t exit = mix_exit(flow->program), start = flow->reference->start;
  bool *is_node = ARENA_ARRAY(builder->scratch, bool, exit + 1);
  for (size_t e = 0; e < flow->edges->len; e++)
    is_node[mix_edge(flow, e)->to] = true;
  for (size_t s = 0; s < exit; s++) {
    is_node[s] |= flow->program->statements[s].directive == MIX_INSTRUCTION;
    builder->exit_line = is_node[s] ? line_of(builder, s) + 1 : builder->exit_line;
  }
  builder->nonterminals[start] = add_symbol(builder, 'L', start, "");
  for (size_t s = 0; s <= exit; s++)
    if (s != start && (is_node[s] || s == exit))
      builder->nonterminals[s] = add_symbol(builder, 'L', s, "");
  for (size_t s = 0; s < exit; s++)
    if (flow->lines[s].counts_words)
      builder->movers[s] = add_symbol(builder, 'M', s, "");
}

static MixOperation operation_of(MixAction action) {
  return mix_operation_of((MixInstruction){.code = action.code, .field = action.field});
}

/* Tells apart the names for a line that was rewritten. */
static const char *suffix_of(RuleBuilder *builder, size_t s, MixAction action) {
  const MixFlow *flow = builder->flow;
  if (flow->program->statements[s].directive == MIX_INSTRUCTION &&
      mix_same_action(action, flow->lines[s].action))
    return "";
  MixOperation operation = operation_of(action);
  return action.code == MIX_MOVE
             ? arena_format(builder->scratch, "_MOVE%" G_GINT64_FORMAT, action.field)
             : arena_format(builder->scratch, "_%s", operation.name);
}

static size_t add_letter(RuleBuilder *builder, size_t s, MixAction action) {
  const MixProgram *program = builder->flow->program;
  MixOperation operation = operation_of(action);
  size_t letter = add_symbol(builder, 'l', s, suffix_of(builder, s, action));
  add_mark(builder, s, (Mark){OP_TIME, letter, .weight = mix_action_time(action)});
  add_mark(builder, s, (Mark){OP_INSTRUCTIONS, letter, .weight = 1});
  add_mark(builder, s, (Mark){OP_LINE, letter, .weight = 1});
  add_mark(builder, s, (Mark){OP_OP, letter, operation.name, .weight = 1});
  /* Its labels are its own, and those that stand alone just before it. */
  size_t first = s;
  while (first > 0 && program->statements[first - 1].directive == MIX_ORIG &&
         !program->statements[first - 1].parts)
    first--;
  for (size_t k = first; k <= s; k++) {
    size_t label = program->statements[k].label;
    if (label != MIX_NONE)
      add_mark(builder, s, (Mark){OP_LABEL, letter, program->symbols[label].name, .weight = 1});
  }
  return letter;
}

static size_t add_taken(RuleBuilder *builder, size_t s) {
  size_t taken = grammar_add_symbol(builder->grammar, nullptr, true);
  add_mark(builder, s, (Mark){OP_TAKEN, taken, .weight = 1});
  return taken;
}

/* p5 for going on from line 5, and p5_9 for one of its jumps to line 9. */
static const char *probability_name(RuleBuilder *builder, const MixEdge *edge) {
  const char *suffix = suffix_of(builder, edge->from, edge->action);
  size_t line = line_of(builder, edge->from);
  if (!edge->taken && edge->to == builder->flow->lines[edge->from].next && !*suffix)
    return arena_format(builder->scratch, "p%zu", line);
  return arena_format(builder->scratch, "p%zu_%zu%s%s", line, line_of(builder, edge->to), suffix,
                      edge->taken ? "" : "_on");
}

static void add_line(RuleBuilder *builder, size_t s) {
  const MixFlow *flow = builder->flow;
  const MixLine *line = &flow->lines[s];
  size_t first = flow->first[s], end = flow->first[s + 1], letter = 0;
  /* Selectors must find a line even if no way for it to run is known yet. */
  if (first == end && line->effect != MIX_INVALID)
    add_letter(builder, s, line->action);
  size_t taken = MIX_NONE;
  for (size_t e = first; e < end; e++) {
    const MixEdge *edge = mix_edge(flow, e);
    if (e == first || !mix_same_action(edge->action, edge[-1].action))
      letter = add_letter(builder, s, edge->action);
    size_t right[3] = {letter}, length = 1;
    if (edge->taken && taken == MIX_NONE)
      taken = add_taken(builder, s);
    if (edge->taken)
      right[length++] = taken;
    else if (line->counts_words && edge->action.code == MIX_MOVE)
      right[length++] = builder->movers[s];
    right[length++] = builder->nonterminals[edge->to];
    grammar_add_rule(
        builder->grammar,
        (Rule){.left = builder->nonterminals[s],
               .right = right,
               .length = length,
               .probability = e + 1 < end ? probability_name(builder, edge) : nullptr});
  }
  if (taken == MIX_NONE && mix_is_jump(line->effect))
    add_taken(builder, s);
}

static void add_mover(RuleBuilder *builder, size_t s) {
  size_t word = add_symbol(builder, 'm', s, ""), mover = builder->movers[s];
  add_mark(builder, s, (Mark){OP_TIME, word, .weight = MIX_TIME_PER_MOVED_WORD});
  const char *name = arena_format(builder->scratch, "p%zu_word", line_of(builder, s));
  grammar_add_rule(
      builder->grammar,
      (Rule){.left = mover, .right = (size_t[]){word, mover}, .length = 2, .probability = name});
  grammar_add_rule(builder->grammar, (Rule){.left = mover});
}

const Grammar *mix_grammar(Arena *arena, const MixFlow *flow) {
  const MixProgram *program = flow->program;
  g_autoptr(Arena) scratch = arena_new();
  RuleBuilder builder = {scratch,
                         grammar_new(arena),
                         flow,
                         ARENA_ARRAY(scratch, size_t, program->statement_count),
                         ARENA_ARRAY(scratch, size_t, program->statement_count),
                         0};
  builder.grammar->open = flow->open;
  grammar_add_listing(builder.grammar, program->options->name,
                      span_text(scratch, program->options->code));
  add_nonterminals(&builder);
  for (size_t s = 0; s < program->statement_count; s++)
    add_line(&builder, s);
  grammar_add_rule(builder.grammar, (Rule){.left = builder.nonterminals[mix_exit(program)]});
  for (size_t s = 0; s < program->statement_count; s++)
    if (flow->lines[s].counts_words)
      add_mover(&builder, s);
  return builder.grammar;
}

void mix_complete_counts(const MixFlow *flow, const uint64_t *words, uint64_t *counts) {
  size_t rule = flow->edges->len;
  counts[rule++] = 1;
  for (size_t s = 0; s < flow->program->statement_count; s++) {
    if (!flow->lines[s].counts_words)
      continue;
    uint64_t moves = 0;
    for (size_t e = flow->first[s]; e < flow->first[s + 1]; e++)
      moves += mix_edge(flow, e)->action.code == MIX_MOVE ? counts[e] : 0;
    counts[rule++] = words[s];
    counts[rule++] = moves;
  }
}
