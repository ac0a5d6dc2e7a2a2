/* mla mix: assembles and runs a MIXAL program. */
#include "cli/command.h"
#include "front/mix/alone.h"

#include <jansson.h>
#include <string.h>

constexpr uint64_t DEFAULT_STEP_LIMIT = 10000000000;

typedef struct {
  gboolean time, dump, profile, json;
  char *devices, *limit, *byte;
} Options;

static const char *const register_names[] = {"A", "X", "I1", "I2", "I3", "I4", "I5", "I6", "J"};

static MixWord register_word(const MixRegisters *registers, size_t k) {
  const char *name = register_names[k];
  return *name == 'J'   ? mix_word(registers->jump, false)
         : *name == 'I' ? mix_register(registers, name[1] - '0')
                        : mix_register(registers, *name == 'A' ? MIX_A : MIX_X);
}

static char sign_of(MixWord word) { return mix_is_minus(word) ? '-' : '+'; }

static const char *comparison(const MixRegisters *registers) {
  int64_t left = mix_value(registers->left), right = mix_value(registers->right);
  return left < right ? "L" : left > right ? "G" : "E";
}

/* The first cell from `address` on that does not hold +0, or -1. */
static int64_t next_cell(const MixMachine *machine, int64_t address) {
  for (; address < mix_memory_size(machine->byte); address++)
    if (mix_load(machine->cells, machine->byte, address) != 0)
      return address;
  return -1;
}

static void print_word(int64_t byte, MixWord word, int length) {
  int width = g_snprintf(nullptr, 0, "%d", (int)byte - 1);
  putchar(sign_of(word));
  for (int k = 4; k >= 0; k--)
    if (k < length)
      printf(" %0*d", width, (int)(mix_magnitude(word) / mix_power(byte, k) % byte));
    else
      printf(" %*s", width, "");
  printf("  %c%" G_GINT64_FORMAT "\n", sign_of(word), mix_magnitude(word));
}

static void print_dump(const MixMachine *machine) {
  const MixRegisters *registers = &machine->registers;
  for (size_t k = 0; k < G_N_ELEMENTS(register_names); k++) {
    printf("r%-3s  ", register_names[k]);
    print_word(machine->byte, register_word(registers, k), k < 2 ? 5 : 2);
  }
  printf("overflow %s, comparison %s\n", registers->overflow ? "on" : "off", comparison(registers));
  for (int64_t at = next_cell(machine, 0); at >= 0; at = next_cell(machine, at + 1)) {
    printf("%04" G_GINT64_FORMAT "  ", at);
    print_word(machine->byte, mix_load(machine->cells, machine->byte, at), 5);
  }
}

static bool is_counted(const MixOutcome *outcome, size_t s) {
  return outcome->counts[s] > 0 ||
         outcome->machine->layout->program->statements[s].directive == MIX_INSTRUCTION;
}

static void print_profile(const MixOutcome *outcome) {
  const MixProgram *program = outcome->machine->layout->program;
  int width = g_snprintf(nullptr, 0, "%" G_GUINT64_FORMAT, outcome->instructions);
  const char *text = program->options->code.source->text;
  for (size_t line = 1, s = 0; *text; line++) {
    size_t length = strcspn(text, "\n");
    bool has_statement = s < program->statement_count && program->statements[s].line == line;
    if (has_statement && is_counted(outcome, s))
      printf("%*" G_GUINT64_FORMAT, width, outcome->counts[s]);
    else
      printf("%*s", length ? width : 0, "");
    printf("%s%.*s\n", length ? "  " : "", (int)length, text);
    s += has_statement;
    text += length + (text[length] != '\0');
  }
}

static json_t *word_json(MixWord word) {
  return json_sprintf("%c%" G_GINT64_FORMAT, sign_of(word), mix_magnitude(word));
}

static void set_numbered(json_t *object, int64_t number, json_t *value) {
  g_autofree char *key = g_strdup_printf("%" G_GINT64_FORMAT, number);
  json_object_set_new(object, key, value);
}

static void print_json(const MixOutcome *outcome) {
  const MixMachine *machine = outcome->machine;
  const MixProgram *program = machine->layout->program;
  json_t *registers = json_object(), *memory = json_object(), *output = json_object(),
         *lines = json_object();
  for (size_t k = 0; k < G_N_ELEMENTS(register_names); k++)
    json_object_set_new(registers, register_names[k],
                        word_json(register_word(&machine->registers, k)));
  for (int64_t at = next_cell(machine, 0); at >= 0; at = next_cell(machine, at + 1))
    set_numbered(memory, at, word_json(mix_load(machine->cells, machine->byte, at)));
  for (int64_t unit = 0; unit < MIX_UNIT_COUNT; unit++)
    if (mix_devices_text(machine->devices, unit))
      set_numbered(output, unit, json_string(mix_devices_text(machine->devices, unit)));
  for (size_t s = 0; s < program->statement_count; s++)
    if (is_counted(outcome, s))
      set_numbered(lines, (int64_t)program->statements[s].line,
                   json_integer((json_int_t)outcome->counts[s]));
  json_t *all =
      json_pack("{sI sI so sb ss so so so}", "time", (json_int_t)outcome->time, "instructions",
                (json_int_t)outcome->instructions, "registers", registers, "overflow",
                machine->registers.overflow != 0, "comparison", comparison(&machine->registers),
                "memory", memory, "output", output, "lines", lines);
  json_dumpf(all, stdout, JSON_INDENT(2));
  putchar('\n');
  json_decref(all);
}

static void print_outcome(const MixOutcome *outcome, const Options *options) {
  if (options->json) {
    print_json(outcome);
    return;
  }
  if (options->profile)
    print_profile(outcome);
  if (options->dump)
    print_dump(outcome->machine);
  if (options->time)
    printf("time %" G_GUINT64_FORMAT ", instructions %" G_GUINT64_FORMAT "\n", outcome->time,
           outcome->instructions);
}

static const Options *add_options(Call *call) {
  Options *options = ARENA_NEW(call->arena, Options);
  call_add_options(
      call,
      (GOptionEntry[]){
          {"time", 0, 0, G_OPTION_ARG_NONE, &options->time, "Print the time in MIX units", nullptr},
          {"dump", 0, 0, G_OPTION_ARG_NONE, &options->dump, "Print the registers and the memory",
           nullptr},
          {"profile", 0, 0, G_OPTION_ARG_NONE, &options->profile,
           "Print the listing with each line's count", nullptr},
          {"json", 0, 0, G_OPTION_ARG_NONE, &options->json,
           "Print all of these, and the program's output, as JSON", nullptr},
          {"devices", 0, 0, G_OPTION_ARG_FILENAME, &options->devices,
           "Keep the devices in this folder's files, such as printer.dev", "DIR"},
          {"limit", 0, 0, G_OPTION_ARG_FILENAME, &options->limit,
           "Stop after this many instructions (10000000000)", "STEPS"},
          {"byte", 0, 0, G_OPTION_ARG_FILENAME, &options->byte,
           "The number of values that a byte holds (64)", "SIZE"},
          {},
      });
  return options;
}

void command_mix(Call *call) {
  const Options *options = add_options(call);
  const char *path = call_parse(call, "MIXAL file");
  if (!path)
    return;
  uint64_t limit = DEFAULT_STEP_LIMIT, byte = MIX_SMALLEST_BYTE;
  call_number(call, "--limit", options->limit, 1, INT64_MAX, &limit);
  call_number(call, "--byte", options->byte, MIX_SMALLEST_BYTE, MIX_LARGEST_BYTE, &byte);
  if (options->devices && !g_file_test(options->devices, G_FILE_TEST_IS_DIR))
    diagnose_error(call->diagnostics, NO_SPAN, "--devices takes a folder, and '%s' is none",
                   options->devices);
  const Source *source = diagnose_read(call->diagnostics, call->arena, path, NO_SPAN);
  if (call->diagnostics->error_count > 0)
    return;
  MixOptions program = {
      .name = path, .code = source_whole(source), .byte = (int)byte, .alone = true};
  MixConnections connections = {options->devices, stdin, options->json ? nullptr : stdout};
  const MixOutcome *outcome =
      mix_run_alone(call->arena, &program, connections, limit, call->diagnostics);
  if (!outcome)
    return;
  mix_devices_save(outcome->machine->devices, call->diagnostics);
  if (outcome->ended)
    print_outcome(outcome, options);
}
