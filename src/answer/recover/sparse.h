/* Finds few columns that span a vector, modulo a prime. It is quick, and now and then wrong. */
#ifndef MLA_ANSWER_RECOVER_SPARSE_H
#define MLA_ANSWER_RECOVER_SPARSE_H

#include "base/arena.h"

#include <stdint.h>

constexpr uint64_t RESIDUE_PRIME = 2147483629;

uint32_t residue_of(mpq_srcptr value);

/* `matrix` holds `columns` columns of `rows` residues, one after the other, and then the target.
 * Sets a bit of `chosen` for each of at most `limit` independent columns that span the target. They
 * are the fewest, unless the target's own coefficients tell which of them it needs; where those do
 * not, only subsets of up to `subset_limit` are tried. */
bool sparse_span(uint32_t *chosen, const uint32_t *matrix, size_t rows, size_t columns,
                 size_t limit, size_t subset_limit);

/* Of such a matrix, without its target. */
bool columns_are_independent(const uint32_t *matrix, size_t rows, size_t columns);

#endif
