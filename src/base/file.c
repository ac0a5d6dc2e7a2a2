#include "base/file.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

const char *file_replace(const char *path, const char *bytes, size_t size) {
  /* Renaming another file over it would pass by its protection. */
  if (access(path, W_OK) != 0 && errno != ENOENT)
    return g_strerror(errno);
  /* Ctrl-C waits, or it would leave the temporary file behind. */
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  g_autoptr(GError) error = nullptr;
  g_file_set_contents_full(path, bytes, (gssize)size,
                           G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0666,
                           &error);
  sigprocmask(SIG_SETMASK, &before, nullptr);
  /* The rest of GLib's message is about that temporary file. */
  const char *last = error ? g_strrstr(error->message, ": ") : nullptr;
  return error ? g_intern_string(last ? last + strlen(": ") : error->message) : nullptr;
}

void file_read_rest(GString *bytes, FILE *file, size_t limit) {
  char block[BUFSIZ];
  while (bytes->len <= limit && !feof(file) && !ferror(file))
    g_string_append_len(bytes, block, (gssize)fread(block, 1, sizeof block, file));
}
