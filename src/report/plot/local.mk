libmla_a_SOURCES += \
  src/report/plot/costs.c \
  src/report/plot/figures.h \
  src/report/plot/plot.c src/report/plot/plot.h \
  src/report/plot/shapes.c \
  src/report/plot/tree.c

EXTRA_DIST += src/report/plot/plot.css
src/report/plot/plot.$(OBJEXT): src/report/plot/plot.css
