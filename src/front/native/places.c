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
} Extent;

struct Places {
  Arena *arena;
  Grammar *grammar;
  const char *folder; /* of the spec */
  Extent *extents;    /* by listing */
  size_t count;
  GHashTable *first_listings; /* by LLVM's own copy of a file's name; SYSTEM_FILE if none */
};

constexpr size_t SYSTEM_FILE = NO_INDEX - 1;

static const char *absolute(Arena *arena, const char *path) {
  return arena_own(arena, g_canonicalize_filename(path, nullptr), g_free);
}

static size_t add_listing(Places *places, const char *name, const char *text, Extent extent) {
  extent.lines = arena_own(places->arena, g_strsplit(text, "\n", -1), (GDestroyNotify)g_strfreev);
  extent.line_count = g_strv_length(extent.lines);
  *ARENA_PUSH(places->arena, places->extents, places->count) = extent;
  return grammar_add_listing(places->grammar, name, text);
}

Places *places_new(Arena *arena, Grammar *grammar, const IrOptions *options) {
  Places *places = ARENA_NEW(arena, Places);
  *places = (Places){.arena = arena,
                     .grammar = grammar,
                     .folder = absolute(arena, span_resolve_path(arena, options->declaration, ".")),
                     .first_listings = index_new(arena)};
  for (size_t k = 0; k < options->source_count; k++) {
    const IrSource *source = &options->sources[k];
    if (source->language != IR_LLVM)
      add_listing(places, source->name, span_text(arena, source->code),
                  (Extent){.path = absolute(arena, source->code.source->path),
                           .first_line = span_position(source->code).line,
                           .in_spec = !source->path});
  }
  return places;
}

static size_t find_file(Places *places, const char *path) {
  for (size_t k = 0; k < places->count; k++)
    if (g_str_equal(places->extents[k].path, path))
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
                     (Extent){.path = path, .first_line = 1});
}

static bool is_closing_brace(const Extent *extent, Place place) {
  const char *text = place.line <= extent->line_count ? extent->lines[place.line - 1] : "";
  return place.column && place.column <= strlen(text) && text[place.column - 1] == '}';
}

Place places_find(Places *places, LLVMValueRef value) {
  unsigned length = 0;
  const char *file = LLVMGetDebugLocFilename(value, &length);
  size_t line = LLVMGetDebugLocLine(value);
  if (!length || !line)
    return (Place){};
  if (index_get(places->first_listings, file) == NO_INDEX)
    index_set(places->first_listings, file,
              find_file(places, source_path_of(places->arena, value)));
  size_t first = index_get(places->first_listings, file);
  /* One spec may hold several pieces of code. */
  for (size_t k = first; k < places->count; k++) {
    const Extent *extent = &places->extents[k];
    Place place = {k, line - extent->first_line + 1,
                   LLVMIsAInstruction(value) ? LLVMGetDebugLocColumn(value) : 0};
    if (g_str_equal(extent->path, places->extents[first].path) && line >= extent->first_line &&
        (!extent->in_spec || place.line <= extent->line_count))
      return is_closing_brace(extent, place) ? (Place){} : place;
  }
  return (Place){};
}
