check_PROGRAMS += tests/html/browser tests/html/mathml tests/html/page
EXTRA_DIST += tests/html/hostile.h
