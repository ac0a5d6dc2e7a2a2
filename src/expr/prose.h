/* Sentences that hold formulas, which stay trees until a report prints them. */
#ifndef MLA_EXPR_PROSE_H
#define MLA_EXPR_PROSE_H

#include "expr/expr.h"

typedef enum : uint8_t {
  PROSE_TEXT,
  PROSE_CODE, /* text from a program or a spec */
  PROSE_INTEGER,
  PROSE_FORMULA,
  PROSE_PARTS,
  /* A few words on how far to trust what comes before them. */
  PROSE_TAG,
  PROSE_TAG_SURE,
  PROSE_TAG_DOUBTFUL,
} ProseKind;

/* It borrows its texts and formulas. {} is empty, as is a null text or formula. */
typedef struct Prose Prose;
struct Prose {
  ProseKind kind;
  union {
    const char *text;
    int64_t integer;
    const Expr *formula;
    const Prose *parts;
  };
  size_t count; /* of parts */
};

/* Joins texts, integers, expressions and other prose: PROSE(arena, "at n = ", n, " it is ", mean).
 * There is one part for each argument. */
#define PROSE(arena, ...) prose_keep(arena, PROSE_LIST(__VA_ARGS__))

static inline Prose prose_text(const char *text) { return (Prose){.text = text}; }
static inline Prose prose_code(const char *text) { return (Prose){PROSE_CODE, .text = text}; }
static inline Prose prose_tag(ProseKind kind, const char *text) {
  return (Prose){kind, .text = text};
}
static inline Prose prose_integer(int64_t value) {
  return (Prose){PROSE_INTEGER, .integer = value};
}
static inline Prose prose_formula(const Expr *formula) {
  return formula ? (Prose){PROSE_FORMULA, .formula = formula} : (Prose){};
}

/* Moves the list of parts into the arena. */
Prose prose_keep(Arena *arena, Prose list);
/* "first; second", or whichever of them is not empty. */
Prose prose_clauses(Arena *arena, Prose first, Prose second);
/* "for n >= 3", or with a period above 1, "for n = 3, 5, 7 and so on". */
Prose prose_sizes(Arena *arena, int64_t from, int64_t period);
/* "n = size" for OP_IS, and "n >= size" for OP_IS_AT_LEAST. */
const Expr *size_statement(Arena *arena, Op op, int64_t size);

bool prose_is_empty(Prose prose);
/* With formulas in the language's syntax. Null if it is empty. */
char *prose_plain(Arena *arena, Prose prose);

/* The same as PROSE, but the list lives only as long as the enclosing block. */
#define PROSE_LIST(...) PROSE_ARRAY(((Prose[]){PROSE_RESCAN(PROSE_EACH(__VA_ARGS__))}))

/* The preprocessor has no loop, so each rescan converts one more argument, up to 16 or so. */
// clang-format off
#define PROSE_ARRAY(array) ((Prose){PROSE_PARTS, .parts = (array), sizeof(array) / sizeof(Prose)})
#define PROSE_EACH(first, ...) PROSE_OF(first), __VA_OPT__(PROSE_AGAIN PROSE_CALL (__VA_ARGS__))
#define PROSE_AGAIN() PROSE_EACH
#define PROSE_CALL ()
#define PROSE_RESCAN(...) PROSE_SCAN_4(PROSE_SCAN_4(PROSE_SCAN_4(PROSE_SCAN_4(__VA_ARGS__))))
#define PROSE_SCAN_4(...) PROSE_SCAN(PROSE_SCAN(PROSE_SCAN(__VA_ARGS__)))
#define PROSE_SCAN(...) __VA_ARGS__
#define PROSE_OF(value) _Generic((value), \
    char *: prose_text, const char *: prose_text, const Expr *: prose_formula, Prose: prose_same, \
    int64_t: prose_integer, uint64_t: prose_count)(value)
// clang-format on
static inline Prose prose_same(Prose prose) { return prose; }
static inline Prose prose_count(uint64_t value) { return prose_integer((int64_t)value); }

#endif
