/* A bounded search for a word with two parses. No search can rule one out for every grammar. */
#ifndef MLA_WORDS_AMBIGUITY_H
#define MLA_WORDS_AMBIGUITY_H

#include "words/dotted.h"

/* Warns with a shortest such word and two of its parses, if it finds one, and then returns true. */
bool ambiguity_report(const Dotted *dotted, Diagnostics *diagnostics);

#endif
