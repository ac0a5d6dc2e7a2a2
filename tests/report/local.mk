check_PROGRAMS += tests/report/exports tests/report/browser tests/report/page
EXTRA_DIST += tests/report/hostile.h
