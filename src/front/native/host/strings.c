/* String and memory functions, charged for each byte that a plain loop would visit. */
#include "front/native/host/hooks.h"
#include "front/native/host/running.h"

#include <ctype.h>
#include <string.h>

static size_t scanned(size_t bytes) {
  meter_add(METER_SCANNED, bytes);
  return bytes;
}

static size_t copied(size_t bytes) {
  meter_add(METER_COPIED, bytes);
  return bytes;
}

static size_t length_of(const char *text) { return scanned(strlen(text) + 1) - 1; }

static size_t length_at_most(const char *text, size_t most) {
  size_t length = strnlen(text, most);
  scanned(length + (length < most));
  return length;
}

static char *found_in(const char *text, char *found, size_t length) {
  scanned(found ? (size_t)(found - text) + length : strlen(text) + 1);
  return found;
}

static char *find_first(const char *text, int c) { return found_in(text, strchr(text, c), 1); }
static char *find_any(const char *text, const char *set) {
  return found_in(text, strpbrk(text, set), 1);
}

static char *find_last(const char *text, int c) {
  length_of(text);
  return strrchr(text, c);
}

static char *find_text(const char *text, const char *part) {
  return found_in(text, strstr(text, part), strlen(part));
}

static void *find_byte(const char *bytes, int c, size_t size) {
  char *found = memchr(bytes, c, size);
  scanned(found ? (size_t)(found - bytes) + 1 : size);
  return found;
}

static size_t span_in(const char *text, const char *set) {
  return scanned(strspn(text, set) + 1) - 1;
}

static size_t span_outside(const char *text, const char *set) {
  return scanned(strcspn(text, set) + 1) - 1;
}

constexpr int SMALLEST_PAGE = 4096;

static bool word_fits_page(const unsigned char *bytes) {
  return (uintptr_t)bytes % SMALLEST_PAGE <= SMALLEST_PAGE - sizeof(uint64_t);
}

/* As in the C library, a word may reach past the end of a text, but never into another page. */
__attribute__((no_sanitize("address"))) static inline uint64_t word_at(const unsigned char *bytes) {
  typedef uint64_t __attribute__((aligned(1), may_alias)) Unaligned;
  return GUINT64_FROM_LE(*(const Unaligned *)bytes);
}

/* Some number of leading bytes that are equal and do not end a text; most often, all of them. */
static inline size_t skip_equal(const unsigned char *a, const unsigned char *b, size_t most,
                                bool is_text) {
  const uint64_t ones = UINT64_MAX / UINT8_MAX;
  size_t k = 0;
  for (; most - k >= sizeof ones && word_fits_page(a + k) && word_fits_page(b + k);
       k += sizeof ones) {
    uint64_t word = word_at(a + k);
    uint64_t stops = (word ^ word_at(b + k)) | (is_text ? (word - ones) & ~word & ones << 7 : 0);
    if (stops)
      return k + (size_t)__builtin_ctzll(stops) / CHAR_BIT;
  }
  return k;
}

static inline int compare(const unsigned char *a, const unsigned char *b, size_t most, bool is_text,
                          bool folds) {
  size_t k = skip_equal(a, b, most, is_text);
  int difference = 0;
  for (bool goes_on = true; goes_on && k < most; k++) {
    difference = folds ? tolower(a[k]) - tolower(b[k]) : a[k] - b[k];
    /* Without a branch on the difference, which cannot be foreseen. */
    goes_on = !(difference | (is_text && !a[k]));
  }
  scanned(k);
  return difference;
}

static int compare_bytes(const void *a, const void *b, size_t size) {
  if (size == 0 || memcmp(a, b, size) != 0)
    return compare(a, b, size, false, false);
  scanned(size);
  return 0;
}

static int compare_at_most(const void *a, const void *b, size_t most) {
  return compare(a, b, most, true, false);
}

static int compare_folded_at_most(const void *a, const void *b, size_t most) {
  return compare(a, b, most, true, true);
}

static int compare_texts(const void *a, const void *b) {
  return compare(a, b, SIZE_MAX, true, false);
}
static int compare_folded(const void *a, const void *b) {
  return compare(a, b, SIZE_MAX, true, true);
}

static void *move_bytes(void *to, const void *from, size_t size) {
  return size ? memmove(to, from, copied(size)) : to;
}

static void *set_bytes(void *to, int value, size_t size) {
  return size ? memset(to, value, copied(size)) : to;
}

static void zero_bytes(void *to, size_t size) { set_bytes(to, 0, size); }

static char *copy_to_end(char *to, const char *from) {
  size_t length = strlen(from);
  return (char *)move_bytes(to, from, length + 1) + length;
}

static char *copy_text(char *to, const char *from) {
  return move_bytes(to, from, strlen(from) + 1);
}

static char *copy_padded(char *to, const char *from, size_t size) {
  return strncpy(to, from, copied(size));
}

static char *append_at_most(char *to, const char *from, size_t most) {
  size_t length = strnlen(from, most);
  char *end = move_bytes(to + length_of(to), from, length);
  set_bytes(end + length, '\0', 1);
  return to;
}

static char *append(char *to, const char *from) { return append_at_most(to, from, PTRDIFF_MAX); }

static char *next_token_from(char *text, const char *separators, char **rest) {
  const char *start = text ? text : *rest;
  char *token = strtok_r(text, separators, rest);
  scanned(start && *rest ? (size_t)(*rest - start) : 0);
  return token;
}

static char *next_token(char *text, const char *separators) {
  return next_token_from(text, separators, &host_running->token_rest);
}

const Hook string_hooks[] = {
    HOOK("strlen", length_of, HOOK_SCANS),
    HOOK("strnlen", length_at_most, HOOK_SCANS),
    HOOK("strchr", find_first, HOOK_SCANS),
    HOOK("strrchr", find_last, HOOK_SCANS),
    HOOK("strpbrk", find_any, HOOK_SCANS),
    HOOK("strstr", find_text, HOOK_SCANS),
    HOOK("memchr", find_byte, HOOK_SCANS),
    HOOK("strspn", span_in, HOOK_SCANS),
    HOOK("strcspn", span_outside, HOOK_SCANS),
    HOOK("strtok", next_token, HOOK_SCANS),
    HOOK("strtok_r", next_token_from, HOOK_SCANS),
    HOOK("memcmp", compare_bytes, HOOK_SCANS),
    HOOK("bcmp", compare_bytes, HOOK_SCANS),
    HOOK("strcmp", compare_texts, HOOK_SCANS),
    HOOK("strncmp", compare_at_most, HOOK_SCANS),
    HOOK("strcasecmp", compare_folded, HOOK_SCANS),
    HOOK("strncasecmp", compare_folded_at_most, HOOK_SCANS),
    HOOK("memcpy", move_bytes, HOOK_COPIES),
    HOOK("memmove", move_bytes, HOOK_COPIES),
    HOOK("memset", set_bytes, HOOK_COPIES),
    HOOK("bzero", zero_bytes, HOOK_COPIES),
    HOOK("strcpy", copy_text, HOOK_COPIES),
    HOOK("stpcpy", copy_to_end, HOOK_COPIES),
    HOOK("strncpy", copy_padded, HOOK_COPIES),
    HOOK("strcat", append, HOOK_SCANS | HOOK_COPIES),
    HOOK("strncat", append_at_most, HOOK_SCANS | HOOK_COPIES),
    {},
};
