/* Catches a program's crashes and endless loops.
 *
 * Checking a budget on every cycle would slow tight loops by more than counting does, so a timer
 * stands in for it. Time decides only whether there is a fault, never a count. */
#include "front/native/host/demangle.h"
#include "front/native/host/running.h"

#include <fcntl.h>
#include <math.h>
#include <sys/time.h>
#include <unistd.h>

constexpr int TICKS_PER_SECOND = 10;
constexpr int LEAST_IDLE_SECONDS = 4;
constexpr int STOPPED = -1;
constexpr int HANDLER_STACK_BYTES = 1 << 18;

/* A run gets a nanosecond for each instruction of its limit. */
constexpr double instructions_per_second = 1e9;
/* No signal has this number. */
constexpr int stack_overflow = NSIG;

/* Preparation serves many runs, and may take as long as several. */
static double seconds_allowed(const Host *host) {
  return (double)host->run->step_limit / instructions_per_second *
         (host->phase == PHASE_PREPARE ? 20 : 1);
}

static void on_tick(int signal) {
  Host *host = host_running;
  alarm(1);
  if (!host)
    return;
  host->idle_seconds = 0;
  if (++host->ticks > ceil(seconds_allowed(host) * (double)TICKS_PER_SECOND))
    siglongjmp(host->escape, signal);
}

/* A second has passed without a tick. A program that waits for ever uses no processor time. */
static void on_idle_second(int signal) {
  Host *host = host_running;
  alarm(1);
  if (host && ++host->idle_seconds > fmax(LEAST_IDLE_SECONDS, 10 * seconds_allowed(host)))
    siglongjmp(host->escape, signal);
}

static void on_crash(int number, siginfo_t *info, void *context [[maybe_unused]]) {
  Host *host = host_running;
  if (!host) {
    signal(number, SIG_DFL);
    raise(number);
    return;
  }
  bool of_memory = number == SIGSEGV || number == SIGBUS;
  if (of_memory && host->ready && snapshot_admit(host->ready, info->si_addr, 1))
    return;
  uintptr_t depth = (uintptr_t)host->stack_start - (uintptr_t)info->si_addr;
  siglongjmp(host->escape, of_memory && depth > RUN_STACK_BYTES / 2 && depth < 2 * RUN_STACK_BYTES
                               ? stack_overflow
                               : number);
}

static void take_over_process(void) {
  static bool taken;
  if (taken)
    return;
  taken = true;
  int nowhere = open("/dev/null", O_RDWR);
  for (int stream = STDIN_FILENO; nowhere >= 0 && stream <= STDERR_FILENO; stream++)
    dup2(nowhere, stream);
  sigaltstack(&(stack_t){.ss_sp = g_malloc(HANDLER_STACK_BYTES), .ss_size = HANDLER_STACK_BYTES},
              nullptr);
  static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
  struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  for (size_t k = 0; k < G_N_ELEMENTS(crashes); k++)
    sigaction(crashes[k], &action, nullptr);
  action = (struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART | SA_ONSTACK};
  sigaction(SIGPROF, &action, nullptr);
  action.sa_handler = on_idle_second;
  sigaction(SIGALRM, &action, nullptr);
  alarm(1);
  struct timeval tick = {0, G_USEC_PER_SEC / TICKS_PER_SECOND};
  setitimer(ITIMER_PROF, &(struct itimerval){tick, tick}, nullptr);
}

static void describe(const Host *host, int cause) {
  Fault *fault = host->fault;
  const char *exception = cause == SIGABRT ? demangle_current_exception() : nullptr;
  if (exception)
    fault_set(fault, STATUS_FAULT, NO_SPAN, "the program did not catch an exception of type %s",
              exception);
  else if (cause == SIGPROF)
    fault_set(fault, STATUS_FAULT, NO_SPAN,
              "the program did not end within %g s of processor time; if it needs longer, raise "
              "'limit' in the analysis",
              (host->ticks - 1) / (double)TICKS_PER_SECOND);
  else if (cause == SIGALRM)
    fault_set(fault, STATUS_FAULT, NO_SPAN,
              "the program waited for %d s, as for a lock or for input; if it must wait longer, "
              "raise 'limit' in the analysis",
              host->idle_seconds - 1);
  else if (cause == stack_overflow)
    fault_set(fault, STATUS_FAULT, NO_SPAN, "the program overflowed its stack of %d MB",
              RUN_STACK_BYTES >> 20);
  else if (cause != STOPPED)
    fault_set(fault, STATUS_FAULT, NO_SPAN, "the program crashed: %s",
              cause == SIGFPE    ? "it divided by zero, or a quotient overflowed"
              : cause == SIGSEGV ? "it used memory that is not its own (segmentation fault)"
              : cause == SIGILL || cause == SIGTRAP
                  ? "it reached an illegal instruction, as when a function ends without its result"
                  : g_strsignal(cause));
  fault->overran = cause == SIGPROF;
  static const char *const phases[PHASE_COUNT] = {[PHASE_CONSTRUCT] =
                                                      " (in a global's constructor)",
                                                  [PHASE_PREPARE] = " (in 'prepare')",
                                                  [PHASE_SETUP] = " (in 'setup')",
                                                  [PHASE_RUN] = ""};
  if (!fault->span.source)
    g_strlcat(fault->message, phases[host->phase], sizeof fault->message);
}

bool guard_call(Host *host, void (*body)(Host *host)) {
  take_over_process();
  host->ticks = host->idle_seconds = 0;
  host->phase = PHASE_RUN;
  host->stack_start = __builtin_frame_address(0);
  int cause = sigsetjmp(host->escape, 0);
  if (cause == 0) {
    host_running = host;
    body(host);
  }
  host_running = nullptr;
  if (cause)
    describe(host, cause);
  return cause == 0;
}

void guard_escape(void) { siglongjmp(host_running->escape, STOPPED); }

void guard_stop(const char *format, ...) {
  char message[sizeof host_running->fault->message];
  va_list arguments;
  va_start(arguments, format);
  g_vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  fault_set(host_running->fault, STATUS_FAULT, NO_SPAN, "%s", message);
  guard_escape();
}
