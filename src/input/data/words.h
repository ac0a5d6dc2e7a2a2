/* words(PATTERN), with any replace(...) around it: one word of an encoding on each line of some
 * files. Only an encoding can tell a word's size, so such an input is not drawn from as it is. */
#ifndef MLA_INPUT_DATA_WORDS_H
#define MLA_INPUT_DATA_WORDS_H

#include "expr/expr.h"
#include "input/data/sheet.h"

typedef struct {
  const Expr *expr; /* the words(...) itself */
  Sheet **sheets;
  size_t sheet_count;
  const Expr **replacements; /* innermost first */
  size_t replacement_count;
} WordFiles;

static inline bool op_is_words(Op op) { return op == OP_WORDS || op == OP_REPLACE; }

/* Returns null after reporting what is wrong. */
[[nodiscard]] const WordFiles *word_files_read(Arena *arena, const Expr *expr,
                                               Diagnostics *diagnostics);
/* What the replacements make of a character: 0 if they delete it. */
gunichar word_files_replace(const WordFiles *files, gunichar character);

/* To be embedded first in the struct that holds a reader's own state. */
typedef struct WordReader WordReader;
struct WordReader {
  /* The word is the bytes [start, end) of the sheet. Returns false to stop. */
  bool (*on_word)(WordReader *reader, const Sheet *sheet, size_t start, size_t end);
  /* Unless they are letters, # starts a comment line, and blanks around a word are dropped. */
  bool hash_is_letter, blank_is_letter;
};

/* Returns false if the reader stopped, or after reporting a broken dot-bracket record. */
bool word_files_scan(const WordFiles *files, WordReader *reader);

#endif
