EXTRA_PROGRAMS += tests/bench/bench
tests_bench_bench_SOURCES = tests/bench/bench.c tests/bench/bench.h tests/bench/commands.c \
  tests/bench/c.c tests/bench/mix.c
tests_bench_bench_SOURCES += tests/bench/sample.c tests/bench/singular.c
EXTRA_DIST += tests/bench/trie.py
tests_bench_bench_SOURCES += tests/bench/sorter.c
EXTRA_DIST += tests/bench/sorters.cc
CLEANFILES += tests/bench/bench$(EXEEXT)
EXTRA_DIST += tests/bench/paper.mla tests/bench/plain_driver.c tests/bench/plain_sorts.c \
  tests/bench/programs.c tests/bench/programs.cc

# `make bench SECTIONS="mix paper"` runs only those.
.PHONY: bench
bench: all
	$(MAKE) $(AM_MAKEFLAGS) tests/bench/bench$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) CLANG='$(CLANG)' tests/bench/bench $(SECTIONS)
tests_bench_bench_SOURCES += tests/bench/words.c tests/words/derived.c tests/words/derived.h
EXTRA_DIST += tests/bench/palindromes.pl tests/bench/trie.y
tests_bench_bench_SOURCES += tests/bench/files.c
