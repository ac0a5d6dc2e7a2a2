#include "report/csv.h"

#include "report/report.h"
#include "report/wording.h"

#include <csv.h>
#include <string.h>

constexpr int DEEPEST = 8;

/* `path` leads to the rows. Each of its steps has one or more keys, and takes every item of an
 * array. A column is KEY or TITLE=KEY, and comes from the innermost step that has that key. A key
 * may go on inwards (a.b). "@" is the key of the second step, "#" the row's index, "." the row. */
typedef struct {
  const char *name, *path, *columns;
  unsigned details;
} CsvTable;

#define RESULT "subject input cost "

static const CsvTable tables[] = {
    {"values", "results observed|predicted",
     RESULT "kind=@ n runs mean low high variance exact_mean exact_variance "
            "formula_status=mean.status formula_misfits=mean.misfits",
     0},
    {"formulas", "results mean|variance",
     RESULT
     "moment=@ status formula error misfits reason latex sympy "
     "growth_at_least=growth.at_least growth_at_most=growth.at_most growth_leading=growth.leading",
     0},
    {"terms", "results mean|variance terms",
     RESULT "moment=@ status misfits basis coefficient stderr exact", 0},
    {"rankings", "comparisons rankings subjects",
     "input cost baseline n observed subject rank mean low high ratio ratio_low ratio_high", 0},
    {"crossovers", "comparisons crossovers", "input cost cheaper_before cheaper_after n low high",
     0},
    {"expectations", "expectations", "subject input text verdict reason", 0},
    {"probabilities", "probabilities trained",
     "subject input name rule n estimate low95=interval95.0 high95=interval95.1 "
     "low99=interval99.0 high99=interval99.1",
     DETAIL_PROBABILITIES},
    {"listing", "listing",
     "subject input file line text status=mean.status misfits=mean.misfits mean=mean.formula",
     DETAIL_LISTING},
    {"sensitivity", "results sensitivity", RESULT "name n estimate margin derivative",
     DETAIL_SENSITIVITY},
    {"profiles", "schemes profiles means", RESULT "n status depth=# mean=.", 0},
    {"entropy", "entropy", "input n estimate mse_bound independent buckets samples samples_needed",
     0},
};

typedef struct {
  json_t *value;
  const char *key;
  size_t index;
} JsonStep;

typedef struct {
  FILE *out;
  Arena *arena;
  char **columns;
  JsonStep steps[DEEPEST];
  size_t rows;
} CsvWriter;

const char *const *report_table_names(Arena *arena) {
  const char **names = ARENA_ARRAY(arena, const char *, G_N_ELEMENTS(tables) + 1);
  for (size_t k = 0; k < G_N_ELEMENTS(tables); k++)
    names[k] = tables[k].name;
  return names;
}

unsigned report_table_details(size_t table) { return tables[table].details; }

/* A spreadsheet computes a cell that starts like a formula, even in quotes. */
static void print_text(const CsvWriter *writer, const char *text) {
  const char *cell = printable(writer->arena, text);
  if (strspn(cell + strspn(cell, " "), "=+-@"))
    cell = arena_format(writer->arena, "'%s", cell);
  csv_fwrite(writer->out, cell, strlen(cell));
}

static void print_real(FILE *out, double value) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  if (g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.15g", value), nullptr) != value)
    g_ascii_dtostr(text, sizeof text, value);
  fputs(text, out);
}

static json_t *member(json_t *value, const char *key) {
  g_auto(GStrv) parts = g_strsplit(key, ".", -1);
  for (char **part = parts; *part; part++)
    value = json_is_array(value) ? json_array_get(value, g_ascii_strtoull(*part, nullptr, 10))
                                 : json_object_get(value, *part);
  return value;
}

static void print_cell(const CsvWriter *writer, size_t depth, const char *key) {
  const JsonStep *row = &writer->steps[depth];
  json_t *value = *key == '.' ? row->value : nullptr;
  for (size_t k = depth; !value && k > 0; k--)
    value = member(writer->steps[k].value, key);
  if (*key == '@')
    print_text(writer, writer->steps[2].key);
  else if (*key == '#')
    fprintf(writer->out, "%zu", row->index);
  else if (json_is_string(value))
    print_text(writer, json_string_value(value));
  else if (json_is_real(value))
    print_real(writer->out, json_real_value(value));
  else if (json_is_integer(value) || json_is_boolean(value))
    json_dumpf(value, writer->out, JSON_ENCODE_ANY);
}

static void print_row(CsvWriter *writer, size_t depth) {
  for (char **column = writer->columns; *column; column++) {
    const char *equals = strchr(*column, '=');
    print_cell(writer, depth, equals ? equals + 1 : *column);
    fputc(column[1] ? ',' : '\n', writer->out);
  }
  writer->rows++;
}

static void print_rows(CsvWriter *writer, size_t depth, char *const *path) {
  if (!*path) {
    print_row(writer, depth);
    return;
  }
  g_auto(GStrv) keys = g_strsplit(*path, "|", -1);
  for (char **key = keys; *key; key++) {
    json_t *found = json_object_get(writer->steps[depth].value, *key);
    bool single = json_is_object(found);
    for (size_t k = 0; k < (single ? 1 : json_array_size(found)); k++) {
      writer->steps[depth + 1] = (JsonStep){single ? found : json_array_get(found, k), *key, k};
      print_rows(writer, depth + 1, path + 1);
    }
  }
}

size_t report_csv(FILE *out, const Results *results, size_t table) {
  g_autoptr(Arena) scratch = arena_new();
  json_auto_t *root = results_json(results);
  g_auto(GStrv) path = g_strsplit(tables[table].path, " ", -1);
  g_auto(GStrv) columns = g_strsplit(tables[table].columns, " ", -1);
  for (char **column = columns; *column; column++)
    fprintf(out, "%.*s%c", (int)strcspn(*column, "="), *column, column[1] ? ',' : '\n');
  CsvWriter writer = {.out = out, .arena = scratch, .columns = columns, .steps = {{.value = root}}};
  print_rows(&writer, 0, path);
  return writer.rows;
}
