/* Leftmost derivations are grown in the order of the shortest words that they can lead to, and
 * among equals the oldest first. So the first word that is derived twice is a shortest. */
#include "front/words/ambiguity.h"

#include "base/hash.h"
#include "expr/print.h"

constexpr int WORK_LIMIT = 300 * 1000;
constexpr int LENGTH_LIMIT = 1000;

typedef struct PendingSymbols PendingSymbols;
struct PendingSymbols {
  const Dot *dot;
  const PendingSymbols *after;
};

typedef struct PartialParse PartialParse;
struct PartialParse {
  const PartialParse *before;
  const Dot *start;    /* of the last rule */
  PendingSymbols rest; /* from the first nonterminal on; without a dot, it is a word */
  uint64_t hash;       /* of the letters before that */
  PartialParse *next;  /* in its queue */
};

typedef struct {
  Arena *arena;
  const Dotted *dotted;
  PartialParse *heads[LENGTH_LIMIT], *tails[LENGTH_LIMIT];
  size_t work;
} AmbiguitySearch;

static void derive(AmbiguitySearch *search, const PartialParse *before, const Dot *start,
                   const PendingSymbols *after, uint64_t shortest) {
  search->work++;
  if (shortest >= LENGTH_LIMIT)
    return;
  PartialParse *made = ARENA_NEW(search->arena, PartialParse);
  *made = (PartialParse){before, start, {start, after}, before ? before->hash : 0, nullptr};
  for (PendingSymbols *rest = &made->rest; rest->dot && rest->dot->kind != BEFORE_NONTERMINAL;
       search->work++)
    if (rest->dot->kind == BEFORE_LETTER)
      made->hash = hash_combine(made->hash, rest->dot++->next);
    else
      *rest = rest->after ? *rest->after : (PendingSymbols){};
  *(search->tails[shortest] ? &search->tails[shortest]->next : &search->heads[shortest]) = made;
  search->tails[shortest] = made;
}

static void expand(AmbiguitySearch *search, const PartialParse *derivation, uint64_t shortest) {
  const Nonterminal *symbol = &search->dotted->nonterminals[derivation->rest.dot->next];
  PendingSymbols *after = ARENA_NEW(search->arena, PendingSymbols);
  *after = (PendingSymbols){derivation->rest.dot + 1, derivation->rest.after};
  for (size_t k = 0; k < symbol->start_count; k++) {
    const Dot *start = &search->dotted->dots[symbol->starts[k]];
    derive(search, derivation, start, after, shortest - symbol->shortest + start->shortest);
  }
}

static void append_letter(GString *text, const Encoding *encoding, uint32_t letter) {
  for (size_t k = 0; k < encoding->block_count; k++)
    if (encoding->letters[encoding->blocks[k].terminal] == letter)
      g_string_append_printf(text, "%s%s", text->len ? " " : "", encoding->blocks[k].name);
  if (!encoding->block_count)
    g_string_append_unichar(text, encoding->characters[letter]);
}

static const char *quote(Arena *arena, const Encoding *encoding, const GString *letters) {
  const char *text = arena_text(arena, letters->str);
  return encoding->block_count && *text
             ? text
             : expr_text(arena, expr_leaf(arena, OP_TEXT, KIND_TEXT, NO_SPAN, text));
}

typedef struct {
  const char *word, *tree;
  GPtrArray *starts; /* of its rules, last first */
} ShownParse;

/* A tree reads S["(" S[] ")"]. */
static ShownParse show(const AmbiguitySearch *search, const PartialParse *derivation) {
  const Encoding *encoding = search->dotted->encoding;
  GPtrArray *starts =
      arena_own(search->arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
  for (; derivation->before; derivation = derivation->before)
    g_ptr_array_add(starts, (void *)derivation->start);
  g_autoptr(GPtrArray) open = g_ptr_array_new();
  g_autoptr(GString) word = g_string_new(nullptr), run = g_string_new(nullptr);
  GString *tree = g_string_new(nullptr);
  guint unused = starts->len;
  for (const Dot *dot = derivation->start; dot != derivation->start + 1;) {
    if (dot->kind != AT_END && !dot->is_first)
      g_string_append_c(tree, ' ');
    if (dot->kind == BEFORE_LETTER) {
      for (g_string_truncate(run, 0); dot->kind == BEFORE_LETTER; dot++) {
        append_letter(word, encoding, dot->next);
        append_letter(run, encoding, dot->next);
      }
      g_string_append(tree, quote(search->arena, encoding, run));
    } else if (dot->kind == BEFORE_NONTERMINAL) {
      g_string_append_printf(tree, "%s[", search->dotted->nonterminals[dot->next].name);
      g_ptr_array_add(open, (void *)(dot + 1));
      dot = starts->pdata[--unused];
    } else {
      g_string_append_c(tree, ']');
      dot = g_ptr_array_steal_index(open, open->len - 1);
    }
  }
  return (ShownParse){quote(search->arena, encoding, word), arena_take_string(search->arena, tree),
                      starts};
}

static uint32_t rule_at(ShownParse shown, guint index) {
  return ((const Dot *)shown.starts->pdata[shown.starts->len - 1 - index])->rule;
}

/* Returns false if only the words' hashes are equal. */
static bool report(const AmbiguitySearch *search, ShownParse first, ShownParse second,
                   Diagnostics *diagnostics) {
  const Encoding *encoding = search->dotted->encoding;
  if (!g_str_equal(first.word, second.word))
    return false;
  guint fork = 0;
  while (rule_at(first, fork) == rule_at(second, fork))
    fork++;
  diagnose_warning(diagnostics, encoding->span,
                   "these rules are ambiguous: the word %s has more than one parse", first.word);
  diagnose_note(diagnostics, encoding->rule_spans[rule_at(first, fork)], "one is %s", first.tree);
  diagnose_note(diagnostics, encoding->rule_spans[rule_at(second, fork)], "another is %s",
                second.tree);
  return true;
}

bool ambiguity_report(const Dotted *dotted, Diagnostics *diagnostics) {
  g_autoptr(Arena) arena = arena_new();
  g_autoptr(GHashTable) words = g_hash_table_new(g_int64_hash, g_int64_equal);
  AmbiguitySearch *search = ARENA_NEW(arena, AmbiguitySearch);
  search->arena = arena;
  search->dotted = dotted;
  derive(search, nullptr, &dotted->dots[DOT_START], nullptr, dotted->dots[DOT_START].shortest);
  for (size_t length = 0; length < LENGTH_LIMIT; length++)
    for (PartialParse *at = search->heads[length]; at; at = at->next) {
      if (at->rest.dot && search->work > WORK_LIMIT)
        return false;
      if (at->rest.dot) {
        expand(search, at, length);
        continue;
      }
      const PartialParse *twin = g_hash_table_lookup(words, &at->hash);
      if (twin && report(search, show(search, twin), show(search, at), diagnostics))
        return true;
      g_hash_table_insert(words, &at->hash, at);
    }
  return false;
}
