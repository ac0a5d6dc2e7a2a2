#include "base/spelling.h"
#include "cli/command.h"

#include <errno.h>
#include <gsl/gsl_errno.h>
#include <locale.h>
#include <string.h>

typedef struct {
  const char *name, *operand, *summary;
  void (*perform)(Call *call);
} Command;

static const Command commands[] = {
    {"run", "SPEC", "Analyze what a spec, or a bare program, asks for", command_run},
    {"compile", "SPEC", "Check a spec and show its plan, running nothing", command_compile},
    {"query", "MODEL", "Answer from a saved model, for new costs too", command_query},
    {"sample", "FILE", "Print random words from a spec or a saved model", command_sample},
    {"mix", "FILE", "Assemble and run a MIXAL program", command_mix},
    {"new", "FILES", "Print a first spec for a program, running nothing", command_new},
};

static void print_usage(FILE *out) {
  fputs("Usage: mla COMMAND FILE [OPTIONS]\n\n"
        "Derives the mean and variance of a program's cost as formulas in n.\n\n",
        out);
  for (size_t k = 0; k < G_N_ELEMENTS(commands); k++)
    fprintf(out, "  %-8s %-6s %s\n", commands[k].name, commands[k].operand, commands[k].summary);
  fputs("\n'mla COMMAND --help' lists a command's options, and 'mla --version' the version.\n",
        out);
}

/* GLib's parser takes -j 4, but people also type -j4. */
static char **copy_arguments(char **arguments) {
  g_autoptr(GStrvBuilder) copy = g_strv_builder_new();
  for (; *arguments; arguments++) {
    bool joined = g_str_has_prefix(*arguments, "-j") && g_ascii_isdigit((*arguments)[2]);
    if (joined)
      g_strv_builder_add(copy, "-j");
    g_strv_builder_add(copy, *arguments + (joined ? 2 : 0));
  }
  return g_strv_builder_end(copy);
}

static void perform(const Command *command, Arena *arena, Diagnostics *diagnostics,
                    char **arguments) {
  g_set_prgname(arena_format(arena, "mla %s", command->name));
  g_autoptr(GOptionContext) options = g_option_context_new(command->operand);
  g_option_context_set_summary(options, command->summary);
  Call call = {arena, diagnostics, options, copy_arguments(arguments)};
  command->perform(&call);
  g_strfreev(call.arguments);
}

static void dispatch(Arena *arena, Diagnostics *diagnostics, char **arguments) {
  const char *word = arguments[0];
  Spelling spelling = spelling_start(word);
  for (size_t k = 0; k < G_N_ELEMENTS(commands); k++) {
    if (g_str_equal(word, commands[k].name)) {
      perform(&commands[k], arena, diagnostics, arguments);
      return;
    }
    spelling_offer(&spelling, commands[k].name);
  }
  if (g_strv_contains((const char *const[]){"help", "--help", "-h", nullptr}, word))
    print_usage(stdout);
  else if (g_str_equal(word, "--version"))
    puts(PACKAGE_STRING);
  else if (strchr(word, '.'))
    diagnose_error(diagnostics, NO_SPAN, "a command comes first, as in 'mla run %s'", word);
  else
    diagnose_error(diagnostics, NO_SPAN, "there is no command '%s'%s", word,
                   *spelling.hint ? spelling.hint : "; see 'mla --help'");
}

int main(int count, char **arguments) {
  if (count < 2) {
    print_usage(stderr);
    return STATUS_MISTAKE;
  }
  /* Only for the help text: numbers are written the same everywhere. */
  setlocale(LC_CTYPE, "");
  gsl_set_error_handler_off();
  memory_watch();
  signals_prepare();
  g_autoptr(Arena) arena = arena_new();
  Diagnostics *diagnostics = diagnostics_new(arena, stderr);
  dispatch(arena, diagnostics, arguments + 1);
  if (fflush(stdout) != 0 || ferror(stdout))
    diagnose_error(diagnostics, NO_SPAN, "cannot write the output: %s", g_strerror(errno));
  return (int)diagnostics->status;
}
