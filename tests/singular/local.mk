check_PROGRAMS += tests/singular/known tests/singular/random
EXTRA_DIST += tests/singular/grammars.mla
