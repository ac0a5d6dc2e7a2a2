check_PROGRAMS += tests/model/models
EXTRA_DIST += tests/models
