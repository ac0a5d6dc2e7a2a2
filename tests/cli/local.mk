check_PROGRAMS += tests/cli/docs tests/cli/examples
