#include "front/mix/machine.h"

#include "base/hash.h"

#include <math.h>
#include <string.h>

static size_t page_size(int64_t byte) {
  return MIX_PAGE_CELLS * (mix_is_narrow(byte) ? sizeof(int32_t) : sizeof(int64_t));
}

static void forget_decoded(void *machine) {
  g_clear_pointer(&((MixMachine *)machine)->decoded, g_free);
}

MixMachine *mix_machine_new(Arena *arena, const MixProgram *program) {
  size_t pages = (size_t)mix_memory_size(program->byte) / MIX_PAGE_CELLS + 1;
  MixMachine *machine = arena_own(arena, ARENA_NEW(arena, MixMachine), forget_decoded);
  /* The system maps zeroed memory of this size only as it is used. */
  *machine = (MixMachine){
      .byte = program->byte,
      .cells = arena_own(arena, g_malloc0_n(pages, page_size(program->byte)), g_free),
      .devices = mix_devices_new(arena, program->byte, (MixConnections){}),
      .is_dirty = ARENA_ARRAY(arena, bool, pages),
      .dirty_pages = ARENA_ARRAY(arena, uint32_t, pages),
      .loaded = ARENA_ARRAY(arena, int64_t, program->statement_count),
      .moved_words = ARENA_ARRAY(arena, uint64_t, program->statement_count),
      .checked_lengths = ARENA_ARRAY(arena, size_t, program->options->store_count + 1)};
  return machine;
}

void mix_machine_set_layout(MixMachine *machine, const MixLayout *layout) {
  for (size_t k = 0; k < machine->loaded_count; k++)
    mix_machine_touch(machine, machine->loaded[k], 1);
  forget_decoded(machine);
  machine->layout = layout;
  machine->checked = false;
  machine->loaded_count = layout->fault_count ? 0 : layout->cell_count;
  for (size_t k = 0; k < machine->loaded_count; k++)
    mix_machine_touch(machine, machine->loaded[k] = layout->cells[k].address, 1);
}

static void restore_page(MixMachine *machine, size_t page) {
  const MixLayout *layout = machine->layout;
  int64_t start = (int64_t)page * MIX_PAGE_CELLS;
  memset((char *)machine->cells + page * page_size(machine->byte), 0, page_size(machine->byte));
  for (size_t k = mix_first_cell(layout, start);
       k < layout->cell_count && layout->cells[k].address < start + MIX_PAGE_CELLS; k++)
    mix_store(machine->cells, machine->byte, layout->cells[k].address,
              layout->words[layout->cells[k].statement]);
  machine->is_dirty[page] = false;
}

static void load_program(MixMachine *machine) {
  while (machine->dirty_count > 0)
    restore_page(machine, machine->dirty_pages[--machine->dirty_count]);
  machine->registers = (MixRegisters){};
  machine->stray_steps = machine->stray_time = 0;
  mix_devices_reset(machine->devices);
  memset(machine->moved_words, 0, machine->layout->program->statement_count * sizeof(uint64_t));
}

int64_t mix_machine_operate(MixMachine *machine, void *cells, int64_t code, int64_t unit, int64_t m,
                            MixWord x) {
  int64_t size = mix_block_size(unit);
  if (code == MIX_IOC ? !mix_fits(machine->byte, m, 2)
                      : m < 0 || m + size > mix_memory_size(machine->byte))
    return false;
  if (code == MIX_IN && mix_first_instruction(machine->layout, m, m + size) != MIX_NONE)
    return false;
  if (code == MIX_IN)
    mix_machine_touch(machine, m, size);
  Fault ignored;
  return mix_devices_operate(machine->devices, cells, code, unit, m, x, &ignored);
}

/* True if the symbol names a cell or an array that the program means to be apart from others. One
 * that is computed, like LAST EQU INPUT+N, may well point among the keys. */
static bool is_landmark(const MixProgram *program, const MixSymbol *symbol) {
  switch (symbol->kind) {
  case MIX_SYMBOL_UNDEFINED:
    break;
  case MIX_SYMBOL_LABEL:
  case MIX_SYMBOL_ROOM:
    return symbol->used;
  case MIX_SYMBOL_DEFINED:
    return symbol->addressed && symbol->definition->value->kind == KIND_NUMBER;
  case MIX_SYMBOL_EQU: {
    const MixExpression *value = &program->statements[symbol->statement].parts->value;
    return symbol->addressed && value->count == 1 && value->terms->atom == MIX_ATOM_NUMBER;
  }
  }
  return false;
}

/* Describes what store k would overwrite, or returns null. Lines of data without a label may be
 * overwritten: they are the sample input of a program that also runs alone. */
static char *find_obstacle(const MixLayout *layout, const Run *run, size_t k) {
  const MixProgram *program = layout->program;
  int64_t first = layout->stores[k], end = first + (int64_t)run->arguments[k].length;
  size_t own = mix_leading_symbol(&program->stores[k]);
  for (size_t c = mix_first_cell(layout, first);
       c < layout->cell_count && layout->cells[c].address < end; c++) {
    const MixStatement *statement = &program->statements[layout->cells[c].statement];
    if (statement->directive == MIX_INSTRUCTION)
      return g_strdup_printf("the instruction on line %zu", statement->line);
    if (statement->line == 0 && statement->label != own)
      return g_strdup("the program's literals and variables");
  }
  for (size_t other = 0; other < k; other++)
    if (MAX(first, layout->stores[other]) <
        MIN(end, layout->stores[other] + (int64_t)run->arguments[other].length))
      return g_strdup_printf("what is stored at %s", program->options->stores[other].address);
  for (size_t s = 0; s < program->symbol_count; s++)
    if (s != own && layout->values[s] > first && layout->values[s] < end &&
        program->symbols[s].name && is_landmark(program, &program->symbols[s]))
      return g_strdup_printf("%s, at location %" G_GINT64_FORMAT, program->symbols[s].name,
                             layout->values[s]);
  return nullptr;
}

static bool check_room(const MixLayout *layout, const Run *run, size_t k, Fault *fault) {
  const MixProgram *program = layout->program;
  const char *address = program->options->stores[k].address;
  const char *advice = mix_byte_advice(program->byte);
  Span span = program->stores[k].span;
  size_t length = run->arguments[k].length, own = mix_leading_symbol(&program->stores[k]);
  int64_t first = layout->stores[k], size = mix_memory_size(program->byte);
  if (first < 0)
    return fault_set(fault, STATUS_MISTAKE, span, "%s is the negative location %" G_GINT64_FORMAT,
                     address, first);
  g_autofree char *obstacle = find_obstacle(layout, run, k);
  if (first + (int64_t)length > size)
    fault_set(fault, STATUS_MISTAKE, span,
              "%zu keys from %s on do not fit the memory, which has %" G_GINT64_FORMAT " cells%s",
              length, address, size, advice);
  else if (obstacle) {
    bool placed = own != MIX_NONE && program->symbols[own].kind == MIX_SYMBOL_ROOM;
    fault_set(fault, STATUS_MISTAKE, span,
              "storing %zu %s at %s (location %" G_GINT64_FORMAT ") would overwrite %s%s%s", length,
              length == 1 ? "key" : "keys", address, first, obstacle,
              placed ? "" : "; move one of them with EQU, ORIG or 'define'", advice);
  } else
    return true;
  fault->too_large = length > 1;
  return false;
}

static bool check_stores(MixMachine *machine, const Run *run, Fault *fault) {
  size_t count = machine->layout->program->options->store_count;
  for (size_t k = 0; k < count; k++) {
    machine->checked &= machine->checked_lengths[k] == run->arguments[k].length;
    machine->checked_lengths[k] = run->arguments[k].length;
  }
  for (size_t k = 0; !machine->checked && k < count; k++)
    if (!check_room(machine->layout, run, k, fault))
      return false;
  machine->checked = true;
  return true;
}

static bool refuse_key(int64_t byte, const Keys *keys, size_t i, Span span, Fault *fault) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  if (keys->type == KEYS_INTEGER)
    g_snprintf(text, sizeof text, "%" G_GINT64_FORMAT, keys->integers[i]);
  else
    g_ascii_formatd(text, sizeof text, "%.15g", keys->reals[i]);
  if (keys->type == KEYS_REAL && keys->reals[i] != floor(keys->reals[i]))
    return fault_set(fault, STATUS_MISTAKE, span,
                     "the key %s is not a whole number, as MIX needs; ranks(...) gives whole "
                     "numbers in the same order",
                     text);
  return fault_set(fault, STATUS_MISTAKE, span,
                   "the key %s does not fit a MIX word, which ends at %" G_GINT64_FORMAT
                   "; ranks(...) gives small numbers in the same order%s",
                   text, mix_power(byte, 5) - 1, mix_byte_advice(byte));
}

/* Returns the number of keys before the first that no word can hold. */
MIX_INLINE size_t store_keys(void *cells, int64_t byte, int64_t address, Keys keys) {
  double limit = (double)mix_power(byte, 5);
  for (size_t i = 0; i < keys.length; i++) {
    int64_t key;
    if (keys.type == KEYS_INTEGER)
      key = keys.integers[i];
    else if (fabs(keys.reals[i]) <= limit && (double)(int64_t)keys.reals[i] == keys.reals[i])
      key = (int64_t)keys.reals[i];
    else
      return i;
    if (!mix_fits(byte, key, 5))
      return i;
    mix_store(cells, byte, address + (int64_t)i, mix_word(key, false));
  }
  return keys.length;
}

static bool store_argument(MixMachine *machine, const Keys *keys, size_t k, Fault *fault) {
  Span span = machine->layout->program->stores[k].span;
  int64_t address = machine->layout->stores[k], byte = machine->byte;
  if (keys->type == KEYS_TEXT)
    return fault_set(fault, STATUS_MISTAKE, span,
                     "these keys are text, and MIX needs whole numbers; ranks(...) gives whole "
                     "numbers in the same order");
  mix_machine_touch(machine, address, (int64_t)keys->length);
  /* The usual byte gets a loop of its own. */
  size_t stored = mix_is_narrow(byte)
                      ? store_keys(machine->cells, MIX_SMALLEST_BYTE, address, *keys)
                      : store_keys(machine->cells, byte, address, *keys);
  return stored == keys->length || refuse_key(byte, keys, stored, span, fault);
}

static size_t first_sequence(const MixOptions *options, const Run *run) {
  for (size_t k = 0; k < options->store_count; k++)
    if (!run->arguments[k].single)
      return k;
  return MIX_NONE;
}

static int64_t key_at(const MixMachine *machine, size_t store, size_t i) {
  int64_t address = machine->layout->stores[store] + (int64_t)i;
  return mix_value(mix_load(machine->cells, machine->byte, address));
}

static uint64_t digest_keys(const MixMachine *machine, size_t store, size_t length) {
  uint64_t digest = 0;
  for (size_t i = 0; i < length; i++)
    digest += hash_mix((uint64_t)key_at(machine, store, i) + HASH_STEP);
  return digest;
}

bool mix_machine_load(MixMachine *machine, const Run *run, Fault *fault) {
  const MixOptions *options = machine->layout->program->options;
  if (!check_stores(machine, run, fault))
    return false;
  load_program(machine);
  for (size_t k = 0; k < options->store_count; k++)
    if (!store_argument(machine, &run->arguments[k], k, fault))
      return false;
  if (!options->check_sorted)
    return true;
  size_t store = first_sequence(options, run);
  if (store == MIX_NONE)
    return fault_set(fault, STATUS_MISTAKE, options->check, "no sequence is stored to be checked");
  machine->key_digest = digest_keys(machine, store, run->arguments[store].length);
  return true;
}

bool mix_machine_check_sorted(const MixMachine *machine, const Run *run, Fault *fault) {
  const MixOptions *options = machine->layout->program->options;
  size_t store = first_sequence(options, run), length = run->arguments[store].length;
  for (size_t i = 1; i < length; i++)
    if (key_at(machine, store, i - 1) > key_at(machine, store, i))
      return fault_set(fault, STATUS_FAULT, options->check,
                       "the run left the keys out of order: key %zu is %" G_GINT64_FORMAT
                       " and the next is %" G_GINT64_FORMAT,
                       i, key_at(machine, store, i - 1), key_at(machine, store, i));
  return digest_keys(machine, store, length) == machine->key_digest ||
         fault_set(fault, STATUS_FAULT, options->check,
                   "the run left keys that are in order, but not the ones that it was given");
}
