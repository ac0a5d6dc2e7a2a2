#include "front/native/host/element.h"

#include "base/hash.h"

#include <float.h>
#include <math.h>
#include <string.h>

__extension__ typedef __int128 Signed128;

static const struct {
  const char *name;
  Element element;
} names[] = {
    {"char", {ELEMENT_CHAR, 1}},
    {"bool", {ELEMENT_BOOL, 1}},
    {"signed char", {ELEMENT_SIGNED, 1}},
    {"unsigned char", {ELEMENT_UNSIGNED, 1}},
    {"short", {ELEMENT_SIGNED, 2}},
    {"unsigned short", {ELEMENT_UNSIGNED, 2}},
    {"int", {ELEMENT_SIGNED, 4}},
    {"unsigned", {ELEMENT_UNSIGNED, 4}},
    {"long", {ELEMENT_SIGNED, 8}},
    {"unsigned long", {ELEMENT_UNSIGNED, 8}},
    {"__int128", {ELEMENT_SIGNED, 16}},
    {"unsigned __int128", {ELEMENT_UNSIGNED, 16}},
    {"float", {ELEMENT_REAL, sizeof(float)}},
    {"double", {ELEMENT_REAL, sizeof(double)}},
    {"long double", {ELEMENT_REAL, sizeof(long double)}},
    {"char *", {ELEMENT_TEXT, sizeof(char *)}},
};

const char *element_name(Element element) {
  for (size_t k = 0; k < G_N_ELEMENTS(names); k++)
    if (names[k].element.kind == element.kind && names[k].element.size == element.size)
      return names[k].name;
  return nullptr;
}

Element element_of(ElementKind kind, size_t size) {
  return element_name((Element){kind, size}) ? (Element){kind, size} : (Element){};
}

Element element_named(const char *name) {
  for (size_t k = 0; k < G_N_ELEMENTS(names); k++)
    if (g_str_equal(names[k].name, name))
      return names[k].element;
  return (Element){};
}

/* The whole numbers that a type holds without a gap, as far as keys go. */
static void whole_range(Element element, int64_t *least, int64_t *most) {
  size_t bits = 8 * element.size - (element.kind == ELEMENT_SIGNED);
  if (element.kind == ELEMENT_REAL)
    bits = element.size == sizeof(float)    ? FLT_MANT_DIG
           : element.size == sizeof(double) ? DBL_MANT_DIG
                                            : LDBL_MANT_DIG;
  *most = element.kind == ELEMENT_BOOL ? 1 : bits < 63 ? (INT64_C(1) << bits) - 1 : INT64_MAX;
  *least = element.kind == ELEMENT_CHAR                                     ? INT8_MIN
           : element.kind == ELEMENT_SIGNED || element.kind == ELEMENT_REAL ? -*most - 1
                                                                            : 0;
}

static bool refuse(Element element, const char *key, bool too_large, Span span, Fault *fault) {
  fault_set(fault, STATUS_MISTAKE, span,
            "the type '%s' cannot hold %s; ranks(...) gives small whole numbers in the same order",
            element_name(element), key);
  fault->too_large = too_large;
  return false;
}

static bool check_integers(Element element, const Keys *keys, Span span, Fault *fault) {
  int64_t least = 0, most = 0;
  whole_range(element, &least, &most);
  /* Ranges that end before a power of two allow one test for all keys. */
  uint64_t outside = 0, width = (uint64_t)most - (uint64_t)least;
  for (size_t k = 0; width != UINT64_MAX && k < keys->length; k++)
    outside |=
        ((uint64_t)keys->integers[k] - (uint64_t)least) & ~(width & (width + 1) ? 0xff : width);
  for (size_t k = 0; outside && k < keys->length; k++)
    if (keys->integers[k] < least || keys->integers[k] > most) {
      char key[32];
      g_snprintf(key, sizeof key, "%" G_GINT64_FORMAT, keys->integers[k]);
      return refuse(element, key, true, span, fault);
    }
  return true;
}

static bool check_reals(Element element, const Keys *keys, Span span, Fault *fault) {
  int64_t least = 0, most = 0;
  whole_range(element, &least, &most);
  for (size_t k = 0; k < keys->length; k++) {
    double key = keys->reals[k];
    if (element.kind == ELEMENT_REAL
            ? element.size > sizeof(float) || fabs(key) <= (double)FLT_MAX
            : key == floor(key) && key >= (double)least && key < (double)most + 1)
      continue;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return refuse(element, g_ascii_formatd(text, sizeof text, "%g", key), key == floor(key), span,
                  fault);
  }
  return true;
}

#define WRITE_AS(Type, Whole)                                                                      \
  do {                                                                                             \
    for (size_t k = 0; keys->type == KEYS_INTEGER && k < length; k++)                              \
      ((Type *)array)[k] = (Type)integers[k];                                                      \
    for (size_t k = 0; keys->type == KEYS_REAL && k < length; k++)                                 \
      ((Type *)array)[k] = (Type)(Whole)reals[k];                                                  \
  } while (0)

static void write_numbers(Element element, void *restrict array, const Keys *keys) {
  const int64_t *integers = keys->integers;
  const double *reals = keys->reals;
  size_t length = keys->length;
  if (element.size == sizeof(int64_t) &&
      (element.kind == ELEMENT_REAL) == (keys->type == KEYS_REAL))
    memcpy(array, integers, length * sizeof(int64_t));
  else if (element.kind == ELEMENT_REAL && element.size == sizeof(float))
    WRITE_AS(float, double);
  else if (element.kind == ELEMENT_REAL && element.size == sizeof(double))
    WRITE_AS(double, double);
  else if (element.kind == ELEMENT_REAL)
    WRITE_AS(long double, double);
  else if (element.size == sizeof(uint8_t))
    WRITE_AS(uint8_t, int64_t);
  else if (element.size == sizeof(uint16_t))
    WRITE_AS(uint16_t, int64_t);
  else if (element.size == sizeof(uint32_t))
    WRITE_AS(uint32_t, int64_t);
  else if (element.size == sizeof(uint64_t))
    WRITE_AS(uint64_t, int64_t);
  else
    WRITE_AS(Signed128, int64_t);
}

bool element_write(Element element, void *array, const Keys *keys, Span span, Fault *fault) {
  if (keys->length == 0)
    return true;
  if (keys->type == KEYS_TEXT && element.kind != ELEMENT_TEXT)
    return refuse(element, "text or a date", false, span, fault);
  if (keys->type != KEYS_TEXT && element.kind == ELEMENT_TEXT)
    return fault_set(fault, STATUS_MISTAKE, span,
                     "this parameter takes text keys, from column(...) or rows(...), but these are "
                     "numbers");
  if (keys->type == KEYS_TEXT)
    memcpy(array, keys->texts, keys->length * sizeof *keys->texts);
  else if ((keys->type == KEYS_REAL ? check_reals : check_integers)(element, keys, span, fault))
    write_numbers(element, array, keys);
  else
    return false;
  return true;
}

/* A long double holds every key, of whichever type. */
static long double number_at(Element element, const void *array, size_t k) {
  bool is_signed = element.kind == ELEMENT_SIGNED || (element.kind == ELEMENT_CHAR && CHAR_MIN < 0);
  if (element.kind == ELEMENT_REAL)
    return element.size == sizeof(float)    ? ((const float *)array)[k]
           : element.size == sizeof(double) ? ((const double *)array)[k]
                                            : ((const long double *)array)[k];
  switch (element.size) {
  case sizeof(uint8_t):
    return is_signed ? ((const int8_t *)array)[k] : ((const uint8_t *)array)[k];
  case sizeof(uint16_t):
    return is_signed ? ((const int16_t *)array)[k] : ((const uint16_t *)array)[k];
  case sizeof(uint32_t):
    return is_signed ? (int64_t)((const int32_t *)array)[k] : ((const uint32_t *)array)[k];
  case sizeof(uint64_t):
    return ((const int64_t *)array)[k];
  default:
    return (long double)((const Signed128 *)array)[k];
  }
}

uint64_t element_digest(Element element, const void *array, size_t length) {
  uint64_t digest = 0;
  for (size_t k = 0; k < length; k++) {
    uint64_t bits = 0;
    if (element.kind == ELEMENT_TEXT)
      bits = g_str_hash(((const char *const *)array)[k]);
    else if (element.size == sizeof(uint32_t))
      bits = ((const uint32_t *)array)[k];
    else
      memcpy(&bits, (const char *)array + k * element.size, MIN(element.size, sizeof bits));
    digest += hash_mix(bits);
  }
  return digest;
}

bool element_is_sorted(Element element, const void *array, size_t length, uint64_t digest) {
  const char *const *texts = array;
  for (size_t k = 1; k < length; k++)
    if (element.kind == ELEMENT_TEXT
            ? strcmp(texts[k - 1], texts[k]) > 0
            : number_at(element, array, k - 1) > number_at(element, array, k))
      return false;
  return element_digest(element, array, length) == digest;
}
