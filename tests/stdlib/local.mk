check_PROGRAMS += tests/stdlib/encodings tests/stdlib/selfsort
tests_stdlib_selfsort_LDADD = libselfsort.a $(LDADD)
