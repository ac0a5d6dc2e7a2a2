/* Messages to the user about their own mistakes, as `file:line:column: error: ...` with the line
 * quoted and the place underlined. Assertions are for our bugs; these are for everything else. */
#ifndef MLA_BASE_DIAGNOSTICS_H
#define MLA_BASE_DIAGNOSTICS_H

#include "base/source.h"

/* The process's exit status. */
typedef enum : uint8_t {
  STATUS_DONE = 0,
  STATUS_EXPECTATION = 1, /* an `expect` did not pass */
  STATUS_MISTAKE = 2,     /* in the call, the spec or the data */
  STATUS_FAULT = 3,       /* the analyzed program faulted or passed a limit */
} Status;

typedef struct {
  FILE *stream;
  Status status; /* that of the first error */
  size_t error_count;
  GHashTable *seen; /* a declaration that is used twice reports its mistake once */
  size_t errors_shown, warnings_shown;
  bool muted; /* the last message was dropped, so its notes are too */
} Diagnostics;

/* One error as plain data, so that a worker can pass it to the process that forked it. The span
 * must lie in a source that was read before the fork. */
typedef struct {
  Status status;
  bool too_large; /* a smaller n would have been fine */
  bool overran;   /* the run passed its limit, and so may be endless or only long */
  Span span;
  char message[400];
} Fault;

/* Without a stream, errors are only counted. */
Diagnostics *diagnostics_new(Arena *arena, FILE *stream);

/* Whether no further error will be shown, so that none needs a costly hint. */
bool diagnostics_are_full(const Diagnostics *diagnostics);

void diagnose_error(Diagnostics *diagnostics, Span span, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void diagnose_warning(Diagnostics *diagnostics, Span span, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* Adds to the message before it. */
void diagnose_note(Diagnostics *diagnostics, Span span, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* Likewise, but as it is: what another program said. */
void diagnose_verbatim(Diagnostics *diagnostics, const char *text);
void diagnose_fault(Diagnostics *diagnostics, const Fault *fault);

/* Returns false, for `return fault_set(...)`. */
bool fault_set(Fault *fault, Status status, Span span, const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Reads a source file, or reports at `mention` why it cannot and returns null. */
[[nodiscard]] const Source *diagnose_read(Diagnostics *diagnostics, Arena *arena, const char *path,
                                          Span mention);

#endif
