/* A round on worker processes. Each takes the next chunk from a shared counter, and sends its cell
 * or its failure up a pipe. */
#include "train/chunk.h"
#include "train/progress.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { POLL_MS = 100 };

/* What a worker is doing, alone on its cache line. */
typedef struct {
  _Alignas(128) atomic_size_t chunk;
  volatile uint64_t run;
} Slot;

typedef struct {
  atomic_size_t next_chunk;
  Slot slots[];
} Shared;

/* A cell, its extremes and its levels follow it, or else a Failure. */
typedef struct {
  size_t chunk;
  size_t counted;
  uint64_t keys, writer_work;
  size_t level_width, level_count;
} Header;

typedef struct {
  pid_t process; /* 0 once it has ended */
  FILE *pipe;
} Worker;

typedef struct {
  Arena *arena;
  Batch *batches;
  const TrainOptions *options;
  const Chunk *chunks;
  size_t chunk_count;
  Shared *shared;
  Worker *workers;
  size_t worker_count;
  bool *finished;      /* by chunk */
  size_t unfinished;   /* the first such chunk */
  size_t failed_chunk; /* the first; chunk_count if none */
  Failure *failure;
  double share_done;
} Round;

static bool work_on_next_chunk(const Round *round, Slot *slot, FILE *pipe) {
  size_t index = atomic_fetch_add(&round->shared->next_chunk, 1);
  slot->chunk = index;
  if (index >= round->chunk_count)
    return false;
  g_autoptr(Arena) scratch = arena_new();
  Failure failure;
  ChunkSums sums = chunk_count(scratch, round->batches, round->chunks[index], round->options->seed,
                               &slot->run, &failure);
  fwrite(&(Header){index, sums.cell != NULL, sums.keys, sums.writer_work, sums.levels.width,
                   sums.levels.count},
         sizeof(Header), 1, pipe);
  const Trainee *trainee = round->batches[round->chunks[index].batch].trainee;
  if (sums.cell) {
    fwrite(sums.cell, cell_bytes(&trainee->shape), 1, pipe);
    fwrite(sums.extremes, sizeof(double), trainee->watches.count, pipe);
    if (sums.levels.count)
      fwrite(sums.levels.sums, sums.levels.width * sizeof(uint64_t), sums.levels.count, pipe);
  } else {
    fwrite(&failure, sizeof failure, 1, pipe);
  }
  return fflush(pipe) == 0 && sums.cell;
}

typedef struct {
  const Round *round;
  Slot *slot;
  FILE *pipe;
} Shift;

static void *work_on_chunks(void *data) {
  const Shift *shift = data;
  while (work_on_next_chunk(shift->round, shift->slot, shift->pipe))
    continue;
  _exit(0);
}

/* The work is on a thread only to get a stack of a known size. Signals are left to that thread. */
G_GNUC_NORETURN static void work(const Round *round, Slot *slot, int descriptor, pid_t parent) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  Shift shift = {round, slot, getppid() == parent ? fdopen(descriptor, "wb") : NULL};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, RUN_STACK_BYTES);
  pthread_attr_setguardsize(&attributes, RUN_STACK_BYTES / 4);
  pthread_t thread;
  sigset_t all;
  sigfillset(&all);
  /* After a crash, even a buffer may be more than malloc can give. */
  if (shift.pipe && setvbuf(shift.pipe, NULL, _IONBF, 0) == 0 &&
      pthread_create(&thread, &attributes, work_on_chunks, &shift) == 0) {
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    pthread_join(thread, NULL);
  }
  _exit(0);
}

static bool start_worker(Round *round) {
  int ends[2];
  if (pipe(ends) != 0)
    return false;
  Slot *slot = &round->shared->slots[round->worker_count];
  slot->chunk = round->chunk_count;
  pid_t parent = getpid(), process = fork();
  if (process == 0) {
    close(ends[0]);
    work(round, slot, ends[1], parent);
  }
  close(ends[1]);
  if (process < 0) {
    close(ends[0]);
    return false;
  }
  FILE *stream = fdopen(ends[0], "rb");
  /* Nothing may wait in a buffer, where poll would not see it. */
  setvbuf(stream, NULL, _IONBF, 0);
  round->workers[round->worker_count++] = (Worker){process, stream};
  return true;
}

static int end_worker(Worker *worker) {
  int status = 0;
  fclose(worker->pipe);
  while (waitpid(worker->process, &status, 0) < 0 && errno == EINTR)
    continue;
  worker->process = 0;
  return status;
}

static void record_failure(Round *round, size_t chunk, const Failure *failure) {
  round->shared->next_chunk = round->chunk_count;
  if (chunk < round->failed_chunk) {
    round->failed_chunk = chunk;
    *round->failure = *failure;
  }
}

/* The worker closed its pipe. Unless it had nothing in hand, its run ended it. */
static void record_end(Round *round, size_t index) {
  int status = end_worker(&round->workers[index]);
  const Slot *slot = &round->shared->slots[index];
  size_t chunk = slot->chunk;
  if (chunk >= round->chunk_count || round->finished[chunk] || chunk == round->failed_chunk)
    return;
  Failure failure = {.batch = round->chunks[chunk].batch, .run = slot->run, .blames_run = true};
  if (WIFSIGNALED(status))
    fault_set(&failure.fault, STATUS_FAULT, NO_SPAN, "the run was ended by a signal: %s",
              g_strsignal(WTERMSIG(status)));
  else
    fault_set(&failure.fault, STATUS_FAULT, NO_SPAN, "the run ended its process, with status %d",
              WEXITSTATUS(status));
  record_failure(round, chunk, &failure);
}

static bool receive_cell(Round *round, Header header, FILE *pipe) {
  size_t chunk = header.chunk;
  Failure failure = {.batch = round->chunks[chunk].batch};
  Batch *batch = &round->batches[failure.batch];
  const CellShape *shape = &batch->trainee->shape;
  Watches watches = batch->trainee->watches;
  g_autofree Cell *cell = g_malloc(cell_bytes(shape));
  g_autofree double *extremes = g_new(double, watches.count + 1);
  if (fread(cell, cell_bytes(shape), 1, pipe) != 1 ||
      fread(extremes, sizeof(double), watches.count, pipe) != watches.count)
    return false;
  size_t sum_count = header.level_width * header.level_count;
  g_autofree uint64_t *sums = g_new(uint64_t, sum_count + 1);
  if (fread(sums, sizeof *sums, sum_count, pipe) != sum_count)
    return false;
  Levels levels = {.sums = sums, .width = header.level_width, .count = header.level_count};
  extremes_merge(batch->extremes, watches, extremes);
  if (!(cell_merge(batch->cell, shape, cell) &&
        levels_add(round->arena, &batch->levels, 1, &levels)) &&
      !chunk_overflowed(batch, &failure))
    record_failure(round, chunk, &failure);
  batch->keys += header.keys;
  batch->writer_work += header.writer_work;
  round->finished[chunk] = true;
  round->share_done += round->chunks[chunk].share;
  while (round->unfinished < round->chunk_count && round->finished[round->unfinished])
    round->unfinished++;
  return true;
}

static bool receive(Round *round, FILE *pipe) {
  Header header;
  if (fread(&header, sizeof header, 1, pipe) != 1 || header.chunk >= round->chunk_count)
    return false;
  if (header.counted)
    return receive_cell(round, header, pipe);
  Failure failure;
  if (fread(&failure, sizeof failure, 1, pipe) != 1)
    return false;
  record_failure(round, header.chunk, &failure);
  return true;
}

/* Waits for every chunk before the first that fails. */
static void collect(Round *round) {
  g_autofree struct pollfd *pipes = g_new(struct pollfd, round->worker_count);
  Progress progress = progress_start(round->options->progress);
  while (round->unfinished < round->failed_chunk) {
    size_t running = 0;
    for (size_t k = 0; k < round->worker_count; k++) {
      const Worker *worker = &round->workers[k];
      pipes[k] = (struct pollfd){worker->process ? fileno(worker->pipe) : -1, POLLIN, 0};
      running += worker->process != 0;
    }
    size_t batch = round->chunks[round->unfinished].batch;
    if (running == 0) {
      Failure failure = {.batch = batch};
      fault_set(&failure.fault, STATUS_FAULT, NO_SPAN, "no worker process could be kept running");
      record_failure(round, round->unfinished, &failure);
      break;
    }
    progress_show(&progress, round->share_done, round->batches[batch].n);
    poll(pipes, round->worker_count, POLL_MS);
    for (size_t k = 0; k < round->worker_count; k++)
      if (pipes[k].revents && !receive(round, round->workers[k].pipe))
        record_end(round, k);
  }
  progress_erase(&progress);
}

bool train_round(Arena *arena, Batch *batches, size_t count, const TrainOptions *options,
                 Failure *failure) {
  g_autoptr(Arena) scratch = arena_new();
  Round round = {.arena = arena, .batches = batches, .options = options, .failure = failure};
  round.chunks = chunks_cut(scratch, batches, count, options->workers, &round.chunk_count);
  round.failed_chunk = round.chunk_count;
  round.finished = ARENA_ARRAY(scratch, bool, round.chunk_count);
  size_t wanted = MIN(options->workers, round.chunk_count);
  round.workers = ARENA_ARRAY(scratch, Worker, wanted);
  size_t shared_bytes = sizeof(Shared) + wanted * sizeof(Slot);
  round.shared =
      mmap(NULL, shared_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (round.shared == MAP_FAILED)
    g_error("out of memory");

  /* Else a worker would write out again what waits in a buffer. */
  fflush(NULL);
  while (round.worker_count < wanted && start_worker(&round))
    continue;
  for (size_t b = 0; b < count; b++) {
    batches[b].cell = cell_new(arena, &batches[b].trainee->shape, batches[b].n);
    batches[b].levels = (Levels){0};
    batches[b].extremes = extremes_new(arena, batches[b].trainee->watches);
  }
  collect(&round);
  for (size_t k = 0; k < round.worker_count; k++)
    if (round.workers[k].process)
      kill(round.workers[k].process, SIGKILL);
  for (size_t k = 0; k < round.worker_count; k++)
    if (round.workers[k].process)
      end_worker(&round.workers[k]);
  munmap(round.shared, shared_bytes);
  return round.failed_chunk == round.chunk_count;
}
