#include "front/native/places.h"

#include "front/native/debug.h"
#include "front/native/walk.h"

#include <string.h>

/* A listing, as a part of a file. */
typedef struct {
  const char *path;
  size_t first_line;
  bool in_spec;
  GStrv lines; /* none if the file cannot be read */
  size_t line_count;
} ListedFile;

struct CodePlaces {
  Arena *arena;
  Grammar *grammar;
  const char *folder; /* of the spec */
  ListedFile *files;  /* by listing */
  size_t count;
  GHashTable *first_listings; /* by LLVM's own copy of a file's name; SYSTEM_FILE if none */
};

constexpr size_t SYSTEM_FILE = NO_INDEX - 1;

static const char *absolute(Arena *arena, const char *path) {
  return arena_own(arena, g_canonicalize_filename(path, nullptr), g_free);
}

static size_t add_listing(CodePlaces *places, const char *name, const char *text,
                          ListedFile listed) {
  listed.lines = arena_own(places->arena, g_strsplit(text, "\n", -1), (GDestroyNotify)g_strfreev);
  listed.line_count = g_strv_length(listed.lines);
  *ARENA_PUSH(places->arena, places->files, places->count) = listed;
  return grammar_add_listing(places->grammar, name, text);
}

CodePlaces *places_new(Arena *arena, Grammar *grammar, const IrOptions *options) {
  CodePlaces *places = ARENA_NEW(arena, CodePlaces);
  *places =
      (CodePlaces){.arena = arena,
                   .grammar = grammar,
                   .folder = absolute(arena, span_resolve_path(arena, options->declaration, ".")),
                   .first_listings = index_new(arena)};
  for (size_t k = 0; k < options->source_count; k++) {
    const IrSource *source = &options->sources[k];
    if (source->language != IR_LLVM)
      add_listing(places, source->name, span_text(arena, source->code),
                  (ListedFile){.path = absolute(arena, source->code.source->path),
                               .first_line = span_position(source->code).line,
                               .in_spec = !source->path});
  }
  return places;
}

static size_t find_file(CodePlaces *places, const char *path) {
  for (size_t k = 0; k < places->count; k++)
    if (g_str_equal(places->files[k].path, path))
      return k;
  if (path_is_of_system(path))
    return SYSTEM_FILE;
  const char *problem = nullptr;
  const Source *source = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                             ? source_read(places->arena, path, &problem)
                             : nullptr;
  size_t length = strlen(places->folder);
  bool is_below = strncmp(path, places->folder, length) == 0 && path[length] == G_DIR_SEPARATOR;
  return add_listing(places, is_below ? path + length + 1 : path, source ? source->text : "",
                     (ListedFile){.path = path, .first_line = 1});
}

static bool is_closing_brace(const ListedFile *listed, CodePlace place) {
  const char *text = place.line <= listed->line_count ? listed->lines[place.line - 1] : "";
  return place.column && place.column <= strlen(text) && text[place.column - 1] == '}';
}

CodePlace places_find(CodePlaces *places, LLVMValueRef value) {
  unsigned length = 0;
  const char *file = LLVMGetDebugLocFilename(value, &length);
  size_t line = LLVMGetDebugLocLine(value);
  if (!length || !line)
    return (CodePlace){};
  if (index_get(places->first_listings, file) == NO_INDEX)
    index_set(places->first_listings, file,
              find_file(places, source_path_of(places->arena, value)));
  size_t first = index_get(places->first_listings, file);
  /* One spec may hold several pieces of code. */
  for (size_t k = first; k < places->count; k++) {
    const ListedFile *listed = &places->files[k];
    CodePlace place = {k, line - listed->first_line + 1,
                       LLVMIsAInstruction(value) ? LLVMGetDebugLocColumn(value) : 0};
    if (g_str_equal(listed->path, places->files[first].path) && line >= listed->first_line &&
        (!listed->in_spec || place.line <= listed->line_count))
      return is_closing_brace(listed, place) ? (CodePlace){} : place;
  }
  return (CodePlace){};
}
