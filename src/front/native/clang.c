#include "front/native/clang.h"

#include "front/native/walk.h"

#include <llvm-c/Linker.h>
#include <string.h>
#include <sys/wait.h>

/* -O2 without its passes leaves the code as written, but keeps what the optimiser needs to know of
 * types. Lifetime markers would add branches that the source does not have. */
static const char *const fixed_flags[] = {"-g",
                                          "-O2",
                                          "-Xclang",
                                          "-disable-llvm-passes",
                                          "-Xclang",
                                          "-disable-lifetime-markers",
                                          "-fno-finite-loops",
                                          "-ffp-contract=off",
                                          "-fno-stack-protector",
                                          "-U_FORTIFY_SOURCE",
                                          "-fno-crash-diagnostics",
                                          "-ferror-limit=10",
                                          nullptr};

/* GCC 16's defaults. A program's own -std comes later, and wins. */
static const char *const standards[] = {[IR_C] = "-std=gnu23", [IR_CXX] = "-std=gnu++20"};
#define OLD_C_STANDARD "-std=gnu17"

static const char kept_prefix[] = "mla.kept";

typedef struct {
  GPid id;
  FILE *output, *messages;
} ClangProcess;

typedef struct {
  Arena *arena;
  Jit *jit;
  const IrOptions *options;
  const CompilerFlags *flags;
  bool keeps_unused;
  Diagnostics *diagnostics;
} Compilation;

static void close_file(void *file) { fclose(file); }

/* Nameless, so that nothing is left behind however mla ends. */
static FILE *scratch_file(Arena *arena) {
  FILE *file = tmpfile();
  return file ? arena_own(arena, file, close_file) : nullptr;
}

static void add_dialect(GStrvBuilder *command, const IrOptions *options, const CompilerFlags *flags,
                        const IrSource *source, const char *standard) {
  g_autoptr(Arena) scratch = arena_new();
  g_strv_builder_add_many(command, MLA_CLANG, "--gcc-install-dir=" MLA_GCC_FOLDER, standard,
                          source->language == IR_CXX ? "-xc++" : "-xc", nullptr);
  for (const char *const *flag = fixed_flags; *flag; flag++)
    g_strv_builder_add(command, *flag);
  for (guint k = 0; k < flags->compiler->len; k++) {
    const char *flag = flags->compiler->pdata[k];
    if (!g_str_has_prefix(flag, "-std=") ||
        (strstr(flag, "++") != nullptr) == (source->language == IR_CXX))
      g_strv_builder_add(command, flag);
  }
  for (const char *const *folder = options->header_folders; *folder; folder++)
    g_strv_builder_add(command, arena_format(scratch, "-idirafter%s", *folder));
  if (!source->path)
    g_strv_builder_add(
        command, arena_format(scratch, "-iquote%s", span_resolve_path(scratch, source->code, ".")));
}

GStrv clang_command(const IrOptions *options, const CompilerFlags *flags, const IrSource *source) {
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  add_dialect(command, options, flags, source, standards[source->language]);
  return g_strv_builder_end(command);
}

const char *clang_file_argument(Arena *arena, const char *path) {
  return strchr("-@", *path) ? arena_format(arena, "./%s", path) : path;
}

static GStrv command_for(const Compilation *compilation, const IrSource *source,
                         const char *standard) {
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  add_dialect(command, compilation->options, compilation->flags, source, standard);
  if (compilation->keeps_unused)
    g_strv_builder_add(command, "-femit-all-decls");
  g_strv_builder_add_many(
      command, "-c", "-emit-llvm", "-o", "-",
      source->path ? clang_file_argument(compilation->arena, source->path) : "-", nullptr);
  return g_strv_builder_end(command);
}

static bool start_clang(const Compilation *compilation, const IrSource *source,
                        const char *standard, ClangProcess *clang) {
  Arena *arena = compilation->arena;
  FILE *input = scratch_file(arena);
  *clang = (ClangProcess){0, scratch_file(arena), scratch_file(arena)};
  g_autoptr(GError) error = nullptr;
  if (input && clang->output && clang->messages) {
    if (!source->path) {
      g_autofree char *spec = g_strescape(source->code.source->path, nullptr);
      fprintf(input, "#line %zu \"%s\"\n%s", span_position(source->code).line, spec,
              span_text(arena, source->code));
      fseek(input, 0, SEEK_SET);
    }
    g_auto(GStrv) command = command_for(compilation, source, standard);
    if (g_spawn_async_with_fds(nullptr, command, nullptr,
                               G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH, nullptr, nullptr,
                               &clang->id, fileno(input), fileno(clang->output),
                               fileno(clang->messages), &error))
      return true;
  }
  diagnose_error(compilation->diagnostics, source->mention, "C and C++ need clang: %s",
                 error ? error->message : "no temporary file can be made for it");
  return false;
}

static LLVMModuleRef read_module(const Compilation *compilation, const IrSource *source,
                                 GMappedFile *file) {
  const char *bytes = g_mapped_file_get_contents(file);
  return jit_read_module(compilation->jit, source->path ? source->path : source->name,
                         bytes ? bytes : "", g_mapped_file_get_length(file));
}

/* Returns its status. */
static int wait_for(ClangProcess clang) {
  int status = 0;
  return waitpid(clang.id, &status, 0) == clang.id ? status : W_EXITCODE(EXIT_FAILURE, 0);
}

static void note_if_old_c(const Compilation *compilation, const IrSource *source) {
  ClangProcess clang;
  if (source->language == IR_C && start_clang(compilation, source, OLD_C_STANDARD, &clang) &&
      wait_for(clang) == 0)
    diagnose_note(compilation->diagnostics, NO_SPAN,
                  "C is compiled as C23, but this compiles as C17; for that, add to the program: "
                  "flags = \"" OLD_C_STANDARD "\" (or give 'mla new' --flags=" OLD_C_STANDARD ")");
}

static LLVMModuleRef finish_clang(const Compilation *compilation, const IrSource *source,
                                  ClangProcess clang) {
  int status = wait_for(clang);
  bool compiled = status == 0;
  g_autoptr(GMappedFile) file =
      g_mapped_file_new_from_fd(fileno(compiled ? clang.output : clang.messages), FALSE, nullptr);
  if (compiled && file)
    return read_module(compilation, source, file);
  g_autofree char *messages =
      file ? g_strndup(g_mapped_file_get_contents(file), g_mapped_file_get_length(file)) : nullptr;
  if (messages && *messages && !WIFSIGNALED(status)) {
    diagnose_error(compilation->diagnostics, source->mention, "clang cannot compile this:");
    diagnose_verbatim(compilation->diagnostics, messages);
    note_if_old_c(compilation, source);
  } else
    diagnose_error(compilation->diagnostics, source->mention, "clang did not finish: %s",
                   WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status))
                                       : "the folder for temporary files may be full");
  return nullptr;
}

static LLVMModuleRef read_file(const Compilation *compilation, const IrSource *source) {
  g_autoptr(GError) error = nullptr;
  g_autoptr(GMappedFile) file = g_mapped_file_new(source->path, FALSE, &error);
  if (!file)
    diagnose_error(compilation->diagnostics, source->mention, "%s", error->message);
  return file ? read_module(compilation, source, file) : nullptr;
}

/* The linker drops the static functions that nothing refers to, and allows only one main. */
static void keep_functions(LLVMModuleRef module, size_t number) {
  g_autoptr(GPtrArray) functions = g_ptr_array_new();
  FOR_EACH_FUNCTION (function, module) {
    if (LLVMIsDeclaration(function))
      continue;
    g_ptr_array_add(functions, function);
    if (g_str_equal(symbol_of(function), "main"))
      LLVMSetLinkage(function, LLVMInternalLinkage);
  }
  LLVMValueRef list = LLVMConstArray(LLVMPointerTypeInContext(LLVMGetModuleContext(module), 0),
                                     (LLVMValueRef *)functions->pdata, functions->len);
  g_autofree char *name = g_strdup_printf("%s.%zu", kept_prefix, number);
  LLVMSetInitializer(LLVMAddGlobal(module, LLVMTypeOf(list), name), list);
}

/* Takes over both modules. The JIT reports a failure. */
static LLVMModuleRef link_in(LLVMModuleRef whole, LLVMModuleRef part) {
  if (LLVMLinkModules2(whole, part))
    g_clear_pointer(&whole, LLVMDisposeModule);
  return whole;
}

LLVMModuleRef clang_compile(Arena *arena, Jit *jit, const IrOptions *options,
                            const CompilerFlags *flags, bool keeps_unused,
                            Diagnostics *diagnostics) {
  g_autoptr(Arena) scratch = arena_new();
  Compilation compilation = {scratch, jit, options, flags, keeps_unused, diagnostics};
  ClangProcess *processes = ARENA_ARRAY(arena, ClangProcess, options->source_count);
  LLVMModuleRef whole = nullptr;
  bool sound = true;
  for (size_t k = 0, started = 0; k < options->source_count; k++) {
    for (; sound && started < MIN(options->source_count, k + g_get_num_processors()); started++)
      sound = options->sources[started].language == IR_LLVM ||
              start_clang(&compilation, &options->sources[started],
                          standards[options->sources[started].language], &processes[started]);
    const IrSource *source = &options->sources[k];
    LLVMModuleRef part = source->language == IR_LLVM ? read_file(&compilation, source)
                         : processes[k].id ? finish_clang(&compilation, source, processes[k])
                                           : nullptr;
    sound = sound && part;
    if (sound) {
      keep_functions(part, k);
      whole = whole ? link_in(whole, part) : part;
      sound = whole != nullptr;
    } else {
      g_clear_pointer(&part, LLVMDisposeModule);
    }
  }
  if (!sound)
    g_clear_pointer(&whole, LLVMDisposeModule);
  return whole;
}
