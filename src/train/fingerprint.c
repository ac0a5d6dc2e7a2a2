#include "train/fingerprint.h"

static void add_subject(GChecksum *checksum, const PlanSubject *planned, size_t input_count) {
  const Subject *subject = planned->subject;
  for (size_t k = 0; k < subject->grammar->listing_count; k++)
    g_checksum_update(checksum, (const guchar *)subject->grammar->listings[k].text, -1);
  g_checksum_update(checksum, (const guchar *)(subject->digest ? subject->digest : ";"), -1);
  for (size_t k = 0; k < input_count; k++)
    input_checksum(planned->pairs[k].given, checksum);
}

const char *plan_fingerprint(Arena *arena, const Plan *plan, uint64_t seed) {
  g_autoptr(GChecksum) checksum = g_checksum_copy(plan->texts);
  g_checksum_update(checksum, (const guchar *)&seed, sizeof seed);
  g_autoptr(GMappedFile) program = g_mapped_file_new("/proc/self/exe", FALSE, nullptr);
  if (program)
    g_checksum_update(checksum, (const guchar *)g_mapped_file_get_contents(program),
                      (gssize)g_mapped_file_get_length(program));
  for (size_t a = 0; a < plan->model.analysis_count; a++) {
    g_checksum_update(checksum, (const guchar *)&plan->analyses[a].budget, sizeof(double));
    for (size_t s = 0; s < plan->model.analyses[a].subject_count; s++)
      add_subject(checksum, &plan->analyses[a].subjects[s], plan->model.analyses[a].input_count);
  }
  return arena_text(arena, g_checksum_get_string(checksum));
}
