/* Plots as plain data, and their drawing as SVG. */
#ifndef MLA_REPORT_PLOT_PLOT_H
#define MLA_REPORT_PLOT_PLOT_H

#include "report/markup.h"

constexpr int PLOT_COLOURS = 6;
constexpr int PLOT_INK = -1;

/* What is not finite is not drawn. */
typedef struct {
  double x, y;
  double low, high;
  double lower_quartile, upper_quartile;
} PlotPoint;

typedef enum {
  TRACE_SPAN,  /* shades from its first x to its last */
  TRACE_BAND,  /* from low to high */
  TRACE_BARS,  /* from 0 to y, at whole x */
  TRACE_BOXES, /* the quartiles, with whiskers to low and high */
  TRACE_LINE,
  TRACE_DOTS, /* with a stroke from low to high */
  TRACE_RULES /* upright, at each x */
} TraceKind;

typedef struct {
  TraceKind kind;
  int colour;        /* from 0, or PLOT_INK; lines past PLOT_COLOURS are dashed */
  const char *label; /* null keeps it out of the legend */
  PlotPoint *points;
  size_t count;
} Trace;

typedef struct {
  const char *label;
  bool is_log, is_whole;
} Axis;

typedef struct {
  const char *title;
  Axis x, y;
  bool clips_bands; /* so that a wide one does not flatten the rest */
  Trace *traces;    /* later ones lie on top */
  size_t count;
} Plot;

/* The inside of an <svg> element, and its size. */
typedef struct {
  const char *title, *body;
  int width, height;
} Drawing;

/* The style sheet of every drawing, wherever it stands. */
extern const char plot_style[];

void trace_add(Trace *trace, Arena *arena, PlotPoint point);
/* An empty trace is left out. */
void plot_add(Plot *plot, Arena *arena, Trace trace);
/* The body is null if there is nothing to draw. */
Drawing plot_draw(Arena *arena, const Plot *plot);
/* A file of its own carries its style sheet. */
void drawing_write(GString *out, const Drawing *drawing, bool is_file);

#endif
