check_PROGRAMS += tests/core/expr tests/core/grammar
