#include "front/native/ranges.h"

#include "front/native/syntax_tree.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
  pid_t id; /* positive while it has to be waited for */
  FILE *output;
} ParserProcess;

struct RangeParsers {
  const IrOptions *options;
  ParserProcess *processes;
  size_t count;
};

static void release_parsers(void *object) {
  const RangeParsers *parsers = object;
  for (size_t k = 0; k < parsers->count; k++) {
    ParserProcess process = parsers->processes[k];
    if (process.id > 0 && kill(process.id, SIGKILL) == 0)
      waitpid(process.id, nullptr, 0);
    g_clear_pointer(&process.output, fclose);
  }
}

/* Of n processes, each takes every n-th source. */
static bool write_ranges(const RangeParsers *parsers, size_t process, const CompilerFlags *flags) {
  const IrOptions *options = parsers->options;
  g_autoptr(GVariantBuilder) builder = g_variant_builder_new(G_VARIANT_TYPE(FILE_RANGES_TYPE));
  for (size_t k = process; k < options->source_count; k += parsers->count)
    if (options->sources[k].language != IR_LLVM &&
        !syntax_tree_add_ranges(builder, options, flags, &options->sources[k]))
      return false;
  g_autoptr(GVariant) files = g_variant_builder_end(builder);
  FILE *output = parsers->processes[process].output;
  size_t size = g_variant_get_size(files);
  return size == 0 || (fwrite(g_variant_get_data(files), size, 1, output) && fflush(output) == 0);
}

RangeParsers *ranges_start(Arena *arena, const IrOptions *options, const CompilerFlags *flags) {
  RangeParsers *parsers = ARENA_NEW(arena, RangeParsers);
  size_t count = MIN(options->source_count, g_get_num_processors());
  *parsers = (RangeParsers){options, ARENA_ARRAY(arena, ParserProcess, count), count};
  for (size_t k = 0; k < count; k++) {
    ParserProcess *process = &parsers->processes[k];
    process->output = tmpfile();
    process->id = process->output ? fork() : -1;
    if (process->id == 0)
      _exit(write_ranges(parsers, k, flags) ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  return arena_own(arena, parsers, release_parsers);
}

/* Returns null if the process has failed. */
static GVariant *wait_for_files(ParserProcess *process) {
  int status = 0;
  bool succeeded = process->id > 0 && waitpid(process->id, &status, 0) > 0 && status == 0;
  process->id = 0;
  g_autoptr(GMappedFile) output =
      succeeded ? g_mapped_file_new_from_fd(fileno(process->output), FALSE, nullptr) : nullptr;
  g_autoptr(GBytes) bytes = output ? g_mapped_file_get_bytes(output) : nullptr;
  return bytes ? g_variant_ref_sink(
                     g_variant_new_from_bytes(G_VARIANT_TYPE(FILE_RANGES_TYPE), bytes, FALSE))
               : nullptr;
}

static gint by_position(gconstpointer left, gconstpointer right) {
  const SourceRange *a = left, *b = right;
  const uint32_t first[] = {a->start.line, a->start.column, a->end.line, a->end.column,
                            a->is_repeated};
  const uint32_t second[] = {b->start.line, b->start.column, b->end.line, b->end.column,
                             b->is_repeated};
  for (size_t k = 0; k < G_N_ELEMENTS(first); k++)
    if (first[k] != second[k])
      return first[k] < second[k] ? -1 : 1;
  return 0;
}

/* Several sources may include one header, and see different parts of it. */
static void give_ranges(Arena *arena, Listing *listing, const GPtrArray *outputs) {
  g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(SourceRange));
  for (guint k = 0; k < outputs->len; k++) {
    GVariantIter files;
    const char *text = nullptr;
    GVariant *bytes = nullptr;
    for (g_variant_iter_init(&files, outputs->pdata[k]);
         g_variant_iter_loop(&files, "(&s@ay)", &text, &bytes);)
      if (g_str_equal(text, listing->text))
        g_array_append_vals(ranges, g_variant_get_data(bytes),
                            (guint)(g_variant_get_size(bytes) / sizeof(SourceRange)));
  }
  g_array_sort(ranges, by_position);
  for (guint k = 0; k < ranges->len; k++) {
    const SourceRange *range = &g_array_index(ranges, SourceRange, k);
    if (k == 0 || by_position(range - 1, range) != 0)
      *ARENA_PUSH(arena, listing->ranges, listing->range_count) = *range;
  }
}

bool ranges_finish(RangeParsers *parsers, Grammar *grammar, Diagnostics *diagnostics) {
  g_autoptr(GPtrArray) outputs = g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref);
  for (size_t k = 0; k < parsers->count; k++) {
    GVariant *files = wait_for_files(&parsers->processes[k]);
    if (!files) {
      diagnose_error(diagnostics, parsers->options->declaration,
                     "clang has compiled this program, but libclang could not read it; memory or "
                     "the folder for temporary files may be full");
      return false;
    }
    g_ptr_array_add(outputs, files);
  }
  for (size_t k = 0; k < grammar->listing_count; k++)
    give_ranges(grammar->arena, &grammar->listings[k], outputs);
  return true;
}
