#include "front/native/guess.h"

#include "front/native/hints.h"
#include "front/native/walk.h"

#include <string.h>

typedef enum {
  ROLE_OPEN, /* a number whose meaning is still to be found */
  ROLE_KEYS,
  ROLE_MORE_KEYS,
  ROLE_ROOM,
  ROLE_SIZE,
  ROLE_WIDTH,
  ROLE_LOW,
  ROLE_HIGH,
  ROLE_RANK,
  ROLE_TARGET,
  ROLE_COMPARATOR,
  ROLE_COUNT
} ParameterRole;

/* What people call such parameters. */
static const char *const role_names[ROLE_COUNT] = {
    [ROLE_ROOM] = "^(te?mp|aux|buf|scratch|out|de?st|res|work|count|memo)",
    [ROLE_SIZE] = "^([nm]\\d?|n[ab]|n_.*|num.*|nmemb|nelem.*|count|cnt|sz)$|len|size",
    [ROLE_LOW] = "^(l|lo|lb|p|from|(low|left|first|start|beg).*)$",
    [ROLE_HIGH] = "^(h|hi|ub|r|q|to|(high|right|last|end|upper).*)$",
    [ROLE_RANK] = "^(k|kth|rank|nth|i|idx|index|pos)$",
    [ROLE_TARGET] = "^(x|v|key|target|val|value|item|needle|wanted)$",
};

/* One function, while its call is worked out. */
typedef struct {
  const Catalog *catalog;
  Arena *arena;
  Signature signature;
  CodeHints hints;
  const char **names;
  ParameterRole *roles;
  size_t uses[ROLE_COUNT];
  Element element; /* of the keys */
  IrGuess guess;
} CallGuesser;

static bool is_like(const char *name, const char *pattern) {
  return g_regex_match_simple(pattern, name, G_REGEX_CASELESS, 0);
}

static bool is_integer(Parameter parameter) {
  return parameter.kind == PARAMETER_NUMBER &&
         (parameter.element.kind == ELEMENT_SIGNED || parameter.element.kind == ELEMENT_UNSIGNED);
}

static bool is_array(Parameter parameter) {
  return parameter.kind == PARAMETER_ARRAY || parameter.kind == PARAMETER_POINTER;
}

static void assign(CallGuesser *guesser, size_t k, ParameterRole role) {
  guesser->roles[k] = role;
  guesser->uses[role] += role != ROLE_OPEN;
}

static ParameterRole role_of_number(const CallGuesser *guesser, size_t k) {
  if (!is_integer(guesser->signature.parameters[k]))
    return ROLE_OPEN;
  if (guesser->element.kind == ELEMENT_UNKNOWN && guesser->uses[ROLE_KEYS] &&
      guesser->uses[ROLE_SIZE] && is_like(guesser->names[k], "size|width|^(sz|es|w)$"))
    return ROLE_WIDTH;
  ParameterRole last = guesser->uses[ROLE_KEYS] ? ROLE_TARGET : ROLE_SIZE;
  for (ParameterRole role = ROLE_SIZE; role <= last; role++)
    if (role_names[role] && is_like(guesser->names[k], role_names[role]) &&
        (!guesser->uses[role] || (role == ROLE_SIZE && guesser->uses[ROLE_MORE_KEYS])))
      return role;
  return ROLE_OPEN;
}

/* False if a parameter takes what no generator gives, such as the end of another's array. */
static bool assign_pointers(CallGuesser *guesser) {
  for (size_t k = 0; k < guesser->signature.count; k++) {
    Parameter parameter = guesser->signature.parameters[k];
    const char *name = guesser->names[k];
    if (parameter.kind == PARAMETER_UNFIT ||
        (is_array(parameter) && is_like(name, "^(end|last|hi|high)$")))
      return false;
    if (parameter.kind == PARAMETER_FUNCTION)
      assign(guesser, k, ROLE_COMPARATOR);
    if (!is_array(parameter))
      continue;
    bool another_follows = false;
    for (size_t later = k + 1; later < guesser->signature.count; later++)
      another_follows |= is_array(guesser->signature.parameters[later]);
    bool is_room = (guesser->uses[ROLE_KEYS] || another_follows) &&
                   (is_like(name, role_names[ROLE_ROOM]) || guesser->uses[ROLE_MORE_KEYS]);
    assign(guesser, k, is_room ? ROLE_ROOM : guesser->uses[ROLE_KEYS] ? ROLE_MORE_KEYS : ROLE_KEYS);
    if (guesser->roles[k] == ROLE_KEYS)
      guesser->element = parameter.element;
  }
  return true;
}

static void assign_first_open(CallGuesser *guesser, ParameterRole role) {
  for (size_t k = 0; k < guesser->signature.count && !guesser->uses[role]; k++)
    if (guesser->roles[k] == ROLE_OPEN &&
        (role == ROLE_TARGET || is_integer(guesser->signature.parameters[k])))
      assign(guesser, k, role);
}

/* By name, and then by place. */
static void assign_numbers(CallGuesser *guesser) {
  size_t open = 0;
  for (size_t k = 0; k < guesser->signature.count; k++) {
    if (guesser->signature.parameters[k].kind == PARAMETER_NUMBER)
      assign(guesser, k, role_of_number(guesser, k));
    open += guesser->roles[k] == ROLE_OPEN && is_integer(guesser->signature.parameters[k]);
  }
  bool has_keys = guesser->uses[ROLE_KEYS];
  if (!guesser->uses[ROLE_SIZE] && !guesser->uses[ROLE_HIGH]) {
    if (has_keys && open + guesser->uses[ROLE_LOW] >= 2) {
      assign_first_open(guesser, ROLE_LOW);
      assign_first_open(guesser, ROLE_HIGH);
    } else if (has_keys || open == 1) {
      assign_first_open(guesser, ROLE_SIZE);
    }
  }
  if (has_keys)
    assign_first_open(guesser, ROLE_TARGET);
}

#define DOUBT(guesser, ...)                                                                        \
  (*ARENA_PUSH((guesser)->arena, (guesser)->guess.doubts, (guesser)->guess.doubt_count) =          \
       arena_format((guesser)->arena, __VA_ARGS__))

static const char *add_part(CallGuesser *guesser, const char *stem, size_t k, const char *value) {
  IrGuess *guess = &guesser->guess;
  const char *name = guesser->uses[guesser->roles[k]] == 1
                         ? stem
                         : arena_format(guesser->arena, "%s%zu", stem, k + 1);
  *ARENA_PUSH(guesser->arena, guess->parts, guess->part_count) =
      arena_format(guesser->arena, "%s = %s", name, value);
  return name;
}

static bool wants_order(const CallGuesser *guesser) {
  return guesser->element.size != 1 &&
         ((guesser->uses[ROLE_TARGET] && guesser->hints.divides) ||
          (guesser->uses[ROLE_MORE_KEYS] && guesser->uses[ROLE_SIZE] == 2 &&
           guesser->uses[ROLE_ROOM]));
}

static const char *key_of(Element element) {
  return element.kind == ELEMENT_BOOL ? "integer(0, 1)"
         : element.size == 1          ? "integer(97, 122)"
         : element.size == 2          ? "integer(1, 30000)"
                                      : "integer(1, n)";
}

static const char *sequence_for(const CallGuesser *guesser, size_t k) {
  Element element = guesser->signature.parameters[k].element;
  if (element.kind == ELEMENT_TEXT)
    return "column(\"words.csv\", 1)";
  if (element.size == 1 && !guesser->uses[ROLE_SIZE] && !guesser->uses[ROLE_HIGH] &&
      guesser->uses[ROLE_MORE_KEYS] && is_like(guesser->names[k], "^(pat|needle|sub)"))
    return arena_format(guesser->arena, "each(%s, 4)", key_of(element));
  bool is_narrow = element.size == 1 || element.size == 2;
  const char *drawn = is_narrow || guesser->uses[ROLE_MORE_KEYS]
                          ? arena_format(guesser->arena, "each(%s)", key_of(element))
                          : "permutation";
  if (!wants_order(guesser))
    return drawn;
  return g_str_equal(drawn, "permutation") ? "each(i)"
                                           : arena_format(guesser->arena, "sorted(%s)", drawn);
}

static const char *short_name(const CatalogEntry *entry) {
  const char *colon = strrchr(entry->name, ':');
  return colon ? colon + 1 : entry->name;
}

static bool can_be_named(const CatalogEntry *entry) {
  return entry->is_own && !is_like(short_name(entry), "^(main$|operator|~)");
}

/* The first function of two like parameters that gives a number, preferably one that the program
 * itself passes on. null if there is none. */
static const char *choose_comparator(CallGuesser *guesser) {
  const CatalogEntry *best = nullptr;
  int best_score = 0;
  for (size_t k = 0; k < guesser->catalog->count; k++) {
    const CatalogEntry *entry = &guesser->catalog->entries[k];
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(entry->function));
    if (!can_be_named(entry) || LLVMGetTypeKind(result) != LLVMIntegerTypeKind)
      continue;
    Signature signature = function_signature(guesser->arena, entry->function);
    if (signature.count != 2 || signature.parameters[0].kind != signature.parameters[1].kind)
      continue;
    int score = 1 + 2 * address_is_taken(entry->function) +
                is_like(entry->name, "cmp|comp|less|asc|before");
    best = score > best_score ? entry : best;
    best_score = MAX(score, best_score);
  }
  if (!best)
    return nullptr;
  if (!guesser->element.kind)
    guesser->guess.element = is_like(best->name, "double") ? "double"
                             : is_like(best->name, "long") ? "long"
                                                           : "int";
  return short_name(best);
}

static const char *end_of_range(CallGuesser *guesser, const char *label) {
  bool excluded = guesser->hints.excludes_end;
  guesser->guess.has_range = true;
  DOUBT(guesser, "%s is %s; if it is %s, write %s", label,
        excluded ? "one past the last index" : "the last index",
        excluded ? "the last index" : "one past it", excluded ? "n - 1" : "n");
  return excluded ? "n" : "n - 1";
}

/* null if there is nothing to pass. */
static const char *argument_for(CallGuesser *guesser, size_t k) {
  Arena *arena = guesser->arena;
  Parameter parameter = guesser->signature.parameters[k];
  const char *label = *guesser->names[k] ? arena_format(arena, "'%s'", guesser->names[k])
                                         : arena_format(arena, "parameter %zu", k + 1);
  switch (guesser->roles[k]) {
  case ROLE_KEYS:
    DOUBT(guesser, "%s gets %s", label,
          parameter.element.kind == ELEMENT_TEXT ? "texts, which come from a file: name yours below"
          : wants_order(guesser)                 ? "the keys, in ascending order"
          : parameter.element.size == 1          ? "the keys, as random letters"
                                                 : "the keys");
    return add_part(guesser, "keys", k, sequence_for(guesser, k));
  case ROLE_MORE_KEYS:
    DOUBT(guesser, "%s is a second input", label);
    return add_part(guesser, "others", k, sequence_for(guesser, k));
  case ROLE_ROOM:
    DOUBT(guesser, "%s is room to write in, for 2*n + 1 elements", label);
    return add_part(guesser, "room", k, "each(0, 2*n + 1)");
  case ROLE_SIZE:
    DOUBT(guesser, "%s gets the size", label);
    return "n";
  case ROLE_WIDTH:
    DOUBT(guesser, "%s is the number of bytes in an element", label);
    return g_strcmp0(guesser->guess.element, "int") == 0 ? "4" : "8";
  case ROLE_LOW:
    DOUBT(guesser, "%s is the first index", label);
    return "0";
  case ROLE_HIGH:
    return end_of_range(guesser, label);
  case ROLE_RANK:
    DOUBT(guesser, "%s is a position, and gets the middle one", label);
    return "floor(n/2)";
  case ROLE_TARGET:
    DOUBT(guesser, "%s is a key to look for", label);
    return add_part(guesser, "target", k, key_of(guesser->element));
  case ROLE_COMPARATOR:
    DOUBT(guesser, "%s compares two keys", label);
    return guesser->guess.comparator;
  case ROLE_OPEN:
  case ROLE_COUNT:
    break;
  }
  DOUBT(guesser, "nothing tells what %s means, so it gets a random number", label);
  return add_part(guesser, "number", k, key_of(parameter.element));
}

/* Whether the parameters say how much there is to work on. */
static bool has_extent(const CallGuesser *guesser) {
  return guesser->uses[ROLE_SIZE] || guesser->uses[ROLE_HIGH] ||
         (guesser->uses[ROLE_KEYS] ? guesser->element.size == 1 : guesser->signature.count > 0);
}

static bool write_call(CallGuesser *guesser, const CatalogEntry *entry) {
  IrGuess *guess = &guesser->guess;
  if (guesser->uses[ROLE_KEYS] && !guesser->element.kind)
    guess->element = "int";
  guess->comparator = guesser->uses[ROLE_COMPARATOR] ? choose_comparator(guesser) : nullptr;
  if (guesser->uses[ROLE_COMPARATOR] && !guess->comparator)
    return false;
  g_autoptr(GString) arguments = g_string_new(nullptr);
  for (size_t k = 0; k < guesser->signature.count; k++)
    g_string_append_printf(arguments, "%s%s", k ? ", " : "", argument_for(guesser, k));
  guess->name = short_name(entry);
  guess->call = arena_format(guesser->arena, "%s(%s)", guess->name, arguments->str);
  guess->signature = catalog_describe(guesser->catalog, entry->function);
  guess->has_keys = guesser->uses[ROLE_KEYS];
  guess->counts_from_one = guess->has_keys && !guess->has_range && guesser->hints.counts_from_one;
  guess->is_plain = guesser->signature.count == guesser->uses[ROLE_KEYS] + guesser->uses[ROLE_SIZE];
  /* A function that prints is less likely to be the point than one that does not. */
  guess->likelihood = 8 * g_str_equal(entry->name, "run") + 4 * !guesser->hints.is_helper +
                      2 * guess->has_keys + !guesser->hints.prints;
  if (guesser->hints.prints && guess->has_keys && is_like(entry->name, "print|show|display|dump"))
    guess->likelihood = 0;
  guess->reach = guesser->hints.reach;
  return true;
}

static void consider(IrGuesses *guesses, const Catalog *catalog, const CatalogEntry *entry) {
  Arena *arena = catalog->arena;
  Signature signature = function_signature(arena, entry->function);
  CallGuesser guesser = {.catalog = catalog,
                         .arena = arena,
                         .signature = signature,
                         .hints = hints_of(entry->function),
                         .names = hints_parameter_names(arena, entry->function, signature.count),
                         .roles = ARENA_ARRAY(arena, ParameterRole, signature.count)};
  if (!assign_pointers(&guesser)) {
    if (!guesser.hints.is_helper && !guesses->unfit)
      guesses->unfit = catalog_describe(catalog, entry->function);
    return;
  }
  assign_numbers(&guesser);
  if (has_extent(&guesser) && write_call(&guesser, entry))
    *ARENA_PUSH(arena, guesses->items, guesses->count) = guesser.guess;
}

static int likelier_first(const void *left, const void *right) {
  const IrGuess *a = left, *b = right;
  if (a->likelihood != b->likelihood)
    return b->likelihood - a->likelihood;
  return a->reach != b->reach ? (a->reach < b->reach ? 1 : -1) : strcmp(a->call, b->call);
}

IrGuesses guess_run(const Catalog *catalog) {
  IrGuesses guesses = {};
  if (catalog->count == 0)
    return guesses;
  for (size_t k = 0; k < catalog->count; k++) {
    const CatalogEntry *entry = &catalog->entries[k];
    if (!can_be_named(entry))
      continue;
    *ARENA_PUSH(catalog->arena, guesses.functions, guesses.function_count) = short_name(entry);
    consider(&guesses, catalog, entry);
  }
  if (guesses.count == 0)
    return guesses;
  const IrGuess *best = guesses.items;
  qsort(guesses.items, guesses.count, sizeof *best, likelier_first);
  /* Where only the keys and the size are passed, no other call can be meant. */
  size_t rival = 1;
  while (rival < guesses.count && !best[rival].has_keys && !best[rival].is_plain)
    rival++;
  guesses.is_clear = best->is_plain && best->likelihood >= 4 &&
                     (rival == guesses.count || best->likelihood > best[rival].likelihood);
  return guesses;
}
