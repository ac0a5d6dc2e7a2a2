check_PROGRAMS += tests/singular/known tests/singular/numerics tests/singular/random
EXTRA_DIST += tests/singular/grammars.mla
