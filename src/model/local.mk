libmla_a_SOURCES += \
  src/model/cell.c src/model/cell.h \
  src/model/entropy.h \
  src/model/expectation.h \
  src/model/file.c src/model/file.h \
  src/model/from_json.c \
  src/model/json.h \
  src/model/levels.c src/model/levels.h \
  src/model/model.h \
  src/model/packing.c src/model/packing.h \
  src/model/specimen.h \
  src/model/to_json.c \
  src/model/training.c src/model/training.h
