check_PROGRAMS += tests/input/exhaustive tests/input/files tests/input/generators
DRAWING = tests/input/drawing.c tests/input/drawing.h
tests_input_exhaustive_SOURCES = tests/input/exhaustive.c $(DRAWING)
tests_input_files_SOURCES = tests/input/files.c $(DRAWING)
tests_input_generators_SOURCES = tests/input/generators.c $(DRAWING)
