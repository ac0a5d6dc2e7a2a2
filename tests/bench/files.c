/* Reading data files, beside awk summing the same numbers. */
#include "tests/bench/bench.h"

#include <glib/gstdio.h>

constexpr int MEGABYTE = 1000000;
constexpr int ROW_LENGTH = 100;

typedef void Writer(GString *block, GRand *random);

static void write_integer(GString *block, GRand *random) {
  g_string_append_printf(block, "%d\n", g_rand_int_range(random, 0, 1000000000));
}

static void write_decimal(GString *block, GRand *random) {
  g_string_append_printf(block, "%.4f\n", g_rand_double_range(random, 0, 100000));
}

static void write_record(GString *block, GRand *random) {
  g_string_append(block, "2026-03-02T09:00:00.153,\"GET /index\",200,");
  write_decimal(block, random);
}

static void write_row(GString *block, GRand *random) {
  for (int k = 1; k <= ROW_LENGTH; k++) {
    write_integer(block, random);
    block->str[block->len - 1] = k < ROW_LENGTH ? ' ' : '\n';
  }
}

typedef struct {
  const char *what, *header;
  Writer *write;
  int megabytes;
} Kind;

/* One random megabyte is repeated, as formatting would take longer than reading. */
static void write_file(const char *path, const Kind *kind) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GString) block = g_string_new(nullptr);
  while (block->len < MEGABYTE)
    kind->write(block, random);
  FILE *file = g_fopen(path, "wb");
  g_assert_nonnull(file);
  fputs(kind->header, file);
  for (int k = 0; k < kind->megabytes; k++)
    g_assert_cmpuint(fwrite(block->str, 1, block->len, file), ==, block->len);
  g_assert_cmpint(fclose(file), ==, 0);
}

static void time_kind(const Workspace *workspace, const Kind *kind) {
  Arena *arena = workspace->arena;
  write_file(arena_format(arena, "%s/data", workspace->folder), kind);
  workspace_write(workspace, "spec.mla",
                  arena_format(arena,
                               "import sorting\n"
                               "analyze insertion { inputs = ranks(%s); sizes = %d; samples = 10 }",
                               *kind->header ? "column(\"data\", \"x\")" : "rows(\"data\")",
                               ROW_LENGTH));
  Outcome ours = bench_best(workspace, 3, "mla run spec.mla");
  Outcome awk =
      bench_best(workspace, 1, "awk %s data",
                 *kind->header ? "-F, '{ s += $NF }'" : "'{ for (k = 1; k <= NF; k++) s += $k }'");
  bench_print(kind->what, "%.2f s, %.0f MB/s, %.0f MB; processor %.2f s, awk's %.2f s",
              ours.seconds, kind->megabytes / ours.seconds, ours.megabytes, ours.cpu_seconds,
              awk.cpu_seconds);
}

void bench_files(const Workspace *workspace) {
  static const Kind kinds[] = {
      {"a column of integers, 100 MB", "x\n", write_integer, 100},
      {"a column of decimals, 100 MB", "x\n", write_decimal, 100},
      {"one column of four, 100 MB", "time,request,status,x\n", write_record, 100},
      {"rows of integers, 100 MB", "", write_row, 100},
      {"a column of integers, 1 GB", "x\n", write_integer, 1000}};
  for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++)
    time_kind(workspace, &kinds[k]);
}
