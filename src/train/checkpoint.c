#include "train/checkpoint.h"

#include "base/file.h"
#include "train/message.h"

#include <glib/gstdio.h>
#include <string.h>

/* Writing takes at most this share of the time. */
constexpr int INTERVAL_US = 2000000;
constexpr int WRITING_SHARE = 20;

static const char magic[] = "mla training in progress ";

struct Checkpoint {
  Arena *arena;
  const char *path;
  Fingerprint *fingerprint;
  void *context;
  Diagnostics *diagnostics;
  GPtrArray *rounds;
  guint next_round;
  int64_t due_time;
  bool exists;
};

static const char *first_line(const Checkpoint *checkpoint, const char *body, size_t size) {
  g_autofree char *checksum =
      g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)body, size);
  return arena_format(checkpoint->arena, "%s%s %s\n", magic,
                      checkpoint->fingerprint(checkpoint->context), checksum);
}

static void take_up(Checkpoint *checkpoint, char *text, size_t length) {
  size_t head = MIN(strcspn(text, "\n") + 1, length);
  if (!g_str_has_prefix(text, first_line(checkpoint, text + head, length - head))) {
    diagnose_warning(checkpoint->diagnostics, NO_SPAN,
                     "'%s' is damaged, or is of another spec, program, seed, data file or build of "
                     "mla; training starts afresh",
                     checkpoint->path);
    return;
  }
  FILE *body = fmemopen(text + head, length - head, "rb");
  g_autoptr(GByteArray) round = g_byte_array_new();
  while (body && message_read(body, round)) {
    g_ptr_array_add(checkpoint->rounds, round);
    round = g_byte_array_new();
  }
  if (body)
    fclose(body);
  diagnose_note(checkpoint->diagnostics, NO_SPAN, "going on from '%s'", checkpoint->path);
}

Checkpoint *checkpoint_open(Arena *arena, const char *model_path, Fingerprint *fingerprint,
                            void *context, Diagnostics *diagnostics) {
  Checkpoint *checkpoint = ARENA_NEW(arena, Checkpoint);
  *checkpoint = (Checkpoint){
      .arena = arena,
      .path = arena_format(arena, "%s.partial", model_path),
      .fingerprint = fingerprint,
      .context = context,
      .diagnostics = diagnostics,
      .rounds = arena_own(arena, g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref),
                          (GDestroyNotify)g_ptr_array_unref),
      .due_time = g_get_monotonic_time() + INTERVAL_US};
  checkpoint->exists = g_file_test(checkpoint->path, G_FILE_TEST_EXISTS);
  g_autofree char *text = nullptr;
  size_t length = 0;
  if (checkpoint->exists && !(g_file_get_contents(checkpoint->path, &text, &length, nullptr) &&
                              g_str_has_prefix(text, magic))) {
    diagnose_error(
        diagnostics, NO_SPAN,
        "--save keeps its progress in '%s', but that is another file, so it is left alone",
        checkpoint->path);
    return nullptr;
  }
  if (text)
    take_up(checkpoint, text, length);
  return checkpoint;
}

GByteArray *checkpoint_next_round(Checkpoint *checkpoint) {
  if (checkpoint->next_round == checkpoint->rounds->len)
    g_ptr_array_add(checkpoint->rounds, g_byte_array_new());
  return checkpoint->rounds->pdata[checkpoint->next_round++];
}

const char *checkpoint_path(const Checkpoint *checkpoint) { return checkpoint->path; }

bool checkpoint_is_due(const Checkpoint *checkpoint) {
  return g_get_monotonic_time() >= checkpoint->due_time;
}

void checkpoint_write(Checkpoint *checkpoint) {
  g_autoptr(GString) text = g_string_new(nullptr);
  checkpoint->fingerprint(checkpoint->context);
  int64_t start = g_get_monotonic_time();
  for (guint k = 0; k < checkpoint->rounds->len; k++) {
    const GByteArray *round = checkpoint->rounds->pdata[k];
    g_string_append_len(text, (const char *)&round->len, sizeof round->len);
    g_string_append_len(text, (const char *)round->data, round->len);
  }
  g_string_prepend(text, first_line(checkpoint, text->str, text->len));
  const char *problem = file_replace(checkpoint->path, text->str, text->len);
  checkpoint->exists |= !problem;
  if (problem)
    diagnose_warning(checkpoint->diagnostics, NO_SPAN, "progress cannot be kept in '%s': %s",
                     checkpoint->path, problem);
  int64_t now = g_get_monotonic_time();
  checkpoint->due_time = now + MAX(INTERVAL_US, WRITING_SHARE * (now - start));
}

void checkpoint_close(Checkpoint *checkpoint, bool model_is_saved) {
  if (checkpoint->exists && model_is_saved) {
    g_remove(checkpoint->path);
  } else if (checkpoint->exists) {
    checkpoint_write(checkpoint);
    diagnose_note(checkpoint->diagnostics, NO_SPAN,
                  "the work so far is in '%s'; the same command goes on from there",
                  checkpoint->path);
  }
}
