check_PROGRAMS += tests/algebra/assume tests/algebra/derivation tests/algebra/series
tests_algebra_derivation_SOURCES = tests/algebra/derivation.c tests/algebra/reading.c \
  tests/algebra/reading.h
tests_algebra_series_SOURCES = tests/algebra/series.c tests/algebra/reading.c \
  tests/algebra/reading.h
