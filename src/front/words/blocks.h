/* Ties an encoding's blocks to the lines of its program.
 *
 * A block's letter is written when its first line runs, and bears the marks of all its lines. That
 * gives the program's own costs only if each line runs just as often as its block, so every run is
 * checked for that. */
#ifndef MLA_FRONT_WORDS_BLOCKS_H
#define MLA_FRONT_WORDS_BLOCKS_H

#include "front/subject.h"
#include "front/words/encoding.h"

typedef struct Blocks Blocks;

/* Gives the encoding's grammar the marks and the listing, and the writer its `line_letters`.
 * Returns null after reporting the mistakes. */
[[nodiscard]] Blocks *blocks_new(Arena *arena, Encoding *encoding, Subject *writer,
                                 Diagnostics *diagnostics);
/* Follows a writer whose grammar was widened. Fails if its lines now have other costs. */
[[nodiscard]] bool blocks_follow(Blocks *blocks, const Grammar *program, Fault *fault);
/* `counts` are those of the program's rules in one run. */
[[nodiscard]] bool blocks_check_run(const Blocks *blocks, const uint64_t *counts, Fault *fault);

#endif
