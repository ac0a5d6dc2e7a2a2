#include "model/packing.h"

constexpr int DIGIT_BITS = 7;
constexpr int MORE = 1 << DIGIT_BITS;
constexpr int WIDE_BITS = 128;

/* One walk over a cell serves both directions. */
typedef struct {
  GByteArray *out; /* null when reading */
  const guint8 *at, *end;
  bool failed;
} Stream;

static Wide read_number(Stream *stream) {
  Wide value = 0;
  for (unsigned shift = 0; stream->at < stream->end && shift < WIDE_BITS; shift += DIGIT_BITS) {
    value |= (Wide)(*stream->at & (MORE - 1)) << shift;
    if (*stream->at++ < MORE)
      return value;
  }
  stream->failed = true;
  return 0;
}

static void pass_wide(Stream *stream, Wide *number) {
  if (!stream->out) {
    *number = read_number(stream);
    return;
  }
  Wide rest = *number;
  do {
    guint8 byte = (guint8)((rest & (MORE - 1)) | (rest >= MORE ? MORE : 0));
    g_byte_array_append(stream->out, &byte, 1);
  } while (rest >>= DIGIT_BITS);
}

static void pass_words(Stream *stream, uint64_t *words, size_t count) {
  for (size_t k = 0; k < count; k++) {
    Wide number = words[k];
    pass_wide(stream, &number);
    words[k] = (uint64_t)number;
    stream->failed |= number != words[k];
  }
}

static void pass_cell(Stream *stream, Cell *cell, const CellShape *shape) {
  pass_words(stream, &cell->runs, 1);
  pass_words(stream, cell->weights, CELL_GROUPS);
  for (Wide *sum = cell->data; sum < cell_products(cell, shape, shape->tracked_count); sum++)
    pass_wide(stream, sum);
  pass_words(stream, &cell->kept_count, 1);
  stream->failed |= cell->kept_count != MIN(cell->runs, CELL_KEPT);
  for (size_t k = 0; !stream->failed && k < cell->kept_count; k++) {
    pass_words(stream, &cell->kept_hashes[k], 1);
    pass_words(stream, cell_kept(cell, shape, k), shape->free_count);
  }
}

char *cell_pack(Arena *arena, const Cell *cell, const CellShape *shape) {
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  g_autofree Cell *copy = g_memdup2(cell, cell_bytes(shape));
  pass_cell(&(Stream){.out = bytes}, copy, shape);
  return arena_own(arena, g_base64_encode(bytes->data, bytes->len), g_free);
}

Cell *cell_unpack(Arena *arena, const char *text, const CellShape *shape, int64_t n) {
  gsize length = 0;
  g_autofree guint8 *bytes = g_base64_decode(text, &length);
  /* Each sum takes a byte at least, so a short text cannot ask for much memory. */
  if (cell_bytes(shape) > sizeof(Cell) + 2 * sizeof(Wide) * length)
    return nullptr;
  Cell *cell = cell_new(arena, shape, n);
  Stream stream = {.at = bytes, .end = bytes + length};
  pass_cell(&stream, cell, shape);
  Wide weight = 0;
  for (size_t group = 0; group < CELL_GROUPS; group++)
    weight += cell->weights[group];
  bool sound = cell->runs > 0 && cell->runs <= weight && weight <= INT64_MAX;
  return sound && !stream.failed && stream.at == stream.end ? cell : nullptr;
}
