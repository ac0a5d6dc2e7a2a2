#include "front/mix/devices.h"

#include "base/file.h"
#include "front/mix/characters.h"

#include <errno.h>

constexpr int MEGABYTE_LIMIT = 256;
constexpr int SIZE_LIMIT = MEGABYTE_LIMIT << 20;
constexpr int LINE_LIMIT = 1 << 16;

typedef struct {
  int64_t number;
  const char *path; /* null without a file */
  FILE *file;       /* once it is opened for reading */
  GString *given;   /* what has been read from outside, in any run */
  size_t shown;     /* how much of the text any run has shown */
  size_t cut_line;  /* the first that was too long, or 0 */
  /* The rest belongs to the current run. */
  bool started;
  GString *contents; /* of a tape or disk, or the text written */
  size_t position;   /* in `contents`; for text, in `given` */
  size_t lines_read;
  bool is_written;
} Unit;

struct MixDevices {
  int64_t byte;
  MixConnections connections;
  bool started;
  Unit units[MIX_UNIT_COUNT];
};

#define FAULT(fault, ...) fault_set(fault, STATUS_FAULT, NO_SPAN, __VA_ARGS__)

static const struct {
  const char *name, *file;
} text_units[] = {{"the card reader", "cardrd.dev"},
                  {"the card punch", "cardwr.dev"},
                  {"the line printer", "printer.dev"},
                  {"the terminal", nullptr},
                  {"the paper tape", "paper.dev"}};

static const char *name_of(const Unit *unit) {
  return unit->number < MIX_DISK     ? "the tape"
         : unit->number < MIX_READER ? "the disk"
                                     : text_units[unit->number - MIX_READER].name;
}

/* MDK's words have 30 bits. Larger ones go to files of another name, which cannot be mistaken. */
static const char *file_name(Arena *arena, int64_t byte, int64_t number) {
  if (number >= MIX_READER)
    return text_units[number - MIX_READER].file;
  return arena_format(arena, "%s%d%s.dev", number < MIX_DISK ? "tape" : "disk", (int)number % 8,
                      mix_is_narrow(byte) ? "" : arena_format(arena, "-byte%d", (int)byte));
}

static void release_devices(void *object) {
  MixDevices *devices = object;
  for (Unit *unit = devices->units; unit < devices->units + MIX_UNIT_COUNT; unit++) {
    g_clear_pointer(&unit->file, fclose);
    g_string_free(unit->given, TRUE);
    g_string_free(unit->contents, TRUE);
  }
}

MixDevices *mix_devices_new(Arena *arena, int64_t byte, MixConnections connections) {
  MixDevices *devices = arena_own(arena, ARENA_NEW(arena, MixDevices), release_devices);
  *devices = (MixDevices){.byte = byte, .connections = connections};
  for (int64_t k = 0; k < MIX_UNIT_COUNT; k++) {
    const char *name = connections.folder ? file_name(arena, byte, k) : nullptr;
    devices->units[k] = (Unit){
        .number = k,
        .path = name ? arena_own(arena, g_build_filename(connections.folder, name, nullptr), g_free)
                     : nullptr,
        .given = g_string_new(nullptr),
        .contents = g_string_new(nullptr)};
  }
  return devices;
}

void mix_devices_reset(MixDevices *devices) {
  for (size_t k = 0; devices->started && k < MIX_UNIT_COUNT; k++)
    devices->units[k].started = false;
  devices->started = false;
}

static bool refuse_file(const Unit *unit, Fault *fault) {
  return fault_set(fault, STATUS_MISTAKE, NO_SPAN, "cannot read '%s': %s",
                   unit->path ? unit->path : "standard input", g_strerror(errno));
}

static bool refuse_size(const Unit *unit, Fault *fault) {
  return FAULT(fault, "%s is full: a device holds %d MB", name_of(unit), MEGABYTE_LIMIT);
}

/* A tape or disk without a file is empty. */
static bool read_blocks(Unit *unit, Fault *fault) {
  if (!unit->file)
    unit->file = fopen(unit->path, "rb");
  if (!unit->file)
    return errno == ENOENT || refuse_file(unit, fault);
  file_read_rest(unit->given, unit->file, SIZE_LIMIT);
  return ferror(unit->file) ? refuse_file(unit, fault)
                            : unit->given->len <= SIZE_LIMIT || refuse_size(unit, fault);
}

static bool start_unit(MixDevices *devices, Unit *unit, Fault *fault) {
  bool binary = unit->number < MIX_READER;
  if (binary && unit->path && !read_blocks(unit, fault))
    return false;
  devices->started = unit->started = true;
  unit->position = unit->lines_read = 0;
  unit->is_written = false;
  g_string_truncate(unit->contents, 0);
  if (binary)
    g_string_append_len(unit->contents, unit->given->str, (gssize)unit->given->len);
  return true;
}

static size_t word_size(int64_t byte) { return mix_is_narrow(byte) ? 4 : 8; }
static size_t block_bytes(int64_t byte) { return (size_t)mix_block_size(0) * word_size(byte); }
static uint64_t minus_bit(int64_t byte) { return (uint64_t)1 << (8 * word_size(byte) - 2); }

static bool read_block(int64_t byte, Unit *unit, void *cells, int64_t m, Fault *fault) {
  size_t block = unit->position / block_bytes(byte);
  if (unit->position + block_bytes(byte) > unit->contents->len)
    return FAULT(fault, "%s has no block %zu to read: %s holds %zu, numbered from 0", name_of(unit),
                 block, unit->path ? unit->path : "it", unit->contents->len / block_bytes(byte));
  for (int64_t k = 0; k < mix_block_size(unit->number); k++) {
    uint64_t bits = 0;
    for (size_t b = 0; b < word_size(byte); b++)
      bits |= (uint64_t)(guchar)unit->contents->str[unit->position++] << 8 * b;
    uint64_t magnitude = bits & ~minus_bit(byte);
    if (magnitude >= (uint64_t)mix_power(byte, 5))
      return FAULT(fault, "block %zu of '%s' holds something that is no MIX word", block,
                   unit->path);
    mix_store(cells, byte, m + k, mix_signed(bits != magnitude, (int64_t)magnitude));
  }
  return true;
}

static bool write_block(int64_t byte, Unit *unit, const void *cells, int64_t m, Fault *fault) {
  size_t end = unit->position + block_bytes(byte), length = unit->contents->len;
  if (end > SIZE_LIMIT)
    return refuse_size(unit, fault);
  if (end > length)
    memset(g_string_set_size(unit->contents, end)->str + length, 0, end - length);
  unit->is_written = true;
  for (int64_t k = 0; k < mix_block_size(unit->number); k++) {
    MixWord word = mix_load(cells, byte, m + k);
    uint64_t bits = (uint64_t)mix_magnitude(word) | (mix_is_minus(word) ? minus_bit(byte) : 0);
    for (size_t b = 0; b < word_size(byte); b++)
      unit->contents->str[unit->position++] = (char)(bits >> 8 * b);
  }
  return true;
}

static bool wind_tape(int64_t byte, Unit *unit, int64_t m, Fault *fault) {
  int64_t block = m == 0 ? 0 : MAX((int64_t)(unit->position / block_bytes(byte)) + m, 0);
  unit->position = (size_t)block * block_bytes(byte);
  return unit->position <= unit->contents->len ||
         FAULT(fault, "this skips past the last block of the tape, which holds %zu",
               unit->contents->len / block_bytes(byte));
}

static bool seek_disk(int64_t byte, Unit *unit, int64_t block, Fault *fault) {
  int64_t count = (int64_t)(SIZE_LIMIT / block_bytes(byte));
  unit->position = (size_t)block * block_bytes(byte);
  return (block >= 0 && block < count) ||
         FAULT(fault, "rX names block %" G_GINT64_FORMAT ", and a disk has 0 to %" G_GINT64_FORMAT,
               block, count - 1);
}

/* Adds a line to what is given, with "\n" for whichever line end it has. */
static bool fetch_line(const MixDevices *devices, Unit *unit, Fault *fault) {
  if (unit->path && !unit->file)
    unit->file = fopen(unit->path, "rb");
  FILE *in = unit->path ? unit->file : devices->connections.in;
  if (!in)
    return unit->path ? refuse_file(unit, fault)
                      : FAULT(fault,
                              "%s has nothing to read in an analysis; 'store' puts a "
                              "program's input in memory",
                              name_of(unit));
  if (!unit->path && devices->connections.out)
    fflush(devices->connections.out);
  g_autoptr(GString) line = g_string_new(nullptr);
  int c;
  while ((c = getc(in)) != EOF && c != '\n' && c != '\r' && line->len < LINE_LIMIT)
    g_string_append_c(line, (char)c);
  int after = c == '\r' ? getc(in) : '\n';
  if (after != '\n')
    ungetc(after, in);
  if (ferror(in))
    return refuse_file(unit, fault);
  if (c == EOF && line->len == 0)
    return FAULT(fault, "%s has nothing more to read: %s ends after %zu line%s", name_of(unit),
                 unit->path ? unit->path : "standard input", unit->lines_read,
                 unit->lines_read == 1 ? "" : "s");
  const char *text = line->str + (g_str_has_prefix(line->str, "\ufeff") ? strlen("\ufeff") : 0);
  /* What is no text is kept as a character that MIX lacks, so that each run meets it. */
  bool sound = line->len < LINE_LIMIT && g_utf8_validate_len(line->str, line->len, nullptr);
  g_string_append_printf(unit->given, "%s\n", sound ? text : "\ufffd");
  return true;
}

static bool read_line(const MixDevices *devices, Unit *unit, void *cells, int64_t m, Fault *fault) {
  if (unit->position > SIZE_LIMIT)
    return refuse_size(unit, fault);
  if (unit->position == unit->given->len && !fetch_line(devices, unit, fault))
    return false;
  const char *next = unit->given->str + unit->position, *end = strchr(next, '\n');
  unit->position = (size_t)(end + 1 - unit->given->str);
  unit->lines_read++;
  for (int64_t k = 0; k < mix_block_size(unit->number); k++) {
    int64_t word = 0;
    for (int place = 0; place < 5; place++) {
      int64_t code = mix_character_code(g_utf8_get_char(next));
      if (code < 0)
        return FAULT(fault, "line %zu of %s has '%.*s', which is no MIX character",
                     unit->lines_read, unit->path ? unit->path : "standard input",
                     g_utf8_skip[(guchar)*next], next);
      word = word * devices->byte + code;
      next = next < end ? g_utf8_next_char(next) : end;
    }
    mix_store(cells, devices->byte, m + k, mix_word(word, false));
  }
  if (!unit->cut_line && next + strspn(next, " \t") < end)
    unit->cut_line = unit->lines_read;
  return true;
}

/* Only the terminal's lines keep their padding on the screen, as wider ones would wrap. */
static bool put_text(const MixDevices *devices, Unit *unit, const char *text, size_t length,
                     char end, Fault *fault) {
  MixConnections connections = devices->connections;
  if (!connections.folder && !connections.in && !connections.out)
    return true;
  if (unit->contents->len + length >= SIZE_LIMIT)
    return refuse_size(unit, fault);
  g_string_append_c(g_string_append_len(unit->contents, text, (gssize)length), end);
  unit->is_written = true;
  if (unit->path || !connections.out || unit->contents->len <= unit->shown)
    return true;
  unit->shown = unit->contents->len;
  while (unit->number != MIX_TERMINAL && length > 0 && text[length - 1] == ' ')
    length--;
  fprintf(connections.out, "%.*s%c", (int)length, text, end);
  return true;
}

static bool write_line(const MixDevices *devices, Unit *unit, const void *cells, int64_t m,
                       Fault *fault) {
  char text[120];
  int64_t byte = devices->byte, length = 5 * mix_block_size(unit->number);
  for (int64_t k = 0; k < length; k++) {
    int64_t code =
        mix_magnitude(mix_load(cells, byte, m + k / 5)) / mix_power(byte, 4 - k % 5) % byte;
    if (code >= MIX_CHARACTER_COUNT)
      return FAULT(fault,
                   "byte %d of location %" G_GINT64_FORMAT " is %d, which is the code of no "
                   "character; CHAR turns a number into characters",
                   (int)(k % 5 + 1), m + k / 5, (int)code);
    text[k] = MIX_CHARACTERS[code];
  }
  return put_text(devices, unit, text, (size_t)length, '\n', fault);
}

static bool control(const MixDevices *devices, Unit *unit, int64_t m, Fault *fault) {
  if (unit->number < MIX_DISK)
    return wind_tape(devices->byte, unit, m, fault);
  if (unit->number == MIX_READER || unit->number == MIX_PUNCH || unit->number == MIX_TERMINAL)
    return FAULT(fault, "IOC is undefined for %s", name_of(unit));
  if (m != 0)
    return FAULT(fault, "IOC is undefined for %s unless the address is 0", name_of(unit));
  if (unit->number == MIX_PAPER_TAPE)
    unit->position = unit->lines_read = 0;
  /* The printer needs no form feed at the top of a page. */
  const GString *text = unit->contents;
  return unit->number != MIX_PRINTER || text->len == 0 || text->str[text->len - 1] == '\f' ||
         put_text(devices, unit, "", 0, '\f', fault);
}

bool mix_devices_operate(MixDevices *devices, void *cells, int64_t code, int64_t number, int64_t m,
                         MixWord x, Fault *fault) {
  Unit *unit = &devices->units[number];
  if (!unit->started && !start_unit(devices, unit, fault))
    return false;
  if (number >= MIX_DISK && number < MIX_READER &&
      !seek_disk(devices->byte, unit, mix_value(x), fault))
    return false;
  if (code == MIX_IOC)
    return control(devices, unit, m, fault);
  if (number < MIX_READER)
    return code == MIX_IN ? read_block(devices->byte, unit, cells, m, fault)
                          : write_block(devices->byte, unit, cells, m, fault);
  if (code == MIX_IN)
    return number == MIX_PUNCH || number == MIX_PRINTER
               ? FAULT(fault, "%s cannot read", name_of(unit))
               : read_line(devices, unit, cells, m, fault);
  return number == MIX_READER || number == MIX_PAPER_TAPE
             ? FAULT(fault, "%s cannot write", name_of(unit))
             : write_line(devices, unit, cells, m, fault);
}

static bool was_written(const Unit *unit) { return unit->started && unit->is_written; }

const char *mix_devices_text(const MixDevices *devices, int64_t unit) {
  return unit >= MIX_READER && was_written(&devices->units[unit])
             ? devices->units[unit].contents->str
             : nullptr;
}

void mix_devices_save(const MixDevices *devices, Diagnostics *diagnostics) {
  for (const Unit *unit = devices->units; unit < devices->units + MIX_UNIT_COUNT; unit++) {
    if (unit->cut_line)
      diagnose_warning(diagnostics, NO_SPAN, "%s read only the first %d characters of line %zu",
                       name_of(unit), 5 * (int)mix_block_size(unit->number), unit->cut_line);
    const char *problem = unit->path && was_written(unit)
                              ? file_replace(unit->path, unit->contents->str, unit->contents->len)
                              : nullptr;
    if (problem)
      diagnose_error(diagnostics, NO_SPAN, "cannot write '%s': %s", unit->path, problem);
  }
}
