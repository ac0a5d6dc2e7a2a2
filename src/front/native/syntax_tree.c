#include "front/native/syntax_tree.h"

#include "front/native/clang.h"
#include "front/native/debug.h"
#include "grammar/grammar.h"

#include <clang-c/Index.h>
#include <string.h>

typedef struct {
  SourceRange *ranges, *macro_uses;
  size_t range_count, macro_use_count;
} ParsedFile;

typedef struct {
  Arena *arena;
  GHashTable *files;  /* from a CXFile to its ParsedFile, which is null for one of the system's */
  GHashTable *copies; /* from a token in a macro's argument to the location of its first copy */
} TreeVisitor;

/* Where a token is written: for one from a macro's body, at the use of the macro. */
typedef struct {
  CXFile file;
  ListingPoint point;
  unsigned offset;
  bool in_argument; /* of a macro */
} WrittenToken;

static WrittenToken written_at(CXSourceLocation location) {
  WrittenToken token = {};
  unsigned outermost_use = 0;
  clang_getFileLocation(location, &token.file, &token.point.line, &token.point.column,
                        &token.offset);
  clang_getExpansionLocation(location, nullptr, nullptr, nullptr, &outermost_use);
  token.in_argument = token.offset != outermost_use;
  return token;
}

static ParsedFile *users_file(const TreeVisitor *visitor, CXFile file) {
  if (file && !g_hash_table_contains(visitor->files, file)) {
    CXString name = clang_getFileName(file);
    g_autofree char *path = g_canonicalize_filename(clang_getCString(name), nullptr);
    clang_disposeString(name);
    g_hash_table_insert(visitor->files, file,
                        path_is_of_system(path) ? nullptr : ARENA_NEW(visitor->arena, ParsedFile));
  }
  return g_hash_table_lookup(visitor->files, file);
}

/* Whether a macro has already put this token of its argument somewhere else. All tokens from a
 * macro that is used inside the argument are written at one place, but spelt at different ones. */
static bool is_further_copy(const TreeVisitor *visitor, CXSourceLocation location,
                            WrittenToken token) {
  CXFile spelling_file = nullptr;
  unsigned spelling_offset = 0;
  clang_getSpellingLocation(location, &spelling_file, nullptr, nullptr, &spelling_offset);
  char *key = arena_format(visitor->arena, "%p %u %p %u", token.file, token.offset, spelling_file,
                           spelling_offset);
  const CXSourceLocation *first = g_hash_table_lookup(visitor->copies, key);
  if (!first)
    g_hash_table_insert(visitor->copies, key,
                        arena_own(visitor->arena, g_memdup2(&location, sizeof location), g_free));
  return first && !clang_equalLocations(*first, location);
}

/* With `#define NEGATIVE(x) -x`, `a < NEGATIVE(b)` would otherwise end before the parenthesis. */
static SourceRange with_whole_macro_uses(const ParsedFile *file, SourceRange range) {
  for (size_t k = 0; k < file->macro_use_count; k++) {
    SourceRange use = file->macro_uses[k];
    bool starts_inside =
        point_is_before(use.start, range.start) && point_is_before(range.start, use.end);
    bool ends_inside = point_is_before(use.start, range.end) && point_is_before(range.end, use.end);
    if (starts_inside && !ends_inside)
      range.start = use.start;
    else if (ends_inside && !starts_inside)
      range.end = use.end;
  }
  return range;
}

static void add_range(const TreeVisitor *visitor, CXSourceLocation from, CXSourceLocation to) {
  WrittenToken first = written_at(from), last = written_at(to);
  ParsedFile *file = users_file(visitor, first.file);
  if (!file || last.file != first.file)
    return;
  SourceRange range = {.start = first.point, .end = last.point};
  if (first.in_argument || last.in_argument)
    range = with_whole_macro_uses(file, range);
  /* A macro may use its arguments in another order. */
  if (!point_is_before(range.end, range.start))
    *ARENA_PUSH(visitor->arena, file->ranges, file->range_count) = range;
  if (first.in_argument && is_further_copy(visitor, from, first))
    *ARENA_PUSH(visitor->arena, file->ranges, file->range_count) =
        (SourceRange){first.point, first.point, .is_repeated = true};
}

static void add_macro_use(const TreeVisitor *visitor, ParsedFile *file, CXSourceRange extent) {
  SourceRange use = {.start = written_at(clang_getRangeStart(extent)).point,
                     .end = written_at(clang_getRangeEnd(extent)).point};
  *ARENA_PUSH(visitor->arena, file->macro_uses, file->macro_use_count) = use;
  *ARENA_PUSH(visitor->arena, file->ranges, file->range_count) = use;
}

/* Such a sizeof does not evaluate its operand, where `assert` has a copy of its argument. */
static bool is_constant_size(CXCursor cursor) {
  CXEvalResult size = cursor.kind == CXCursor_UnaryExpr ? clang_Cursor_Evaluate(cursor) : nullptr;
  clang_EvalResult_dispose(size);
  return size != nullptr;
}

/* Libclang visits all uses of macros first. */
static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData data) {
  const TreeVisitor *visitor = data;
  CXSourceLocation name = clang_getCursorLocation(cursor);
  ParsedFile *file = users_file(visitor, written_at(name).file);
  if (!file && parent.kind == CXCursor_TranslationUnit)
    return CXChildVisit_Continue;
  CXSourceRange extent = clang_getCursorExtent(cursor);
  CXSourceLocation start = clang_getRangeStart(extent), end = clang_getRangeEnd(extent);
  if (clang_isExpression(cursor.kind))
    add_range(visitor, start, end);
  else if (clang_isStatement(cursor.kind))
    add_range(visitor, start, start);
  else if (cursor.kind == CXCursor_VarDecl &&
           !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(cursor)))
    add_range(visitor, name, end);
  else if (file && cursor.kind == CXCursor_MacroExpansion)
    add_macro_use(visitor, file, extent);
  return is_constant_size(cursor) ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

static bool has_error(CXTranslationUnit unit) {
  bool found = false;
  for (unsigned k = 0; k < clang_getNumDiagnostics(unit); k++) {
    CXDiagnostic diagnostic = clang_getDiagnostic(unit, k);
    found |= clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error;
    clang_disposeDiagnostic(diagnostic);
  }
  return found;
}

static CXTranslationUnit parse(Arena *arena, CXIndex index, const IrOptions *options,
                               const CompilerFlags *flags, const IrSource *source) {
  g_auto(GStrv) command = clang_command(options, flags, source);
  const char *code = span_text(arena, source->code);
  struct CXUnsavedFile in_spec = {"(code in a spec)", code, strlen(code)};
  CXTranslationUnit unit = nullptr;
  clang_parseTranslationUnit2FullArgv(
      index, source->path ? clang_file_argument(arena, source->path) : in_spec.Filename,
      (const char *const *)command, (int)g_strv_length(command), &in_spec, source->path ? 0 : 1,
      CXTranslationUnit_DetailedPreprocessingRecord, &unit);
  return unit;
}

static void add_file(GVariantBuilder *files, CXTranslationUnit unit, CXFile file,
                     const ParsedFile *parsed) {
  size_t length = 0;
  const char *bytes = clang_getFileContents(unit, file, &length);
  g_autoptr(GString) text = g_string_new_len(bytes, (gssize)length);
  /* As a listing has it. Any other change to its text would move columns. */
  g_string_replace(text, "\r\n", "\n", 0);
  if (g_utf8_validate_len(text->str, text->len, nullptr))
    g_variant_builder_add(files, "(s@ay)", text->str,
                          g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, parsed->ranges,
                                                    parsed->range_count * sizeof(SourceRange), 1));
}

bool syntax_tree_add_ranges(GVariantBuilder *files, const IrOptions *options,
                            const CompilerFlags *flags, const IrSource *source) {
  g_autoptr(Arena) scratch = arena_new();
  CXIndex index = arena_own(scratch, clang_createIndex(false, false), clang_disposeIndex);
  CXTranslationUnit unit = parse(scratch, index, options, flags, source);
  bool sound = unit && !has_error(unit);
  if (sound) {
    g_autoptr(GHashTable) parsed = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GHashTable) copies = g_hash_table_new(g_str_hash, g_str_equal);
    clang_visitChildren(clang_getTranslationUnitCursor(unit), visit,
                        &(TreeVisitor){scratch, parsed, copies});
    GHashTableIter each;
    g_hash_table_iter_init(&each, parsed);
    for (void *file, *ranges; g_hash_table_iter_next(&each, &file, &ranges);)
      if (ranges)
        add_file(files, unit, file, ranges);
  }
  clang_disposeTranslationUnit(unit);
  return sound;
}
