#include "train/workers.h"

#include "train/ledger.h"
#include "train/message.h"

#include <errno.h>
#include <glib-unix.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr int POLL_MS = 100;

constexpr size_t IDLE = SIZE_MAX;

/* What a worker is doing, alone on its cache line. */
typedef struct {
  alignas(128) atomic_size_t chunk;
  volatile uint64_t first_run, run; /* the former is the first whose sums it has not sent */
} WorkerStatus;

typedef struct {
  atomic_size_t next_chunk, end_chunk;
  WorkerStatus slots[];
} SharedState;

typedef struct {
  pid_t process; /* 0 once it has ended */
  FILE *pipe;
} Worker;

struct Workers {
  const Batch *batches;
  const Chunk *chunks;
  uint64_t seed;
  size_t rank;
  SharedState *shared;
  size_t shared_bytes;
  Worker *items;
  size_t count;
};

typedef struct {
  const Workers *workers;
  WorkerStatus *slot;
  FILE *pipe;
} WorkerThread;

/* Sends what was done of the chunk within a second or so, and leaves the rest in it. */
static bool work_on(const WorkerThread *own, Chunk *rest) {
  g_autoptr(Arena) scratch = arena_new();
  g_autoptr(GByteArray) records = g_byte_array_sized_new(2 * sizeof(Failure) + PATH_MAX);
  const Workers *workers = own->workers;
  Failure failure;
  Batch sums = workers->batches[rest->batch];
  Chunk done = *rest;
  own->slot->first_run = done.first_run;
  bool counted = chunk_count(scratch, &sums, &done, workers->seed, &own->slot->run, &failure);
  if (counted)
    record_sums(records, done, &sums);
  else
    record_failure(records, &failure, workers->rank);
  rest->first_run = done.end_run;
  bool sent = message_write(own->pipe, records->data, records->len);
  if (!counted || !sent) {
    own->slot->chunk = IDLE;
    _exit(0);
  }
  return rest->first_run < rest->end_run;
}

static void *work_on_chunks(void *data) {
  const WorkerThread *own = data;
  SharedState *shared = own->workers->shared;
  for (size_t index; (index = atomic_fetch_add(&shared->next_chunk, 1)) < shared->end_chunk;) {
    Chunk rest = own->workers->chunks[index];
    own->slot->first_run = own->slot->run = rest.first_run;
    own->slot->chunk = index;
    while (work_on(own, &rest))
      continue;
  }
  own->slot->chunk = IDLE;
  _exit(0);
}

/* The work is on a thread only to get a stack of a known size. Signals are left to that thread. */
[[noreturn]] static void work(const Workers *workers, WorkerStatus *slot, int descriptor,
                              pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  WorkerThread own = {workers, slot, getppid() == parent ? fdopen(descriptor, "wb") : nullptr};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, RUN_STACK_BYTES);
  pthread_attr_setguardsize(&attributes, RUN_STACK_BYTES / 4);
  pthread_t thread;
  sigset_t all;
  sigfillset(&all);
  /* After a crash, even a buffer may be more than malloc can give. */
  if (own.pipe && setvbuf(own.pipe, nullptr, _IONBF, 0) == 0 &&
      pthread_create(&thread, &attributes, work_on_chunks, &own) == 0) {
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    pthread_join(thread, nullptr);
  }
  _exit(0);
}

static bool start_worker(Workers *workers) {
  int ends[2];
  /* A process that the program starts must not keep the pipe open. */
  if (!g_unix_open_pipe(ends, FD_CLOEXEC, nullptr))
    return false;
  WorkerStatus *slot = &workers->shared->slots[workers->count];
  slot->chunk = IDLE;
  pid_t parent = getpid(), process = fork();
  if (process == 0) {
    close(ends[0]);
    work(workers, slot, ends[1], parent);
  }
  close(ends[1]);
  if (process < 0) {
    close(ends[0]);
    return false;
  }
  FILE *stream = fdopen(ends[0], "rb");
  /* Nothing may wait in a buffer, where poll would not see it. */
  setvbuf(stream, nullptr, _IONBF, 0);
  workers->items[workers->count++] = (Worker){process, stream};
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

static void end_all(void *object) {
  Workers *workers = object;
  for (size_t k = 0; k < workers->count; k++)
    if (workers->items[k].process)
      kill(workers->items[k].process, SIGKILL);
  for (size_t k = 0; k < workers->count; k++)
    if (workers->items[k].process)
      end_worker(&workers->items[k]);
  if (workers->shared_bytes)
    munmap(workers->shared, workers->shared_bytes);
}

Workers *workers_start(Arena *arena, const Batch *batches, const Chunk *chunks, size_t count,
                       const TrainOptions *options) {
  size_t wanted = MIN(options->workers, count);
  Workers *workers = ARENA_NEW(arena, Workers);
  *workers = (Workers){.batches = batches,
                       .chunks = chunks,
                       .seed = options->seed,
                       .rank = options->cluster ? options->cluster->rank : 0,
                       .shared_bytes = sizeof(SharedState) + wanted * sizeof(WorkerStatus),
                       .items = ARENA_ARRAY(arena, Worker, wanted)};
  workers->shared = mmap(nullptr, workers->shared_bytes, PROT_READ | PROT_WRITE,
                         MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (workers->shared == MAP_FAILED) {
    /* No worker can start then, which workers_collect reports. */
    workers->shared = ARENA_NEW(arena, SharedState);
    workers->shared_bytes = wanted = 0;
  }
  workers->shared->end_chunk = count;
  /* Else a worker would write out again what waits in a buffer. */
  fflush(nullptr);
  while (workers->count < wanted && start_worker(workers))
    continue;
  return arena_own(arena, workers, end_all);
}

/* The worker closed its pipe. Unless it had nothing in hand, its run ended it. */
static void record_end(Workers *workers, size_t index, GByteArray *records) {
  int status = end_worker(&workers->items[index]);
  const WorkerStatus *slot = &workers->shared->slots[index];
  if (slot->chunk == IDLE)
    return;
  bool was_killed =
      WIFSIGNALED(status) && (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGTERM);
  Failure failure = {.batch = workers->chunks[slot->chunk].batch,
                     .first_run = slot->first_run,
                     .run = slot->run,
                     .blames_run = !was_killed};
  if (was_killed)
    fault_set(&failure.fault, STATUS_FAULT, NO_SPAN,
              "a worker was killed, by a user or for lack of memory");
  else if (WIFSIGNALED(status))
    fault_set(&failure.fault, STATUS_FAULT, NO_SPAN, "the run was ended by a signal: %s",
              g_strsignal(WTERMSIG(status)));
  else
    fault_set(&failure.fault, STATUS_FAULT, NO_SPAN, "the run ended its process, with status %d",
              WEXITSTATUS(status));
  record_failure(records, &failure, workers->rank);
}

bool workers_collect(Workers *workers, GByteArray *records) {
  g_autofree struct pollfd *pipes = g_new(struct pollfd, workers->count);
  bool any_runs = false;
  for (size_t k = 0; k < workers->count; k++) {
    const Worker *worker = &workers->items[k];
    pipes[k] = (struct pollfd){worker->process ? fileno(worker->pipe) : -1, POLLIN, 0};
    any_runs |= worker->process != 0;
  }
  size_t untaken = workers->shared->next_chunk;
  if (!any_runs && untaken < workers->shared->end_chunk) {
    Failure failure = {.batch = workers->chunks[untaken].batch,
                       .first_run = workers->chunks[untaken].first_run};
    fault_set(&failure.fault, STATUS_FAULT, NO_SPAN,
              "no worker process could be started or kept running; a limit on processes or on "
              "address space (ulimit) may be too low");
    record_failure(records, &failure, workers->rank);
  }
  if (any_runs)
    poll(pipes, workers->count, POLL_MS);
  for (size_t k = 0; k < workers->count; k++)
    if (pipes[k].revents && !message_read(workers->items[k].pipe, records))
      record_end(workers, k, records);
  return any_runs;
}

void workers_stop_at(Workers *workers, const Failure *failure) {
  size_t end = workers->shared->end_chunk;
  while (end && !chunk_is_before(workers->chunks[end - 1], failure))
    end--;
  workers->shared->end_chunk = end;
}
