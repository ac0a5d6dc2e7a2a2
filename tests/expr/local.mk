check_PROGRAMS += tests/expr/asymptote tests/expr/expr tests/expr/mathml tests/expr/notations
