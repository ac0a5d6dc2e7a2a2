check_PROGRAMS += tests/words/parsers
tests_words_parsers_SOURCES = tests/words/parsers.c tests/words/derived.c tests/words/derived.h
check_PROGRAMS += tests/words/ambiguous
