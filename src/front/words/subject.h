/* Encodings as subjects. */
#ifndef MLA_FRONT_WORDS_SUBJECT_H
#define MLA_FRONT_WORDS_SUBJECT_H

#include "front/subject.h"
#include "front/words/corpus.h"

/* `writer` is the program whose runs make the words; it may be null.
 * Returns null after reporting the mistakes. */
[[nodiscard]] Subject *words_subject_new(Arena *arena, Encoding *encoding, Subject *writer,
                                         Diagnostics *diagnostics);
const Subject *words_subject_writer(const Subject *subject);

/* An analysis calls one of these for each input that it trains on: for keys, which go to the
 * writer, or for files, whose corpus then stands in for the input. Both report their failures. */
[[nodiscard]] bool words_subject_use_writer(Subject *base, Diagnostics *diagnostics);
[[nodiscard]] const Corpus *words_subject_read(Subject *base, const CorpusOptions *options,
                                               Diagnostics *diagnostics);

#endif
