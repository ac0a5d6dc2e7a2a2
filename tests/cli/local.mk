check_PROGRAMS += tests/cli/answers tests/cli/docs tests/cli/mistakes tests/cli/examples \
  tests/cli/textbook
EXTRA_DIST += tests/cli/exact.tsv
