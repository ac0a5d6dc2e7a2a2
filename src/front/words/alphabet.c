#include "front/words/alphabet.h"

constexpr int ASCII_END = 128;
constexpr int DELETED = LETTER_COUNT;
constexpr int BROKEN_CHARACTER = 0xfffd;

struct Alphabet {
  const Encoding *encoding;
  const WordFiles *files;
  uint8_t stranger; /* a letter that the grammar lacks */
  uint16_t ascii[ASCII_END];
  GHashTable *others; /* one more than the letter, for each character that has been met */
};

static uint16_t find_letter(const Alphabet *alphabet, gunichar character) {
  if (alphabet->files)
    character = word_files_replace(alphabet->files, character);
  for (uint16_t letter = 1; character && letter < LETTER_COUNT; letter++)
    if (alphabet->encoding->characters[letter] == character)
      return letter;
  return character ? alphabet->stranger : DELETED;
}

Alphabet *alphabet_new(Arena *arena, const Encoding *encoding, const WordFiles *files) {
  Alphabet *alphabet = ARENA_NEW(arena, Alphabet);
  *alphabet = (Alphabet){.encoding = encoding,
                         .files = files,
                         .stranger = '\n', /* no string of a spec holds it */
                         .others = arena_own(arena, g_hash_table_new(nullptr, nullptr),
                                             (GDestroyNotify)g_hash_table_unref)};
  for (gunichar character = 0; character < ASCII_END; character++)
    alphabet->ascii[character] = find_letter(alphabet, character);
  return alphabet;
}

bool alphabet_has(const Alphabet *alphabet, char character) {
  uint16_t letter = alphabet->ascii[(uint8_t)character];
  return letter != DELETED && letter != alphabet->stranger;
}

bool alphabet_is_ascii(const Encoding *encoding) { return !encoding->characters[ASCII_END]; }

static gunichar read_character(const char *text, size_t length, size_t *at) {
  gunichar character = g_utf8_get_char_validated(text + *at, (gssize)(length - *at));
  bool is_valid = g_unichar_validate(character);
  *at += is_valid ? (size_t)g_utf8_skip[(uint8_t)text[*at]] : 1;
  return is_valid ? character : BROKEN_CHARACTER;
}

static inline uint16_t read_letter(Alphabet *alphabet, const char *text, size_t length,
                                   size_t *at) {
  if (G_LIKELY((uint8_t)text[*at] < ASCII_END))
    return alphabet->ascii[(uint8_t)text[(*at)++]];
  gunichar character = read_character(text, length, at);
  guint known =
      GPOINTER_TO_UINT(g_hash_table_lookup(alphabet->others, GUINT_TO_POINTER(character)));
  if (!known) {
    known = find_letter(alphabet, character) + 1U;
    g_hash_table_insert(alphabet->others, GUINT_TO_POINTER(character), GUINT_TO_POINTER(known));
  }
  return (uint16_t)(known - 1);
}

size_t alphabet_spell(Alphabet *alphabet, const char *text, size_t length, uint8_t *letters) {
  size_t count = 0;
  for (size_t at = 0; at < length;) {
    uint16_t letter = read_letter(alphabet, text, length, &at);
    letters[count] = (uint8_t)letter;
    count += letter != DELETED;
  }
  letters[count] = 0;
  return count;
}

size_t alphabet_locate(Alphabet *alphabet, const char *text, size_t length, size_t letter) {
  for (size_t at = 0; at < length;) {
    size_t start = at;
    if (read_letter(alphabet, text, length, &at) != DELETED && letter-- == 0)
      return start;
  }
  return length;
}

const char *alphabet_complaint(Arena *arena, Alphabet *alphabet, const char *text, size_t length,
                               size_t offset) {
  if (offset == length)
    return "it ends too soon";
  size_t end = offset;
  bool is_known = read_letter(alphabet, text, length, &end) != alphabet->stranger;
  gunichar character = read_character(text, length, &offset);
  char bytes[8] = {};
  g_unichar_to_utf8(character, bytes);
  const char *name = g_unichar_isgraph(character) || character == ' '
                         ? arena_format(arena, "'%s'", bytes)
                         : arena_format(arena, "U+%04X", character);
  return arena_format(arena, is_known ? "%s cannot stand there" : "the rules have no %s", name);
}
