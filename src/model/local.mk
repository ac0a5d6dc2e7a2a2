libmla_a_SOURCES += src/model/cell.c src/model/cell.h src/model/training.h
