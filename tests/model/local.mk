check_PROGRAMS += tests/model/reader
EXTRA_DIST += tests/models
