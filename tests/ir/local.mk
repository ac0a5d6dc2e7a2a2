check_PROGRAMS += tests/ir/comparisons tests/ir/counts tests/ir/lines tests/ir/mistakes
EXTRA_DIST += tests/growth tests/ir/cases
