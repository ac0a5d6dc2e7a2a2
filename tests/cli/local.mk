check_PROGRAMS += tests/cli/answers tests/cli/docs tests/cli/findings tests/cli/mistakes tests/cli/models
check_PROGRAMS += tests/cli/survival
EXTRA_DIST += tests/cli/exact.tsv tests/models
check_PROGRAMS += tests/cli/examples tests/cli/new
check_PROGRAMS += tests/cli/textbook
check_PROGRAMS += tests/cli/exports
