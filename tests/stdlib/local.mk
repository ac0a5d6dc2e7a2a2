check_PROGRAMS += tests/stdlib/encodings tests/stdlib/selfsort tests/stdlib/wang
tests_stdlib_selfsort_LDADD = libselfsort.a $(LDADD)
