/* Turns UTF-8 text into the letters of an encoding, and back for messages. */
#ifndef MLA_FRONT_WORDS_ALPHABET_H
#define MLA_FRONT_WORDS_ALPHABET_H

#include "front/words/encoding.h"
#include "input/data/words.h"

typedef struct Alphabet Alphabet;

/* `files` gives the replacements, or is null. */
Alphabet *alphabet_new(Arena *arena, const Encoding *encoding, const WordFiles *files);
/* Whether an ASCII character becomes a letter of the grammar. */
bool alphabet_has(const Alphabet *alphabet, char character);
/* Whether text without replacements already is its own letters. */
bool alphabet_is_ascii(const Encoding *encoding);

/* Writes at most `length` letters, and a 0 after them. Returns their number. */
size_t alphabet_spell(Alphabet *alphabet, const char *text, size_t length, uint8_t *letters);
/* The offset of the character that gave a letter; `length` for the one after the last. */
size_t alphabet_locate(Alphabet *alphabet, const char *text, size_t length, size_t letter);
/* Says what is wrong with a text that a parser rejects at that offset. */
const char *alphabet_complaint(Arena *arena, Alphabet *alphabet, const char *text, size_t length,
                               size_t offset);

#endif
