#include "front/native/host/running.h"

#include <string.h>

Host *host_running;

Host *host_new(Arena *arena, const HostProgram *program) {
  Host *host = ARENA_NEW(arena, Host);
  host->program = *program;
  host->heap = heap_new(arena, program->memory_limit);
  /* The last slot takes results, so that the work for them is not optimised away. */
  host->slots = arena_own(arena, g_new0(ArgumentSlot, program->argument_count + 1), g_free);
  host->open_files =
      arena_own(arena, g_array_new(FALSE, FALSE, sizeof(OpenFile)), (GDestroyNotify)g_array_unref);
  process_warm_library();
  return host->heap ? host : nullptr;
}

static void *first_key(const Host *host, size_t index) {
  return (char *)host->slots[index].array +
         host->program.origin * host->program.arguments[index].element.size;
}

static void pass_argument(Host *host, size_t index) {
  const HostArgument *argument = &host->program.arguments[index];
  const Keys *keys = &host->run->arguments[index];
  void *target = &host->slots[index];
  if (argument->is_array) {
    /* The zero after the last key closes a string. */
    size_t length = host->program.origin + keys->length + 1;
    host->slots[index].array = memory_take(length * argument->element.size, 0, true);
    target = first_key(host, index);
  }
  if (!element_write(argument->element, target, keys, argument->span, host->fault))
    guard_escape();
  for (size_t k = 0; argument->element.kind == ELEMENT_TEXT && k < keys->length; k++)
    ((char **)target)[k] = memory_copy_text(keys->texts[k], strlen(keys->texts[k]));
}

static void pass_arguments(Host *host, bool for_prepare) {
  for (size_t k = 0; k < host->program.argument_count; k++)
    if (host->program.arguments[k].for_prepare == for_prepare)
      pass_argument(host, k);
}

static void seed(Host *host, uint64_t value) {
  host->seed = value;
  host->random = (Random){value};
  host->draws = host->clock = 0;
  host->used_chance = false;
}

static void perform(Host *host, Phase phase) {
  host->phase = phase;
  if (host->program.phases[phase])
    host->program.phases[phase](host->slots);
}

static void return_to_pristine(Host *host) {
  const HostProgram *program = &host->program;
  g_clear_pointer(&host->ready, snapshot_free);
  process_close_files(host);
  heap_empty(host->heap);
  if (host->pristine)
    snapshot_restore(host->pristine);
  else if (program->phases[PHASE_CONSTRUCT] || program->phases[PHASE_PREPARE])
    host->pristine = snapshot_new(program->globals, program->global_count, false);
}

static void get_ready(Host *host) {
  const HostProgram *program = &host->program;
  return_to_pristine(host);
  seed(host, host->run->supply->seed);
  perform(host, PHASE_CONSTRUCT);
  /* A global generator that seeds itself must do so for each run, or all runs would be one. */
  host->constructs_each_run = host->used_chance;
  if (host->constructs_each_run && program->phases[PHASE_PREPARE])
    guard_stop("a global's constructor draws a random number, which 'prepare' would fix for all "
               "runs; seed that generator in 'setup'");
  if (host->constructs_each_run)
    return_to_pristine(host);
  pass_arguments(host, true);
  perform(host, PHASE_PREPARE);

  g_autofree Region *regions = g_new(Region, program->global_count + 1);
  regions[0] = heap_used(host->heap);
  for (size_t k = 0; k < program->global_count; k++)
    regions[k + 1] = program->globals[k];
  host->ready = snapshot_new(regions, program->global_count + 1, true);
  process_keep_library(host);
  host->ready_heap = regions[0].size;
  host->prepared_input = host->run->supply->input;
  host->prepared_n = host->run->n;
}

static bool is_ready(const Host *host) {
  return host->ready &&
         (!host->program.phases[PHASE_PREPARE] ||
          (host->prepared_input == host->run->supply->input && host->prepared_n == host->run->n));
}

static void run_checked(Host *host) {
  size_t index = host->program.checked, length = host->run->arguments[index].length;
  Element element = host->program.arguments[index].element;
  uint64_t digest = element_digest(element, first_key(host, index), length);
  perform(host, PHASE_RUN);
  if (!element_is_sorted(element, first_key(host, index), length, digest)) {
    fault_set(host->fault, STATUS_FAULT, host->program.check,
              "the run did not leave its keys in ascending order");
    guard_escape();
  }
}

static void run_once(Host *host) {
  if (is_ready(host)) {
    heap_cut_back(host->heap, host->ready_heap);
    snapshot_restore(host->ready);
  } else {
    get_ready(host);
  }
  host->ticks = 0;
  process_reset_library(host);
  seed(host, host->run->seed);
  if (host->constructs_each_run)
    perform(host, PHASE_CONSTRUCT);
  pass_arguments(host, false);
  perform(host, PHASE_SETUP);
  memset(host->program.counters, 0, host->program.counter_count * sizeof(uint64_t));
  host->threw = false;
  if (host->program.word)
    host->program.word->length = 0;
  if (host->program.check.source)
    run_checked(host);
  else
    perform(host, PHASE_RUN);
  if (host->threw && !host->program.catches)
    guard_stop("an exception was caught inside a library, across which counts cannot be kept");
}

bool host_run(Host *host, const Run *run, Fault *fault) {
  host->run = run;
  host->fault = fault;
  return guard_call(host, run_once);
}
