check_PROGRAMS += tests/expr/expr tests/expr/mathml tests/expr/notations
