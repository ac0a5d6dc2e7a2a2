libmla_a_SOURCES += \
  src/input/data/cells.c src/input/data/cells.h \
  src/input/data/column.c \
  src/input/data/data.h \
  src/input/data/date.c src/input/data/date.h \
  src/input/data/files.c \
  src/input/data/interpret.c \
  src/input/data/layout.c src/input/data/layout.h \
  src/input/data/numeral.c src/input/data/numeral.h \
  src/input/data/rows.c \
  src/input/data/sheet.c src/input/data/sheet.h \
  src/input/data/words.c src/input/data/words.h
