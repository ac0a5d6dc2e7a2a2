check_PROGRAMS += tests/grammar/grammar
