/* MIX's 56 characters. Delta, sigma and pi may be written as ~ [ #, which is how they print. */
#ifndef MLA_FRONT_MIX_CHARACTERS_H
#define MLA_FRONT_MIX_CHARACTERS_H

#include <glib.h>
#include <stdint.h>
#include <string.h>

#define MIX_CHARACTERS " ABCDEFGHI~JKLMNOPQR[#STUVWXYZ0123456789.,()+-*/=$<>@;:'"
constexpr int MIX_CHARACTER_COUNT = sizeof MIX_CHARACTERS - 1;

/* Small letters count as capitals. Returns -1 for a character that MIX lacks. */
static inline int64_t mix_character_code(gunichar character) {
  static const char codes[] = MIX_CHARACTERS;
  static const gunichar stand_ins[][2] = {{0x394, '~'},  {0x2206, '~'}, {0x3a3, '['},  {0x3a0, '#'},
                                          {0x2212, '-'}, {0x2013, '-'}, {0x2019, '\''}};
  for (size_t k = 0; k < G_N_ELEMENTS(stand_ins); k++)
    character = character == stand_ins[k][0] ? stand_ins[k][1] : character;
  character = g_unichar_isspace(character) ? ' ' : character;
  const char *found =
      character && character < 128 ? strchr(codes, g_ascii_toupper((char)character)) : nullptr;
  return found ? found - codes : -1;
}

#endif
