/* The commands, and what they share. A command reports its mistakes, which decide the exit status.
 */
#ifndef MLA_CLI_COMMAND_H
#define MLA_CLI_COMMAND_H

#include "report/html/html.h"
#include "spec/plan.h"

/* One call of a command. */
typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
  GOptionContext *options;
  char **arguments; /* the command's name first; ends with null */
} Call;

void command_run(Call *call);
void command_compile(Call *call);
void command_query(Call *call);
void command_sample(Call *call);
void command_mix(Call *call);
void command_new(Call *call);

/* From here on, an allocation that fails ends the process with a message, not with an abort. */
void memory_watch(void);
void signals_prepare(void);
/* Ctrl-C is to name this file, if it exists by then. */
void signals_mention_progress(const char *path);

void call_add_options(Call *call, const GOptionEntry *entries);
/* Parses the options. Returns the one file that must be left, or null after a message. */
const char *call_parse(Call *call, const char *what);
/* The same for up to `most` files. The list ends with null. */
char **call_parse_files(Call *call, const char *what, size_t most);
/* The index of a word among the choices, or -1 after a message. They end with null. */
int call_choose(const Call *call, const char *option, const char *word, const char *const *choices);
/* Leaves `*value` alone if `text` is null. */
void call_number(const Call *call, const char *option, const char *text, uint64_t least,
                 uint64_t most, uint64_t *value);

/* The options of every command that reads a spec. */
typedef struct {
  char **overrides;
  char *budget; /* an option only of the command that trains */
} SpecOptions;

/* Where modules and mla.h are looked for. The caller frees the list. */
GStrv module_folders(void);
SpecOptions *spec_options_add(Call *call);
/* The checked plan of a spec or a bare program, or null after reporting the mistakes. */
Plan *spec_load(const Call *call, const SpecOptions *options, const char *path);

/* The options of every command that prints results. */
typedef struct {
  gboolean json, latex, csv;
  char *table_name;
  size_t table;
  char **show, **at;
  unsigned details;
  Exprs sizes;
  HtmlTargets html;
} OutputOptions;

OutputOptions *output_options_add(Call *call);
/* Comes after call_parse, and before any long work. */
void output_options_check(const Call *call, OutputOptions *options);
void output_results(const Call *call, const OutputOptions *options, Model *model);

#endif
