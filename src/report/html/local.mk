libmla_a_SOURCES += \
  src/report/html/files.c \
  src/report/html/html.h \
  src/report/html/page.c src/report/html/page.h

EXTRA_DIST += src/report/html/page.css
src/report/html/page.$(OBJEXT): src/report/html/page.css
