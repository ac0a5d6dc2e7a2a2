check_PROGRAMS += tests/spec/new tests/spec/limits
