/* What mla offers to the C and C++ programs that it runs. Including it is optional. */
#ifndef MLA_H
#define MLA_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* 64 random bits, from the run's seed. */
uint64_t mla_random(void);

/* Appends UTF-8 text to the word of an encoding. It does nothing in `prepare` and `setup`, or if
 * the program is analyzed for itself. */
void mla_emit(const char *text);

/* Ends the analysis with this message, as a mistake in the spec or its input. */
void mla_refuse(const char *reason);

/* Fills an array of any integer or floating type, from index 0, with the keys of a fresh input of
 * the current size. Gives their number. */
#define mla_draw(keys)                                                                             \
  mla_draw_keys((keys), sizeof *(keys), (__typeof__(*(keys)))0.5 > 0, (__typeof__(*(keys)))-1 < 1)
/* The number of keys that it will write. */
#define mla_draw_length() mla_draw_keys(NULL, 0, 0, 0)
size_t mla_draw_keys(void *keys, size_t size, int keeps_half, int keeps_sign);

#ifdef __cplusplus
}
#endif

#endif
