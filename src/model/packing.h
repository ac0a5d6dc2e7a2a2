/* A cell's numbers as compact text: unsigned LEB128, in base 64. */
#ifndef MLA_MODEL_PACKING_H
#define MLA_MODEL_PACKING_H

#include "model/cell.h"

char *cell_pack(Arena *arena, const Cell *cell, const CellShape *shape);
/* Returns null unless `text` is a sound cell of that shape. */
Cell *cell_unpack(Arena *arena, const char *text, const CellShape *shape, int64_t n);

#endif
