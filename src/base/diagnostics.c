#include "base/diagnostics.h"

#include <string.h>

constexpr int SHOWN_LIMIT =
    30; /* errors, and as many warnings; later ones mostly follow from these */
constexpr int QUOTE_MARGIN = 80; /* characters quoted on each side of the place */

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

Diagnostics *diagnostics_new(Arena *arena, FILE *stream) {
  Diagnostics *diagnostics = ARENA_NEW(arena, Diagnostics);
  diagnostics->stream = stream;
  diagnostics->seen =
      arena_own(arena, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
                (GDestroyNotify)g_hash_table_unref);
  return diagnostics;
}

/* Control characters from a user's file must not reach their terminal. */
static void append_visible(GString *out, gunichar character) {
  bool layout = character == '\t' || character == '\n';
  g_string_append_unichar(out, g_unichar_iscntrl(character) && !layout ? 0xfffd : character);
}

static void append_quote(GString *out, Span span, Position position) {
  const char *start = span.source->text + span.start, *end = span.source->text + span.end;
  size_t before = MIN(position.column - 1, QUOTE_MARGIN);
  const char *at = g_utf8_offset_to_pointer(start, -(glong)before);
  g_autoptr(GString) underline = g_string_new(nullptr);
  g_string_append_printf(out, "%5zu | ", position.line);
  for (size_t k = 0; *at && *at != '\n' && k < before + QUOTE_MARGIN; k++) {
    append_visible(out, g_utf8_get_char(at));
    if (at < start)
      g_string_append_c(underline, *at == '\t' ? '\t' : ' ');
    else if (at > start && at < end)
      g_string_append_c(underline, '~');
    at = g_utf8_next_char(at);
  }
  g_string_insert_c(underline, (gssize)before, '^');
  g_string_append_printf(out, "\n      | %s\n", underline->str);
}

static char *compose(Severity severity, Span span, const char *message) {
  static const char *const names[] = {"note", "warning", "error"};
  Position position = span.source ? span_position(span) : (Position){0, 0};
  g_autofree char *heading =
      span.source ? g_strdup_printf("%s:%zu:%zu: %s: %s\n", span.source->path, position.line,
                                    position.column, names[severity], message)
                  : g_strdup_printf("mla: %s: %s\n", names[severity], message);
  g_autofree char *valid = g_utf8_make_valid(heading, -1);
  GString *out = g_string_new(nullptr);
  for (const char *at = valid; *at; at = g_utf8_next_char(at))
    append_visible(out, g_utf8_get_char(at));
  if (span.source)
    append_quote(out, span, position);
  return g_string_free(out, FALSE);
}

bool diagnostics_are_full(const Diagnostics *diagnostics) {
  return !diagnostics->stream || diagnostics->errors_shown > SHOWN_LIMIT;
}

static void report(Diagnostics *diagnostics, Severity severity, Span span, const char *message) {
  bool is_error = severity == SEVERITY_ERROR;
  size_t *shown = is_error ? &diagnostics->errors_shown : &diagnostics->warnings_shown;
  diagnostics->muted = diagnostics_are_full(diagnostics) ||
                       (severity == SEVERITY_NOTE ? diagnostics->muted : *shown > SHOWN_LIMIT);
  if (diagnostics->muted)
    return;
  g_autofree char *text = compose(severity, span, message);
  if (severity != SEVERITY_NOTE)
    diagnostics->muted = !g_hash_table_add(diagnostics->seen, g_strdup(text));
  if (diagnostics->muted)
    return;
  fputs(text, diagnostics->stream);
  if (severity != SEVERITY_NOTE && ++*shown > SHOWN_LIMIT)
    fprintf(diagnostics->stream, "mla: further %s are left out\n",
            is_error ? "messages" : "warnings");
}

static void count_error(Diagnostics *diagnostics, Status status) {
  if (diagnostics->error_count++ == 0)
    diagnostics->status = status;
}

#define REPORT_FORMATTED(severity)                                                                 \
  va_list arguments;                                                                               \
  va_start(arguments, format);                                                                     \
  g_autofree char *message = g_strdup_vprintf(format, arguments);                                  \
  va_end(arguments);                                                                               \
  report(diagnostics, severity, span, message)

void diagnose_error(Diagnostics *diagnostics, Span span, const char *format, ...) {
  count_error(diagnostics, STATUS_MISTAKE);
  REPORT_FORMATTED(SEVERITY_ERROR);
}

void diagnose_warning(Diagnostics *diagnostics, Span span, const char *format, ...) {
  REPORT_FORMATTED(SEVERITY_WARNING);
}

void diagnose_note(Diagnostics *diagnostics, Span span, const char *format, ...) {
  REPORT_FORMATTED(SEVERITY_NOTE);
}

void diagnose_verbatim(Diagnostics *diagnostics, const char *text) {
  if (!diagnostics->muted)
    fputs(text, diagnostics->stream);
}

void diagnose_fault(Diagnostics *diagnostics, const Fault *fault) {
  count_error(diagnostics, fault->status);
  report(diagnostics, SEVERITY_ERROR, fault->span, fault->message);
}

bool fault_set(Fault *fault, Status status, Span span, const char *format, ...) {
  *fault = (Fault){.status = status, .span = span};
  va_list arguments;
  va_start(arguments, format);
  g_vsnprintf(fault->message, sizeof fault->message, format, arguments);
  va_end(arguments);
  return false;
}

const Source *diagnose_read(Diagnostics *diagnostics, Arena *arena, const char *path,
                            Span mention) {
  const char *problem = nullptr;
  const Source *source = source_read(arena, path, &problem);
  if (!source)
    diagnose_error(diagnostics, mention, "cannot read '%s': %s", path, problem);
  return source;
}
