/* MIX words: a sign and five bytes, for any byte size.
 *
 * A word is held as twice its value, plus a bit that is the sign of a zero and means nothing
 * otherwise. So whole words are moved and compared without any conversion, minus zero survives,
 * and 32 bits hold a word of 64-valued bytes.
 *
 * This header is also compiled to bitcode, so it includes no library. */
#ifndef MLA_FRONT_MIX_WORD_H
#define MLA_FRONT_MIX_WORD_H

#include <stdint.h>

#define MIX_INLINE static inline __attribute__((always_inline, unused))

typedef int64_t MixWord;
/* The magnitude of rA and rX together. */
__extension__ typedef unsigned __int128 MixWide;

/* A field (L:R) is the number 8L + R. */
constexpr int MIX_WHOLE_WORD = 5;
constexpr int MIX_ADDRESS_FIELD = 2;

MIX_INLINE MixWord mix_word(int64_t value, bool minus_if_zero) { return value * 2 | minus_if_zero; }
MIX_INLINE MixWord mix_signed(bool minus, int64_t magnitude) {
  return mix_word(minus ? -magnitude : magnitude, minus);
}
MIX_INLINE int64_t mix_value(MixWord word) { return word >> 1; }
MIX_INLINE bool mix_is_minus(MixWord word) { return word < 0 || word == 1; }
MIX_INLINE int64_t mix_magnitude(MixWord word) {
  return word < 0 ? -mix_value(word) : mix_value(word);
}
MIX_INLINE MixWord mix_negate(MixWord word) { return mix_word(-mix_value(word), !(word & 1)); }

/* For exponents up to 7. Without a loop, it folds as soon as its arguments are known. */
MIX_INLINE int64_t mix_power(int64_t byte, int64_t exponent) {
  return (exponent & 1 ? byte : 1) * (exponent & 2 ? byte * byte : 1) *
         (exponent & 4 ? byte * byte * byte * byte : 1);
}

/* For exponents up to 10. */
MIX_INLINE MixWide mix_wide_power(int64_t byte, int64_t exponent) {
  return (MixWide)(uint64_t)mix_power(byte, exponent / 2) *
         (uint64_t)mix_power(byte, exponent - exponent / 2);
}

/* True if a sign and that many bytes hold the value. */
MIX_INLINE bool mix_fits(int64_t byte, int64_t value, int64_t bytes) {
  uint64_t largest = (uint64_t)mix_power(byte, bytes) - 1;
  return (uint64_t)value + largest <= 2 * largest;
}

/* Knuth's 4000 cells for the smallest byte, and as many more as an address can name. */
MIX_INLINE int64_t mix_memory_size(int64_t byte) { return byte * byte - 96; }

MIX_INLINE bool mix_is_field(int64_t field) {
  return field >= 0 && field % 8 <= 5 && field / 8 <= field % 8;
}
MIX_INLINE uint64_t mix_field_unit(int64_t byte, int64_t field) {
  return (uint64_t)mix_power(byte, 5 - field % 8);
}
MIX_INLINE uint64_t mix_field_range(int64_t byte, int64_t field) {
  return (uint64_t)mix_power(byte, field % 8 - (field < 8 ? 0 : field / 8 - 1));
}

/* The field, shifted to the right end of a word. */
MIX_INLINE MixWord mix_field(int64_t byte, MixWord word, int64_t field) {
  if (field == MIX_WHOLE_WORD)
    return word;
  uint64_t shifted = (uint64_t)mix_magnitude(word) / mix_field_unit(byte, field);
  return mix_signed(field < 8 && mix_is_minus(word),
                    (int64_t)(shifted % mix_field_range(byte, field)));
}

/* `word` with its field replaced from the right end of `source`. */
MIX_INLINE MixWord mix_with_field(int64_t byte, MixWord word, int64_t field, MixWord source) {
  if (field == MIX_WHOLE_WORD)
    return source;
  uint64_t unit = mix_field_unit(byte, field), range = mix_field_range(byte, field);
  uint64_t magnitude = (uint64_t)mix_magnitude(word);
  magnitude += ((uint64_t)mix_magnitude(source) % range - magnitude / unit % range) * unit;
  return mix_signed(mix_is_minus(field < 8 ? source : word), (int64_t)magnitude);
}

/* A sum that is zero keeps the sign of `a`. Overflow drops the carry and sets `*overflow`. */
MIX_INLINE MixWord mix_add(int64_t byte, MixWord a, int64_t addend, int64_t *overflow) {
  int64_t sum = mix_value(a) + addend;
  if (__builtin_expect(!mix_fits(byte, sum, 5), 0)) {
    sum += sum < 0 ? mix_power(byte, 5) : -mix_power(byte, 5);
    *overflow = true;
  }
  return mix_word(sum, addend == 0 ? a & 1 : mix_value(a) < 0);
}

/* Memory is an array of 32-bit cells where those suffice, and of 64-bit cells otherwise. */
MIX_INLINE bool mix_is_narrow(int64_t byte) { return byte == 64; }
MIX_INLINE MixWord mix_load(const void *cells, int64_t byte, int64_t address) {
  return mix_is_narrow(byte) ? ((const int32_t *)cells)[address]
                             : ((const int64_t *)cells)[address];
}
MIX_INLINE void mix_store(void *cells, int64_t byte, int64_t address, MixWord word) {
  if (mix_is_narrow(byte))
    ((int32_t *)cells)[address] = (int32_t)word;
  else
    ((int64_t *)cells)[address] = word;
}

#endif
