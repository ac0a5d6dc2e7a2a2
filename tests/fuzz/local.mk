EXTRA_PROGRAMS += tests/fuzz/readers
tests_fuzz_readers_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_readers_LDADD = $(PRODUCT_LIBS)
tests_fuzz_readers_DEPENDENCIES = libmla.a
EXTRA_DIST += tests/fuzz/run tests/fuzz/seeds.txt tests/fuzz/data.dict
