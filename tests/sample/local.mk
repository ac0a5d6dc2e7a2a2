check_PROGRAMS += tests/sample/command tests/sample/distribution
EXTRA_DIST += tests/sample/grammars.mla
