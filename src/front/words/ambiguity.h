/* A bounded search for a word with two parses. No search can rule one out for every grammar. */
#ifndef MLA_FRONT_WORDS_AMBIGUITY_H
#define MLA_FRONT_WORDS_AMBIGUITY_H

#include "front/words/dotted.h"

/* Warns with a shortest such word and two of its parses, if it finds one, and then returns true. */
[[nodiscard]] bool ambiguity_report(const Dotted *dotted, Diagnostics *diagnostics);

#endif
