#include "spec/rules.h"

#include "expr/print.h"
#include "grammar/depth.h"
#include "grammar/kirchhoff.h"

#include <string.h>

constexpr int RULE_LIMIT = 10000;
constexpr int SYMBOL_LIMIT = 100000;
constexpr int ASCII_END = 128;

typedef struct {
  const Program *program;
  Arena *arena;
  Diagnostics *diagnostics;
  Encoding *encoding;
  Grammar *grammar;
  GHashTable *symbols;              /* by name; a character's is in quotes */
  GHashTable *names;                /* of alternatives */
  const Alternative **alternatives; /* by rule */
  Span *symbol_spans;
  size_t symbol_total; /* on all right sides */
  size_t next_letter;  /* for what is not ASCII */
  size_t size_terminal;
  bool is_scheme;
  bool is_broken; /* it uses a name whose mistake was reported before */
} EncodingBuilder;

constexpr size_t NO_SYMBOL = SIZE_MAX;

static size_t find_symbol(const EncodingBuilder *builder, const char *name) {
  return GPOINTER_TO_SIZE(g_hash_table_lookup(builder->symbols, name)) - 1;
}

static size_t add_symbol(EncodingBuilder *builder, const char *name, bool terminal, Span span) {
  size_t symbol = grammar_add_symbol(builder->grammar, name, terminal), count = symbol;
  ARENA_PUSH(builder->arena, builder->encoding->letters, count);
  count = symbol;
  *ARENA_PUSH(builder->arena, builder->symbol_spans, count) = span;
  if (name)
    g_hash_table_insert(builder->symbols, (void *)name, GSIZE_TO_POINTER(symbol + 1));
  return symbol;
}

static void add_mark(const EncodingBuilder *builder, Op selector, size_t terminal,
                     const char *text) {
  grammar_add_mark(builder->grammar,
                   (Mark){.selector = selector, .terminal = terminal, .text = text, .weight = 1});
}

/* `character` is 0 for a block. */
static size_t add_letter(EncodingBuilder *builder, const char *name, const char *text,
                         gunichar character, Span span) {
  size_t letter = character && character < ASCII_END ? character : builder->next_letter++;
  if (letter == LETTER_COUNT)
    diagnose_error(builder->diagnostics, span,
                   "an encoding may have %d blocks, or characters outside ASCII, at most",
                   LETTER_COUNT - ASCII_END);
  size_t terminal = add_symbol(builder, name, true, span);
  builder->encoding->letters[terminal] = (uint8_t)letter;
  builder->encoding->characters[letter % LETTER_COUNT] = character;
  add_mark(builder, OP_TERMINAL, terminal, text);
  add_mark(builder, OP_LENGTH, terminal, nullptr);
  return terminal;
}

/* Equations are written in these, beside the names of symbols and probabilities. */
static bool check_name(const EncodingBuilder *builder, const Node *name) {
  bool is_taken = g_strv_contains((const char *const[]){"n", "y", "z", nullptr}, name->text);
  if (is_taken)
    diagnose_error(builder->diagnostics, name->span,
                   "n, y and z stand for the size and the cost; choose another name");
  return !is_taken;
}

static void add_block(EncodingBuilder *builder, const Statement *setting) {
  const Context *context = &builder->program->context;
  const Node *name = setting->targets.items[0];
  if (!shape_check_declared(context, name, false) || !check_name(builder, name))
    return;
  Node call = {NODE_CALL, nodes_span(setting->values), "line", setting->values, 1};
  const Expr *lines = context_lower(context, &call, KIND_FORM);
  builder->is_broken |= !lines;
  if (find_symbol(builder, name->text) != NO_SYMBOL)
    diagnose_error(builder->diagnostics, name->span, "'%s' already names a block or a rule",
                   name->text);
  else if (!builder->program->declaration->statement->origin)
    diagnose_error(builder->diagnostics, setting->head->span,
                   "blocks are lines of a program; name it, as in: encoding NAME of PROGRAM");
  Encoding *encoding = builder->encoding;
  size_t terminal = add_letter(builder, name->text, name->text, 0, name->span);
  *ARENA_PUSH(builder->arena, encoding->blocks, encoding->block_count) =
      (EncodingBlock){name->text, lines, terminal, name->span};
}

static void push_characters(EncodingBuilder *builder, const Node *node, size_t **right,
                            size_t *length) {
  if (*node->text && builder->encoding->block_count)
    diagnose_error(builder->diagnostics, node->span,
                   "with blocks, words have no characters; name a block without quotes");
  for (const char *at = node->text; *at && ++builder->symbol_total <= SYMBOL_LIMIT;
       at = g_utf8_next_char(at)) {
    const char *text = arena_format(builder->arena, "%.*s", (int)(g_utf8_next_char(at) - at), at);
    const char *name =
        expr_text(builder->arena, expr_leaf(builder->arena, OP_TEXT, KIND_TEXT, NO_SPAN, text));
    size_t terminal = find_symbol(builder, name);
    if (terminal == NO_SYMBOL)
      terminal = add_letter(builder, name, text, g_utf8_get_char(at), node->span);
    *ARENA_PUSH(builder->arena, *right, *length) = terminal;
  }
}

static void check_indexed(const EncodingBuilder *builder, const Node *name, bool has_index) {
  if (has_index != builder->is_scheme)
    diagnose_error(builder->diagnostics, name->span,
                   has_index ? "the first rule's left side has no index, so %s takes none"
                             : "in a scheme, every symbol has an index, as in %s[i]",
                   name->text);
}

static bool is_word(const Node *node, NodeKind kind, const char *text) {
  return node->kind == kind && g_str_equal(node->text, text);
}

/* By how much a symbol on the right is deeper than the left side. */
static size_t step_of(const EncodingBuilder *builder, const Statement *rule, const Node *symbol) {
  if (symbol->kind != NODE_CALL || rule->targets.count != 1 ||
      rule->targets.items[0]->kind != NODE_NAME)
    return 0;
  const char *name = rule->targets.items[0]->text;
  const Node *index = symbol->children.items[0];
  if (is_word(index, NODE_OPERATOR, "+") && index->children.count == 2 &&
      is_word(index->children.items[0], NODE_NAME, name) &&
      is_word(index->children.items[1], NODE_NUMBER, "1"))
    return 1;
  if (!is_word(index, NODE_NAME, name))
    diagnose_error(builder->diagnostics, index->span, "an index on the right is %s or %s+1", name,
                   name);
  return 0;
}

static size_t named_symbol(EncodingBuilder *builder, const Node *node) {
  if (g_str_equal(node->text, "z") && builder->size_terminal == NO_SYMBOL) {
    builder->size_terminal = add_symbol(builder, "z", true, node->span);
    add_mark(builder, OP_Z, builder->size_terminal, nullptr);
    if (settings_find(builder->program->settings, "z"))
      diagnose_error(builder->diagnostics, node->span,
                     "'z' is set, so it cannot also stand in a rule");
  }
  size_t symbol = find_symbol(builder, node->text);
  bool is_terminal = symbol != NO_SYMBOL && builder->grammar->symbols[symbol].terminal;
  if (node->kind == NODE_CALL && is_terminal)
    diagnose_error(builder->diagnostics, node->span, "only a symbol with rules takes an index");
  else if (symbol != NO_SYMBOL && !is_terminal)
    check_indexed(builder, node, node->kind == NODE_CALL);
  if (symbol != NO_SYMBOL)
    return symbol;
  Spelling spelling = spelling_start(node->text);
  for (size_t k = 0;
       !diagnostics_are_full(builder->diagnostics) && k < builder->grammar->symbol_count; k++)
    if (builder->grammar->symbols[k].name)
      spelling_offer(&spelling, builder->grammar->symbols[k].name);
  diagnose_error(builder->diagnostics, node->span, "'%s' has no rule%s", node->text,
                 *spelling.hint ? spelling.hint
                                : "; characters stand in quotes, and \"\" is the empty word");
  return 0;
}

static void add_rule(EncodingBuilder *builder, const Statement *statement,
                     const Alternative *alternative) {
  size_t *right = nullptr, length = 0, own = add_symbol(builder, nullptr, true, alternative->span);
  *ARENA_PUSH(builder->arena, right, length) = own;
  add_mark(builder, OP_RULE, own, statement->head->text);
  const Node *name = alternative->name;
  if (name && check_name(builder, name)) {
    if (find_symbol(builder, name->text) != NO_SYMBOL ||
        !g_hash_table_add(builder->names, (void *)name->text))
      diagnose_error(builder->diagnostics, name->span,
                     "'%s' already names something in this encoding", name->text);
    add_mark(builder, OP_RULE, own, name->text);
  }
  size_t *steps = nullptr, step_count = 0;
  ARENA_PUSH(builder->arena, steps, step_count);
  for (size_t k = 0; k < alternative->symbols.count; k++) {
    const Node *node = alternative->symbols.items[k];
    size_t symbol = node->kind == NODE_TEXT ? NO_SYMBOL : named_symbol(builder, node);
    if (symbol == NO_SYMBOL)
      push_characters(builder, node, &right, &length);
    else
      *ARENA_PUSH(builder->arena, right, length) = symbol;
    while (step_count < length)
      *ARENA_PUSH(builder->arena, steps, step_count) = step_of(builder, statement, node);
    builder->symbol_total++;
  }
  const Node *given = alternative->probability;
  if (given && builder->is_scheme) {
    diagnose_error(builder->diagnostics, given->span,
                   "a scheme's probabilities are trained for each depth, and cannot be given");
    given = nullptr;
  }
  const Expr *value =
      given ? context_lower(&builder->program->context, given, KIND_NUMBER) : nullptr;
  builder->is_broken |= given && !value;
  size_t rule =
      grammar_add_rule(builder->grammar, (Rule){.left = find_symbol(builder, statement->head->text),
                                                .right = right,
                                                .length = length,
                                                .steps = builder->is_scheme ? steps : nullptr,
                                                .given = value});
  size_t count = rule;
  *ARENA_PUSH(builder->arena, builder->encoding->rule_spans, count) = alternative->span;
  *ARENA_PUSH(builder->arena, builder->alternatives, rule) = alternative;
}

static bool is_recursive(const Rule *rule) {
  for (size_t k = 0; k < rule->length; k++)
    if (rule->right[k] == rule->left)
      return true;
  return false;
}

/* Formulas are shortest if the probability that is left out is that of going round a loop. */
static void name_probabilities(const EncodingBuilder *builder, const size_t *rules, size_t count) {
  Rule *all = builder->grammar->rules;
  size_t unnamed = count - 1;
  for (size_t k = count; k-- > 0;)
    unnamed = is_recursive(&all[rules[k]]) ? k : unnamed;
  for (size_t k = count; k-- > 0 && builder->alternatives[rules[unnamed]]->name;)
    unnamed = builder->alternatives[rules[k]]->name ? unnamed : k;
  for (size_t k = 0; k < count; k++) {
    const Node *own = builder->alternatives[rules[k]]->name;
    const char *name = own ? own->text : arena_format(builder->arena, "p%zu", rules[k] + 1);
    while (!own &&
           (g_hash_table_contains(builder->names, name) || find_symbol(builder, name) != NO_SYMBOL))
      name = arena_format(builder->arena, "%s_", name);
    all[rules[k]].probability = k == unnamed ? nullptr : name;
  }
}

/* One alternative of a symbol may be left to take the rest. */
static void complete_probabilities(const EncodingBuilder *builder, const size_t *rules,
                                   size_t count) {
  Arena *arena = builder->arena;
  const Span *spans = builder->encoding->rule_spans;
  const Expr *sum = expr_integer(arena, 0);
  Rule *open = nullptr;
  for (size_t k = 0; k < count; k++) {
    Rule *rule = &builder->grammar->rules[rules[k]];
    if (!rule->given && open) {
      diagnose_error(
          builder->diagnostics, spans[rules[k]],
          "other rules have their probabilities, so this needs one too; give all of them, or none");
      return;
    }
    if (rule->given && expr_value(rule->given, 0) < 0)
      diagnose_error(builder->diagnostics, rule->given->span, "a probability cannot be negative");
    open = rule->given ? open : rule;
    sum = rule->given ? expr_combine(arena, OP_ADD, sum, rule->given) : sum;
  }
  const Expr *rest = expr_combine(arena, OP_SUBTRACT, expr_integer(arena, 1), sum);
  double value = expr_value(rest, 0);
  int sign = rest->op == OP_NUMBER ? mpq_sgn(rest->number) : (value > 1e-14) - (value < -1e-14);
  if (open)
    open->given = rest;
  if (open ? sign < 0 : sign != 0)
    diagnose_error(builder->diagnostics, span_join(spans[rules[0]], spans[rules[count - 1]]),
                   "the probabilities of %s add up to %.15g, not 1%s",
                   builder->grammar->symbols[builder->grammar->rules[rules[0]].left].name,
                   1 - value, open ? "" : "; if one is left out, it takes the rest");
}

static void settle_probabilities(const EncodingBuilder *builder) {
  const Grammar *grammar = builder->grammar;
  RuleIndex index = grammar_index_left(builder->arena, grammar);
  bool any_given = false, has_choice = false;
  for (size_t r = 0; r < grammar->rule_count; r++) {
    any_given |= grammar->rules[r].given != nullptr;
    has_choice |= index.first[grammar->rules[r].left + 1] - index.first[grammar->rules[r].left] > 1;
  }
  for (size_t s = 0; s < grammar->symbol_count; s++) {
    size_t count = index.first[s + 1] - index.first[s];
    if (count)
      name_probabilities(builder, index.rules + index.first[s], count);
    if (count && !builder->is_scheme && (any_given || !has_choice))
      complete_probabilities(builder, index.rules + index.first[s], count);
  }
}

static void check_useful(const EncodingBuilder *builder) {
  const Grammar *grammar = builder->grammar;
  g_autoptr(Arena) scratch = arena_new();
  bool *finishes = ARENA_ARRAY(scratch, bool, grammar->symbol_count),
       *used = ARENA_ARRAY(scratch, bool, grammar->symbol_count);
  const Kirchhoff *kirchhoff = kirchhoff_new(scratch, grammar);
  bool all_finish = true;
  for (size_t r = 0; r < grammar->rule_count; r++) {
    finishes[grammar->rules[r].left] |= kirchhoff->finishes[r];
    used[grammar->rules[r].left] |= kirchhoff->useful[r];
  }
  for (size_t s = 0; s < grammar->symbol_count; s++)
    if (!grammar->symbols[s].terminal && !finishes[s]) {
      all_finish = false;
      diagnose_error(builder->diagnostics, builder->symbol_spans[s],
                     "%s derives no word: each of its rules leads on for ever",
                     grammar->symbols[s].name);
    }
  for (size_t s = 0; all_finish && s < grammar->symbol_count; s++)
    if (!grammar->symbols[s].terminal && !used[s])
      diagnose_warning(builder->diagnostics, builder->symbol_spans[s],
                       "%s cannot be reached from %s, the left side of the first rule",
                       grammar->symbols[s].name, grammar->symbols[0].name);
}

/* The first rule decides whether this is a scheme. */
static void check_left_side(EncodingBuilder *builder, const Statement *rule) {
  Nodes index = rule->targets;
  if (builder->grammar->symbol_count == 0)
    builder->is_scheme = index.count > 0;
  check_indexed(builder, rule->head, index.count > 0);
  if (index.count > 1 || (index.count && index.items[0]->kind != NODE_NAME))
    diagnose_error(builder->diagnostics, nodes_span(index),
                   "the index on the left is one name, as in %s[i]", rule->head->text);
}

static void add_rules(EncodingBuilder *builder, Statements block) {
  for (size_t k = 0; k < block.count; k++) {
    const Statement *rule = block.items[k];
    if (rule->alternatives.count)
      check_left_side(builder, rule);
    if (rule->alternatives.count && check_name(builder, rule->head) &&
        find_symbol(builder, rule->head->text) == NO_SYMBOL)
      add_symbol(builder, rule->head->text, false, rule->head->span);
  }
  if (builder->grammar->symbol_count == 0) {
    diagnose_error(builder->diagnostics, builder->encoding->span,
                   "an encoding needs rules, such as: S -> \"(\" S \")\" S | \"\"");
    return;
  }
  for (size_t k = 0; k < builder->program->settings.count; k++)
    if (statement_is(builder->program->settings.items[k], "block"))
      add_block(builder, builder->program->settings.items[k]);
  for (size_t k = 0; k < block.count; k++)
    for (size_t at = 0; at < block.items[k]->alternatives.count &&
                        find_symbol(builder, block.items[k]->head->text) != NO_SYMBOL;
         at++) {
      add_rule(builder, block.items[k], &block.items[k]->alternatives.items[at]);
      if (builder->grammar->rule_count > RULE_LIMIT || builder->symbol_total > SYMBOL_LIMIT) {
        diagnose_error(builder->diagnostics, builder->encoding->span,
                       "an encoding may have %d rules, with %d symbols in all, at most", RULE_LIMIT,
                       SYMBOL_LIMIT);
        return;
      }
    }
}

Encoding *rules_lower(const Program *program) {
  Arena *arena = program->context.arena;
  Diagnostics *diagnostics = program->context.diagnostics;
  size_t errors = diagnostics->error_count;
  g_autoptr(GHashTable) symbols = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  Encoding *encoding = ARENA_NEW(arena, Encoding);
  *encoding = (Encoding){.grammar = grammar_new(arena), .span = program->declaration->span};
  EncodingBuilder builder = {.program = program,
                             .arena = arena,
                             .diagnostics = diagnostics,
                             .encoding = encoding,
                             .grammar = encoding->grammar,
                             .symbols = symbols,
                             .names = names,
                             .next_letter = ASCII_END,
                             .size_terminal = NO_SYMBOL};
  add_rules(&builder, program->declaration->statement->block);
  if (builder.is_scheme && encoding->grammar->rule_count > SCHEME_RULE_LIMIT)
    diagnose_error(diagnostics, encoding->span, "a scheme may have %d rules at most",
                   SCHEME_RULE_LIMIT);
  if (diagnostics->error_count > errors || builder.is_broken || !builder.symbol_spans)
    return nullptr;
  settle_probabilities(&builder);
  check_useful(&builder);
  if (builder.next_letter == ASCII_END &&
      memcmp(encoding->characters, (gunichar[LETTER_COUNT]){}, sizeof encoding->characters) == 0)
    diagnose_error(diagnostics, encoding->span,
                   "these rules have no character, so their only word is empty");
  return diagnostics->error_count == errors ? encoding : nullptr;
}
