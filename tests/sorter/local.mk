check_PROGRAMS += tests/sorter/library tests/sorter/wang
tests_sorter_library_LDADD = libselfsort.a $(LDADD)
