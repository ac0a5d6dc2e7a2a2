/* Random numbers and fresh inputs, from the run's seed. Programs seed their own generators from the
 * clock, so it too starts at a time that the seed gives. */
#include "front/native/host/hooks.h"
#include "front/native/host/running.h"

#include <sys/time.h>
#include <time.h>

constexpr int NANOSECONDS = 1000000000;
constexpr int READING_NANOSECONDS = 1000;

static uint64_t next_bits(void) {
  host_running->used_chance = true;
  return random_bits(&host_running->random);
}

static long next_31_bits(void) { return (long)(next_bits() >> 33); }
static int next_int(void) { return (int)next_31_bits(); }
static uint32_t next_32_bits(void) { return (uint32_t)(next_bits() >> 32); }
static long next_signed(void) { return (int32_t)next_32_bits(); }
static double next_unit(void) { return (double)(next_bits() >> 11) * 0x1p-53; }
static uint32_t next_below(uint32_t count) { return count ? (uint32_t)(next_bits() % count) : 0; }

static ssize_t fill_bytes(unsigned char *bytes, size_t size) {
  for (size_t k = 0; k < size; k++)
    bytes[k] = (unsigned char)next_bits();
  return (ssize_t)size;
}

/* The same seed repeats the numbers within a run, but not from one run to the next. */
static void reseed(unsigned seed) {
  host_running->random = (Random){hash_combine(host_running->seed, seed)};
}

static int64_t read_nanoseconds(void) {
  Host *host = host_running;
  host->used_chance = true;
  host->clock += READING_NANOSECONDS;
  return (int64_t)((hash_mix(host->seed) >> 4) + host->clock);
}

static time_t read_seconds(time_t *copy) {
  time_t seconds = read_nanoseconds() / NANOSECONDS;
  if (copy)
    *copy = seconds;
  return seconds;
}

static clock_t read_clock(void) { return read_nanoseconds() / (NANOSECONDS / CLOCKS_PER_SEC); }

static int read_timespec(clockid_t clock [[maybe_unused]], struct timespec *time) {
  int64_t now = read_nanoseconds();
  *time = (struct timespec){now / NANOSECONDS, now % NANOSECONDS};
  return 0;
}

static int read_timeval(struct timeval *time) {
  int64_t now = read_nanoseconds() / (NANOSECONDS / G_USEC_PER_SEC);
  *time = (struct timeval){now / G_USEC_PER_SEC, now % G_USEC_PER_SEC};
  return 0;
}

/* mla.h describes the array's type by what it makes of a half and of minus one. */
static size_t draw_keys(void *array, size_t size, int keeps_half, int keeps_sign) {
  Host *host = host_running;
  if (!array)
    return host->run->arguments[host->program.argument_count].length;
  Element element = element_of(keeps_half   ? (size == 1 ? ELEMENT_BOOL : ELEMENT_REAL)
                               : size == 1  ? ELEMENT_CHAR
                               : keeps_sign ? ELEMENT_SIGNED
                                            : ELEMENT_UNSIGNED,
                               size);
  if (element.kind == ELEMENT_UNKNOWN)
    guard_stop("mla_draw takes an array of integers or reals");
  host->used_chance = true;
  Supply *supply = host->run->supply;
  const Keys *arguments = supply->draw(supply, (host->seed >> 2) + host->draws++, host->fault);
  const Keys *keys = arguments ? &arguments[host->program.argument_count] : nullptr;
  if (!keys || !element_write(element, array, keys, NO_SPAN, host->fault))
    guard_escape();
  return keys->length;
}

const Hook chance_hooks[] = {
    HOOK("mla_random", next_bits, HOOK_CHANCE),
    HOOK("mla_draw_keys", draw_keys, HOOK_CHANCE),
    HOOK("rand", next_int, HOOK_CHANCE),
    HOOK("random", next_31_bits, HOOK_CHANCE),
    HOOK("lrand48", next_31_bits, HOOK_CHANCE),
    HOOK("mrand48", next_signed, HOOK_CHANCE),
    HOOK("drand48", next_unit, HOOK_CHANCE),
    HOOK("arc4random", next_32_bits, HOOK_CHANCE),
    HOOK("arc4random_uniform", next_below, HOOK_CHANCE),
    HOOK("arc4random_buf", fill_bytes, HOOK_CHANCE),
    HOOK("getrandom", fill_bytes, HOOK_CHANCE),
    HOOK("getpid", next_int, HOOK_CHANCE),
    HOOK("_ZNSt13random_device9_M_getvalEv", next_32_bits, HOOK_CHANCE),
    HOOK("srand", reseed, 0),
    HOOK("srandom", reseed, 0),
    HOOK("srand48", reseed, 0),
    HOOK("time", read_seconds, HOOK_CHANCE),
    HOOK("clock", read_clock, HOOK_CHANCE),
    HOOK("clock_gettime", read_timespec, HOOK_CHANCE),
    HOOK("gettimeofday", read_timeval, HOOK_CHANCE),
    HOOK("_ZNSt6chrono*_clock3nowEv", read_nanoseconds, HOOK_CHANCE),
    {},
};
