EXTRA_PROGRAMS += tests/bench/bench
tests_bench_bench_SOURCES = tests/bench/bench.c tests/bench/bench.h tests/bench/c.c \
  tests/bench/commands.c tests/bench/files.c tests/bench/long.c tests/bench/mix.c \
  tests/bench/sample.c tests/bench/singular.c tests/bench/sorter.c tests/bench/words.c \
  tests/front/words/derived.c tests/front/words/derived.h
CLEANFILES += tests/bench/bench$(EXEEXT)
EXTRA_DIST += tests/bench/palindromes.pl tests/bench/paper.mla tests/bench/plain_driver.c \
  tests/bench/plain_sorts.c tests/bench/programs.c tests/bench/programs.cc tests/bench/sorters.cc \
  tests/bench/trie.py tests/bench/trie.y

# `make bench SECTIONS="mix paper"` runs only those.
.PHONY: bench
bench: all
	$(MAKE) $(AM_MAKEFLAGS) tests/bench/bench$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) CLANG='$(CLANG)' tests/bench/bench $(SECTIONS)
