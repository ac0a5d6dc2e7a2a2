/* Keys, written as the numbers of a program's own types. */
#ifndef MLA_FRONT_NATIVE_HOST_ELEMENT_H
#define MLA_FRONT_NATIVE_HOST_ELEMENT_H

#include "base/diagnostics.h"
#include "input/keys.h"

typedef enum {
  ELEMENT_UNKNOWN,
  ELEMENT_SIGNED,
  ELEMENT_UNSIGNED,
  ELEMENT_CHAR, /* a plain char, which holds a byte whichever its sign */
  ELEMENT_BOOL,
  ELEMENT_REAL,
  ELEMENT_TEXT, /* char * */
} ElementKind;

typedef struct {
  ElementKind kind;
  size_t size; /* 1, 2, 4, 8 or 16 bytes; a real has 4, 8 or those of a long double */
} Element;

/* Of an unknown kind, unless there is such a type. */
Element element_of(ElementKind kind, size_t size);
/* By its name in C, such as "unsigned long" or "char *". */
Element element_named(const char *name);
const char *element_name(Element element);

/* Fails, blaming `span`, if the type cannot hold a key. A real may be rounded to a float. Texts are
 * not copied. */
[[nodiscard]] bool element_write(Element element, void *array, const Keys *keys, Span span,
                                 Fault *fault);

/* Whether an array holds in ascending order what it held when `digest` was taken. */
uint64_t element_digest(Element element, const void *array, size_t length);
bool element_is_sorted(Element element, const void *array, size_t length, uint64_t digest);

#endif
