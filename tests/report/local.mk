check_PROGRAMS += tests/report/exports tests/report/browser tests/report/mathml tests/report/page
EXTRA_DIST += tests/report/hostile.h
