#include "train/progress.h"

constexpr int BAR_WIDTH = 30;
constexpr int FIRST_DELAY_US = 500000;
constexpr int DELAY_US = 100000;

Progress progress_start(FILE *terminal) {
  return (Progress){terminal, g_get_monotonic_time() + FIRST_DELAY_US, false};
}

void progress_show(Progress *progress, double share, int64_t n) {
  if (!progress->terminal || g_get_monotonic_time() < progress->next_time)
    return;
  char bar[BAR_WIDTH + 1] = "";
  for (int k = 0; k < BAR_WIDTH; k++)
    bar[k] = k < (int)(share * (double)BAR_WIDTH) ? '#' : '.';
  fprintf(progress->terminal, "\rtraining [%s] %3d%%  n = %" G_GINT64_FORMAT "\033[K", bar,
          (int)(share * 100), n);
  fflush(progress->terminal);
  progress->shown = true;
  progress->next_time = g_get_monotonic_time() + DELAY_US;
}

void progress_erase(Progress *progress) {
  if (progress->shown)
    fputs("\r\033[K", progress->terminal);
  progress->shown = false;
}
