/* One round: on this process's workers, in step with the other ranks, and into the checkpoint. */
#include "train/ledger.h"
#include "train/progress.h"
#include "train/workers.h"

constexpr int GATHERING_INTERVAL_US = 1000000;

/* Every rank cuts the same chunks, and takes its turn of them. */
static Chunk *own_chunks(Arena *arena, const Ledger *ledger, const Batch *batches,
                         const TrainOptions *options, size_t *count) {
  size_t gap_count = 0, total = 0;
  size_t rank = options->cluster ? options->cluster->rank : 0,
         ranks = options->cluster ? options->cluster->size : 1;
  const Chunk *gaps = ledger_gaps(arena, ledger, &gap_count);
  Chunk *chunks = chunks_cut(arena, batches, gaps, gap_count,
                             options->cluster ? ranks : options->workers, &total);
  *count = 0;
  for (size_t k = rank; k < total; k += ranks)
    chunks[(*count)++] = chunks[k];
  return chunks;
}

/* After this, all ranks have the same ledger, and so agree on whether the round is over. */
static void absorb(Ledger *ledger, GByteArray *records, const TrainOptions *options) {
  if (options->cluster && !cluster_gather(options->cluster, records)) {
    Failure failure = {};
    fault_set(&failure.fault, STATUS_FAULT, NO_SPAN, "the other ranks cannot be reached");
    record_failure(records, &failure, options->cluster->rank);
  }
  ledger_absorb(ledger, records);
  g_byte_array_set_size(records, 0);
}

bool train_round(Arena *arena, Batch *batches, size_t count, const TrainOptions *options,
                 Failure *failure) {
  g_autoptr(Arena) scratch = arena_new();
  g_autoptr(GByteArray) records = g_byte_array_new();
  Ledger *ledger =
      ledger_new(scratch, arena, batches, count, options->cluster ? options->cluster->rank : 0);
  GByteArray *kept = options->checkpoint ? checkpoint_next_round(options->checkpoint) : nullptr;
  absorb(ledger, kept && kept->len ? g_byte_array_append(records, kept->data, kept->len) : records,
         options);

  size_t chunk_count = 0;
  const Chunk *chunks = own_chunks(scratch, ledger, batches, options, &chunk_count);
  Workers *workers = workers_start(scratch, batches, chunks, chunk_count, options);
  Progress progress = progress_start(options->progress);
  int64_t gathering_time = g_get_monotonic_time() + GATHERING_INTERVAL_US;
  for (size_t open; (open = ledger_first_open(ledger)) < count;) {
    progress_show(&progress, ledger_progress(ledger), batches[open].n);
    if (workers_collect(workers, records) && options->cluster &&
        g_get_monotonic_time() < gathering_time)
      continue;
    absorb(ledger, records, options);
    gathering_time = g_get_monotonic_time() + GATHERING_INTERVAL_US;
    if (ledger_failure(ledger))
      workers_stop_at(workers, ledger_failure(ledger));
    if (kept && checkpoint_is_due(options->checkpoint)) {
      ledger_write(ledger, kept);
      checkpoint_write(options->checkpoint);
    }
  }
  progress_erase(&progress);
  if (kept)
    ledger_write(ledger, kept);
  if (ledger_failure(ledger))
    *failure = *ledger_failure(ledger);
  return !ledger_failure(ledger);
}
