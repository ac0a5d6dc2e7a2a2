/* Encodings as subjects. */
#ifndef MLA_WORDS_SUBJECT_H
#define MLA_WORDS_SUBJECT_H

#include "subject/subject.h"
#include "words/encoding.h"

/* `writer` is the program whose runs make the words; without one, a run's argument is the word.
 * Returns NULL after reporting the mistakes. */
Subject *words_subject_new(Arena *arena, Encoding *encoding, Subject *writer,
                           Diagnostics *diagnostics);
const Subject *words_subject_writer(const Subject *subject);

#endif
