/* What signals do to the first process. Its workers die with it. */
#include "cli/command.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static pid_t speaker;
static bool is_terminal; /* which may show a progress bar */
static const char *volatile progress_path;

static void say(const char *text) {
  if (write(STDERR_FILENO, text, strlen(text)) < 0)
    return;
}

/* It then dies of the signal, so that a shell's loop stops too. */
static void on_interrupt(int number) {
  if (getpid() == speaker) {
    say(is_terminal ? "\r\033[Kmla: interrupted" : "mla: interrupted");
    if (progress_path && access(progress_path, F_OK) == 0) {
      say("; the same command goes on from '");
      say(progress_path);
      say("'");
    }
    say("\n");
  }
  signal(number, SIG_DFL);
  raise(number);
}

void signals_prepare(void) {
  /* If the caller ignores it, how a worker ended would be lost. */
  signal(SIGCHLD, SIG_DFL);
  /* A file that grows too large is then a failed write, like a full disk. */
  signal(SIGXFSZ, SIG_IGN);
  speaker = getpid();
  is_terminal = isatty(STDERR_FILENO);
  if (signal(SIGINT, SIG_IGN) != SIG_IGN)
    signal(SIGINT, on_interrupt);
}

void signals_mention_progress(const char *path) { progress_path = g_intern_string(path); }
