check_PROGRAMS += tests/encodings/library tests/encodings/rules tests/encodings/sources
check_PROGRAMS += tests/encodings/schemes
