check_PROGRAMS += tests/expr/expr
