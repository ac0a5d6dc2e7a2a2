#include "report/plot/plot.h"

#include <math.h>

const char plot_style[] = {
#embed "report/plot/plot.css" suffix(, 0)
};

constexpr int WIDTH = 460;
constexpr int LEFT = 62;
constexpr int RIGHT = 444;
constexpr int TOP = 42;
constexpr int BOTTOM = 250;
constexpr int LEGEND_TOP = 306;
constexpr int FILE_MARGIN = 10;
constexpr int ROW = 18;
constexpr int LETTER = 7;
constexpr int SWATCH = 22;
constexpr int TITLE_LETTERS = 58;
constexpr int SMALL_TITLE_LETTERS = 84;
constexpr int LABEL_LETTERS = 30;
constexpr int TICKS = 6;
constexpr double huge = 1e150;

/* `low` and `high` are logarithms on such an axis. */
typedef struct {
  Axis axis;
  double low, high, from, to;
} Scale;

typedef struct {
  GString *out;
  Arena *arena;
  Scale x, y;
} Canvas;

void trace_add(Trace *trace, Arena *arena, PlotPoint point) {
  *ARENA_PUSH(arena, trace->points, trace->count) = point;
}

void plot_add(Plot *plot, Arena *arena, Trace trace) {
  if (trace.count)
    *ARENA_PUSH(arena, plot->traces, plot->count) = trace;
}

static double warped(const Scale *scale, double value) {
  return scale->axis.is_log ? log10(value) : value;
}

static bool can_show(const Scale *scale, double value) { return fabs(warped(scale, value)) < huge; }

static void include(Scale *scale, double value) {
  if (!can_show(scale, value))
    return;
  scale->low = fmin(scale->low, warped(scale, value));
  scale->high = fmax(scale->high, warped(scale, value));
}

static void pad(Scale *scale) {
  double room = (scale->high - scale->low) * 0.04;
  if (room <= 1e-10 * fabs(scale->high))
    room = scale->axis.is_whole || scale->high == 0 ? 1 : fabs(scale->high) / 10;
  scale->low -= room;
  scale->high += room;
}

/* A value past an end of the scale stays at that end. */
static double place(const Scale *scale, double value) {
  double share = (warped(scale, value) - scale->low) / (scale->high - scale->low);
  return scale->from + fmin(fmax(share, 0), 1) * (scale->to - scale->from);
}

static void measure(Canvas *canvas, const Plot *plot, const Trace *trace) {
  for (const PlotPoint *point = trace->points; point < trace->points + trace->count; point++) {
    include(&canvas->x, point->x);
    if (trace->kind == TRACE_BARS) {
      include(&canvas->x, point->x - 0.5);
      include(&canvas->x, point->x + 0.5);
      include(&canvas->y, 0);
    }
    if (trace->kind == TRACE_BARS || trace->kind == TRACE_LINE || trace->kind == TRACE_DOTS)
      include(&canvas->y, point->y);
    if (trace->kind == TRACE_BOXES || (trace->kind == TRACE_DOTS && point->low < point->high) ||
        (trace->kind == TRACE_BAND && !plot->clips_bands)) {
      include(&canvas->y, point->low);
      include(&canvas->y, point->high);
    }
  }
}

static const char *power_text(Arena *arena, int exponent) {
  static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  GString *out = g_string_new(exponent < 0 ? "10⁻" : "10");
  for (const char *digit = arena_format(arena, "%d", ABS(exponent)); *digit; digit++)
    g_string_append(out, raised[*digit - '0']);
  return arena_take_string(arena, out);
}

static const char *tick_text(Arena *arena, double value, bool is_power) {
  double size = fabs(value);
  const char *sign = value < 0 ? "−" : "";
  if (size == 0 || (size >= 1e-3 && size < (is_power ? 1e4 : 1e6)))
    return arena_format(arena, "%s%.9g", sign, size);
  int exponent = (int)floor(log10(size) + 1e-9);
  const char *power = power_text(arena, exponent);
  return is_power ? power : arena_format(arena, "%s%.6g·%s", sign, size / pow(10, exponent), power);
}

static void draw_tick(const Canvas *canvas, const Scale *scale, double value, bool is_power) {
  double at = place(scale, value);
  const char *text = tick_text(canvas->arena, value, is_power);
  if (scale == &canvas->x)
    markup(canvas->out,
           "<path class=\"axis\" d=\"M%.1f %dv4\"/>"
           "<text class=\"soft mid\" x=\"%.1f\" y=\"%d\">%s</text>",
           at, BOTTOM, at, BOTTOM + ROW, text);
  else
    markup(canvas->out,
           "<path class=\"%s\" d=\"M%d %.1fH%d\"/>"
           "<text class=\"soft end\" x=\"%d\" y=\"%.1f\">%s</text>",
           value == 0 ? "axis" : "grid", LEFT, at, RIGHT, LEFT - 5, at + 4, text);
}

static void draw_ticks(const Canvas *canvas, const Scale *scale) {
  bool in_powers = scale->axis.is_log && floor(scale->high) > ceil(scale->low);
  bool unwarps = scale->axis.is_log && !in_powers;
  double low = unwarps ? pow(10, scale->low) : scale->low;
  double high = unwarps ? pow(10, scale->high) : scale->high;
  double least = fmax((high - low) / (double)TICKS, in_powers || scale->axis.is_whole ? 1 : 0);
  double unit = pow(10, floor(log10(least))), ratio = least / unit;
  double step = unit * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
  for (int k = 0; k <= TICKS; k++) {
    double tick = (ceil(low / step) + k) * step;
    if (tick <= high)
      draw_tick(canvas, scale, in_powers ? pow(10, tick) : tick, in_powers);
  }
}

static void move(const Canvas *canvas, char command, double x, double y) {
  g_string_append_printf(canvas->out, "%c%.1f %.1f", command, place(&canvas->x, x),
                         place(&canvas->y, y));
}

static void add_rectangle(const Canvas *canvas, double x, double half, double low, double high) {
  g_string_append_printf(canvas->out, "M%.1f %.1fh%.1fV%.1fh%.1fz", place(&canvas->x, x) - half,
                         place(&canvas->y, low), 2 * half, place(&canvas->y, high), -2 * half);
}

static void add_stroke(const Canvas *canvas, double x, double low, double high) {
  if (!(low < high))
    return;
  move(canvas, 'M', x, low);
  g_string_append_printf(canvas->out, "V%.1f", place(&canvas->y, high));
}

/* Each stretch of known bounds is an outline of its own. */
static void add_band(const Canvas *canvas, const Trace *trace) {
  const PlotPoint *points = trace->points;
  for (size_t first = 0, end = 0; first < trace->count; first = end + 1) {
    for (end = first; end < trace->count && points[end].low <= points[end].high; end++)
      move(canvas, end == first ? 'M' : 'L', points[end].x, points[end].high);
    for (size_t k = end; k-- > first;)
      move(canvas, 'L', points[k].x, points[k].low);
  }
}

static void add_spot(const Canvas *canvas, const Trace *trace, const PlotPoint *point) {
  const Scale *x = &canvas->x, *y = &canvas->y;
  if (trace->kind == TRACE_RULES) {
    g_string_append_printf(canvas->out, "M%.1f %dV%d", place(x, point->x), TOP, BOTTOM);
  } else if (trace->kind == TRACE_BOXES) {
    add_stroke(canvas, point->x, point->low, point->high);
    if (point->lower_quartile <= point->upper_quartile)
      add_rectangle(canvas, point->x, trace->count > 30 ? 2.5 : 4.5, point->lower_quartile,
                    point->upper_quartile);
  } else if (!can_show(y, point->y)) {
    return;
  } else if (trace->kind == TRACE_BARS) {
    add_rectangle(canvas, point->x, 0.4 * (x->to - x->from) / (x->high - x->low), 0, point->y);
  } else {
    bool joins = trace->kind == TRACE_LINE && point > trace->points && can_show(y, point[-1].y);
    move(canvas, joins ? 'L' : 'M', point->x, point->y);
    g_string_append(canvas->out, trace->kind == TRACE_DOTS ? "h0" : "");
  }
}

static void open_path(const Canvas *canvas, const Trace *trace, const char *class) {
  static const char *const classes[] = {
      [TRACE_SPAN] = "span", [TRACE_BAND] = "band", [TRACE_BARS] = "box",  [TRACE_BOXES] = "box",
      [TRACE_LINE] = "line", [TRACE_DOTS] = "dot",  [TRACE_RULES] = "rule"};
  g_string_append_printf(canvas->out, "<path class=\"%s", class ? class : classes[trace->kind]);
  if (trace->colour != PLOT_INK)
    g_string_append_printf(canvas->out, " c%d%s", trace->colour % PLOT_COLOURS,
                           trace->colour >= PLOT_COLOURS && trace->kind == TRACE_LINE ? " dashed"
                                                                                      : "");
  g_string_append(canvas->out, "\" d=\"");
}

static void draw_trace(const Canvas *canvas, const Trace *trace) {
  const PlotPoint *end = trace->points + trace->count;
  open_path(canvas, trace, nullptr);
  if (trace->kind == TRACE_SPAN)
    g_string_append_printf(canvas->out, "M%.1f %dV%dH%.1fV%dz", place(&canvas->x, trace->points->x),
                           TOP, BOTTOM, place(&canvas->x, end[-1].x), TOP);
  else if (trace->kind == TRACE_BAND)
    add_band(canvas, trace);
  else
    for (const PlotPoint *point = trace->points; point < end; point++)
      add_spot(canvas, trace, point);
  if (trace->kind == TRACE_DOTS) {
    g_string_append(canvas->out, "\"/>");
    open_path(canvas, trace, "thin");
    for (const PlotPoint *point = trace->points; point < end; point++)
      add_stroke(canvas, point->x, point->low, point->high);
  }
  g_string_append(canvas->out, "\"/>\n");
}

/* Returns where it ends. */
static int draw_legend(const Canvas *canvas, const Plot *plot) {
  int x = WIDTH, y = LEGEND_TOP - ROW;
  for (const Trace *trace = plot->traces; trace < plot->traces + plot->count; trace++) {
    if (!trace->label)
      continue;
    const char *label = shortened(canvas->arena, trace->label, LABEL_LETTERS);
    int width = SWATCH + LETTER * ((int)g_utf8_strlen(label, -1) + 2);
    if (x + width > WIDTH) {
      x = 2;
      y += ROW;
    }
    open_path(canvas, trace, nullptr);
    markup(canvas->out, "M%d %d%s\"/><text x=\"%d\" y=\"%d\">%s</text>\n", x, y - 4,
           trace->kind <= TRACE_BOXES  ? "m0-5h17v10h-17z"
           : trace->kind == TRACE_DOTS ? "m9 0h0"
                                       : "h17",
           x + SWATCH, y, label);
    x += width;
  }
  return y + LETTER;
}

Drawing plot_draw(Arena *arena, const Plot *plot) {
  Canvas canvas = {nullptr,
                   arena,
                   {plot->x, INFINITY, -INFINITY, LEFT, RIGHT},
                   {plot->y, INFINITY, -INFINITY, BOTTOM, TOP}};
  for (size_t k = 0; k < plot->count; k++)
    measure(&canvas, plot, &plot->traces[k]);
  if (canvas.x.low > canvas.x.high || canvas.y.low > canvas.y.high)
    return (Drawing){};
  pad(&canvas.x);
  pad(&canvas.y);
  canvas.out = g_string_new(nullptr);
  for (size_t k = 0; k < plot->count; k++)
    if (plot->traces[k].kind == TRACE_SPAN)
      draw_trace(&canvas, &plot->traces[k]);
  draw_ticks(&canvas, &canvas.x);
  draw_ticks(&canvas, &canvas.y);
  markup(canvas.out,
         "\n<path class=\"axis\" d=\"M%d %dH%d\"/><text class=\"name%s\" x=\"2\" y=\"14\">%s</text>"
         "<text class=\"soft\" x=\"2\" y=\"%d\">%s</text>"
         "<text class=\"soft mid\" x=\"%d\" y=\"%d\">%s</text>\n",
         LEFT, BOTTOM, RIGHT, g_utf8_strlen(plot->title, -1) > TITLE_LETTERS ? " long" : "",
         shortened(arena, plot->title, SMALL_TITLE_LETTERS), TOP - 9,
         shortened(arena, plot->y.label, TITLE_LETTERS), (LEFT + RIGHT) / 2, BOTTOM + 2 * ROW,
         plot->x.label);
  for (size_t k = 0; k < plot->count; k++)
    if (plot->traces[k].kind != TRACE_SPAN)
      draw_trace(&canvas, &plot->traces[k]);
  int height = draw_legend(&canvas, plot);
  return (Drawing){plot->title, arena_take_string(arena, canvas.out), WIDTH, height};
}

void drawing_write(GString *out, const Drawing *drawing, bool is_file) {
  int margin = is_file ? FILE_MARGIN : 0;
  int width = drawing->width + 2 * margin, height = drawing->height + 2 * margin;
  markup(out,
         "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" viewBox=\"%d %d %d %d\" "
         "width=\"%d\" height=\"%d\"><title>%s</title>\n",
         -margin, -margin, width, height, width, height, drawing->title);
  if (is_file)
    g_string_append_printf(
        out,
        "<style>%s</style><rect class=\"paper\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/>\n",
        plot_style, -margin, -margin, width, height);
  g_string_append_printf(out, "%s</svg>\n", drawing->body);
}
