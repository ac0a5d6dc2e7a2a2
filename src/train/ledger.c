#include "train/ledger.h"

#include <string.h>

/* `size` bytes follow it: sums, or a failure, or nothing if another record has these runs' sums. */
typedef struct {
  uint64_t batch, first_run, end_run, size;
  uint64_t failed_rank; /* from 1; 0 unless it is a failure */
} RecordHeader;

/* The cell, the extremes and the levels follow it. */
typedef struct {
  uint64_t keys, writer_work, level_width, level_count;
} SumsHead;

typedef struct {
  uint64_t first, end;
} Range;

struct Ledger {
  Arena *arena;
  Batch *batches;
  GArray **summed; /* by batch: ranges of runs that do not touch, in order */
  size_t count, rank;
  size_t complete; /* the batches before this one have all their runs */
  double work, work_done;
  bool failed;
  Failure failure;
};

static void append(GByteArray *out, const void *bytes, size_t size) {
  if (size)
    g_byte_array_append(out, bytes, (guint)size);
}

void record_sums(GByteArray *out, Chunk chunk, const Batch *sums) {
  SumsHead own = {sums->keys, sums->writer_work, sums->levels.width, sums->levels.count};
  size_t cell = cell_bytes(&sums->trainee->shape),
         extremes = sums->trainee->watches.count * sizeof(double);
  size_t levels = own.level_width * own.level_count * sizeof(uint64_t);
  append(out,
         &(RecordHeader){chunk.batch, chunk.first_run, chunk.end_run,
                         sizeof own + cell + extremes + levels, 0},
         sizeof(RecordHeader));
  append(out, &own, sizeof own);
  append(out, sums->cell, cell);
  append(out, sums->extremes, extremes);
  append(out, sums->levels.sums, levels);
}

void record_failure(GByteArray *out, const Failure *failure, size_t rank) {
  const char *path = failure->fault.span.source ? failure->fault.span.source->path : "";
  append(out, &(RecordHeader){.size = sizeof *failure + strlen(path) + 1, .failed_rank = rank + 1},
         sizeof(RecordHeader));
  append(out, failure, sizeof *failure);
  append(out, path, strlen(path) + 1);
}

Ledger *ledger_new(Arena *scratch, Arena *arena, Batch *batches, size_t count, size_t rank) {
  Ledger *ledger = ARENA_NEW(scratch, Ledger);
  *ledger = (Ledger){.arena = arena,
                     .batches = batches,
                     .summed = ARENA_ARRAY(scratch, GArray *, count),
                     .count = count,
                     .rank = rank};
  for (size_t b = 0; b < count; b++) {
    batch_clear(&batches[b], arena);
    ledger->summed[b] =
        arena_own(scratch, g_array_new(FALSE, FALSE, sizeof(Range)), (GDestroyNotify)g_array_unref);
    ledger->work += chunk_work(batches, (Chunk){b, batches[b].first_run, batches[b].runs});
  }
  return ledger;
}

static void note_failure(Ledger *ledger, const Failure *failure) {
  const Failure *first = &ledger->failure;
  if (!ledger->failed ||
      chunk_is_before((Chunk){.batch = failure->batch, .first_run = failure->first_run}, first))
    ledger->failure = *failure;
  ledger->failed = true;
}

/* Another rank's place in a source means nothing here until that file is read again. */
static void absorb_failure(Ledger *ledger, const guint8 *bytes, size_t rank) {
  Failure failure;
  memcpy(&failure, bytes, sizeof failure);
  Span *span = &failure.fault.span;
  const char *problem = nullptr;
  if (rank != ledger->rank && span->source) {
    span->source = source_read(ledger->arena, (const char *)bytes + sizeof failure, &problem);
    *span = span->source && span->end <= span->source->length ? *span : NO_SPAN;
  }
  note_failure(ledger, &failure);
}

static void absorb_sums(Ledger *ledger, RecordHeader head, const guint8 *bytes) {
  Batch *batch = &ledger->batches[head.batch];
  const Trainee *trainee = batch->trainee;
  /* A copy, for the sake of alignment. */
  g_autofree SumsHead *own = g_memdup2(bytes, head.size);
  const Cell *cell = (const Cell *)(own + 1);
  double *extremes = (double *)((char *)(own + 1) + cell_bytes(&trainee->shape));
  Levels levels = {.sums = (uint64_t *)(extremes + trainee->watches.count),
                   .width = own->level_width,
                   .count = own->level_count};
  batch->keys += own->keys;
  batch->writer_work += own->writer_work;
  extremes_merge(batch->extremes, trainee->watches, extremes);
  Failure failure = {.batch = head.batch};
  if (!(cell_merge(batch->cell, &trainee->shape, cell) &&
        (!levels.count || levels_add(ledger->arena, &batch->levels, 1, &levels))) &&
      !chunk_overflowed(batch, &failure))
    note_failure(ledger, &failure);
}

static void add_range(GArray *ranges, Range range) {
  guint at = ranges->len;
  while (at && g_array_index(ranges, Range, at - 1).first >= range.first)
    at--;
  if (at < ranges->len && g_array_index(ranges, Range, at).first == range.end) {
    range.end = g_array_index(ranges, Range, at).end;
    g_array_remove_index(ranges, at);
  }
  if (at && g_array_index(ranges, Range, at - 1).end == range.first)
    g_array_index(ranges, Range, at - 1).end = range.end;
  else
    g_array_insert_val(ranges, at, range);
}

static uint64_t first_missing(const Ledger *ledger, size_t batch) {
  const GArray *ranges = ledger->summed[batch];
  uint64_t first = ledger->batches[batch].first_run;
  return ranges->len && g_array_index(ranges, Range, 0).first == first
             ? g_array_index(ranges, Range, 0).end
             : first;
}

void ledger_absorb(Ledger *ledger, const GByteArray *records) {
  for (size_t at = 0; at < records->len;) {
    RecordHeader head;
    memcpy(&head, records->data + at, sizeof head);
    const guint8 *bytes = records->data + at + sizeof head;
    at += sizeof head + head.size;
    if (head.failed_rank) {
      absorb_failure(ledger, bytes, head.failed_rank - 1);
      continue;
    }
    if (head.size)
      absorb_sums(ledger, head, bytes);
    add_range(ledger->summed[head.batch], (Range){head.first_run, head.end_run});
    ledger->work_done +=
        chunk_work(ledger->batches, (Chunk){head.batch, head.first_run, head.end_run});
  }
  while (ledger->complete < ledger->count &&
         first_missing(ledger, ledger->complete) == ledger->batches[ledger->complete].runs)
    ledger->complete++;
}

void ledger_write(const Ledger *ledger, GByteArray *out) {
  g_byte_array_set_size(out, 0);
  /* Sums that have overflowed are useless, and will do so again. */
  size_t spoilt =
      ledger->failed && ledger->failure.fault.too_large ? ledger->failure.batch : ledger->count;
  for (size_t b = 0; b < spoilt; b++)
    for (guint k = 0; k < ledger->summed[b]->len; k++) {
      Range range = g_array_index(ledger->summed[b], Range, k);
      if (k == 0)
        record_sums(out, (Chunk){b, range.first, range.end}, &ledger->batches[b]);
      else
        append(out, &(RecordHeader){.batch = b, .first_run = range.first, .end_run = range.end},
               sizeof(RecordHeader));
    }
}

Chunk *ledger_gaps(Arena *arena, const Ledger *ledger, size_t *count) {
  Chunk *gaps = nullptr;
  *count = 0;
  for (size_t b = ledger->complete; b < ledger->count; b++) {
    const GArray *ranges = ledger->summed[b];
    for (guint k = 0; k <= ranges->len; k++) {
      Chunk gap = {b, k ? g_array_index(ranges, Range, k - 1).end : ledger->batches[b].first_run,
                   k < ranges->len ? g_array_index(ranges, Range, k).first
                                   : ledger->batches[b].runs};
      if (gap.first_run < gap.end_run)
        *ARENA_PUSH(arena, gaps, *count) = gap;
    }
  }
  return gaps;
}

size_t ledger_first_open(const Ledger *ledger) {
  size_t batch = ledger->complete;
  if (batch == ledger->count || !ledger->failed)
    return batch;
  return chunk_is_before((Chunk){.batch = batch, .first_run = first_missing(ledger, batch)},
                         &ledger->failure)
             ? batch
             : ledger->count;
}

const Failure *ledger_failure(const Ledger *ledger) {
  return ledger->failed ? &ledger->failure : nullptr;
}

double ledger_progress(const Ledger *ledger) { return ledger->work_done / ledger->work; }
