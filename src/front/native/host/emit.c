/* mla_emit, with which a program writes the word of an encoding. */
#include "front/native/host/hooks.h"
#include "front/native/host/running.h"

/* Texts are mostly a letter or two, too short for the library's copying to pay. */
static void emit(const char *text) {
  Word *word = host_running->program.word;
  if (!word || host_running->phase != PHASE_RUN)
    return;
  uint8_t *letters = word->letters;
  size_t length = word->length;
  for (; *text; text++) {
    if (G_UNLIKELY(length == WORD_LIMIT) && !word_fault_too_long(host_running->fault))
      guard_escape();
    letters[length++] = (uint8_t)*text;
  }
  word->length = length;
}

const Hook emit_hooks[] = {HOOK(EMIT_SYMBOL, emit, 0), {}};
