libmla_a_SOURCES += \
  src/report/sections/cost.c \
  src/report/sections/findings.c \
  src/report/sections/outline.c \
  src/report/sections/parts.h \
  src/report/sections/sections.c src/report/sections/sections.h \
  src/report/sections/study.c
