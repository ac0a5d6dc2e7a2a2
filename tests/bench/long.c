/* Long programs and grammars through every command, at a large size and at ten times that. Each
 * stands beside the usual tools, which only run or parse it. */
#include "tests/bench/bench.h"

constexpr int LINES_A_FUNCTION = 20;
constexpr int LINES_A_LOOP = 10;
constexpr int RULES_A_SYMBOL = 5;

static void time_commands(const Workspace *workspace, const char *what, const char *baseline) {
  static const char *const commands[] = {"compile spec.mla", "run spec.mla --save model",
                                         "query model", "query model --html page.html"};
  g_autoptr(GString) figures = g_string_new(nullptr);
  double megabytes = 0;
  for (size_t k = 0; k < G_N_ELEMENTS(commands); k++) {
    Outcome outcome = bench_best(workspace, 1, "mla %s >/dev/null", commands[k]);
    g_string_append_printf(figures, "%7.2f ", outcome.seconds);
    megabytes = MAX(megabytes, outcome.megabytes);
  }
  bench_print(what, "%s%7.0f %8.2f", figures->str, megabytes,
              bench_best(workspace, 1, "%s", baseline).seconds);
}

/* Functions that differ in their constants, and call one another as a binary tree. */
static void write_c(const Workspace *workspace, int functions) {
  g_autoptr(GString) text = g_string_new(nullptr);
  for (int f = functions; f >= 1; f--) {
    g_string_append_printf(text,
                           "long f%d(int *a, int n) {\n"
                           "  long total = 0;\n"
                           "  for (int k = 1; k < n; k++) {\n"
                           "    if (a[k] %% %d == 0)\n"
                           "      total += a[k - 1];\n"
                           "    else if (a[k] < a[k - 1] && total > %d) {\n"
                           "      int held = a[k];\n"
                           "      a[k] = a[k - 1];\n"
                           "      a[k - 1] = held;\n"
                           "    }\n"
                           "  }\n"
                           "  int rest = a[n / 2];\n"
                           "  while (rest > %d) {\n"
                           "    total ^= rest;\n"
                           "    rest /= 2;\n"
                           "  }\n",
                           f, 2 + f % 7, f % 11, f % 5);
    for (int child = 2 * f; child <= 2 * f + 1; child++)
      g_string_append_printf(
          text, child <= functions ? "  total += f%d(a, n);\n" : "  total += %d;\n", child);
    g_string_append(text, "  return total;\n}\n");
  }
  workspace_write(workspace, "long.c", text->str);
}

static void time_c(const Workspace *workspace, int lines) {
  write_c(workspace, lines / LINES_A_FUNCTION);
  workspace_write(workspace, "spec.mla",
                  "program p = \"long.c\" { run = f1(keys, n) }\n"
                  "analyze p { sizes = 10..100 by 10; samples = 100 }");
  time_commands(workspace, arena_format(workspace->arena, "C, %d lines; clang -O2 -c", lines),
                "$CLANG -O2 -c long.c");
}

/* Passes over the keys that each exchange neighbours by a different byte, or in the other order. */
static void time_mix(const Workspace *workspace, int lines) {
  g_autoptr(GString) text = g_string_new("N EQU 100\nINPUT EQU 0\n ORIG 1000\nSTART NOP\n");
  for (int loop = 0; loop < lines / LINES_A_LOOP; loop++)
    g_string_append_printf(text,
                           " ENT1 N-1\n1H LDA INPUT,1\n CMPA INPUT+1,1(%d:5)\n %s 2F\n"
                           " LDX INPUT+1,1\n STX INPUT,1\n STA INPUT+1,1\n ENT2 0,1\n"
                           "2H DEC1 %d\n J1P 1B\n",
                           4 + loop % 2, loop % 3 ? "JLE" : "JGE", 1 + loop % 4);
  workspace_write(workspace, "long.mixal", g_string_append(text, " HLT\n END START\n")->str);
  workspace_write(workspace, "spec.mla",
                  "program p = \"long.mixal\" { byte = 4096 }\n"
                  "analyze p { sizes = 10..100 by 10; samples = 100 }");
  /* A MIX of the usual size has no room for more. */
  const char *baseline = lines > 2000 ? "true"
                                      : "mixasm long.mixal && for k in $(seq 550); do "
                                        "echo 'load long'; echo run; done | HOME=. mixvm";
  time_commands(workspace, arena_format(workspace->arena, "MIX, %d lines; mixvm", lines), baseline);
}

/* A rule starts with its own letter. The first of each symbol leads on to the next symbol, so that
 * all are reached, and the others to symbols chosen at random. */
static void write_grammar(const Workspace *workspace, int symbols) {
  static const int branches[RULES_A_SYMBOL] = {1, 2, 0, 2, 0};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GString) own = g_string_new("encoding long {\n"), bison = g_string_new(nullptr);
  for (int s = 0; s < symbols; s++)
    for (int r = 0; r < RULES_A_SYMBOL; r++) {
      g_string_append_printf(own, "  S%d -> 1/%d: \"%c\"", s, RULES_A_SYMBOL, 'a' + r);
      g_string_append_printf(bison, "s%d: '%c'", s, 'a' + r);
      for (int k = 0; k < branches[r]; k++) {
        int next = r ? g_rand_int_range(random, 0, symbols) : (s + 1) % symbols;
        g_string_append_printf(own, " S%d", next);
        g_string_append_printf(bison, " s%d", next);
      }
      g_string_append(own, "\n");
      g_string_append_printf(bison, " { counts[%d]++; };\n", s * RULES_A_SYMBOL + r);
    }
  workspace_write(workspace, "long.mla", g_string_append(own, "  cost forks = \"b\"\n}\n")->str);
  g_auto(GStrv) parts = g_strsplit(workspace_read(workspace, "tests/bench/trie.y"), "%%\n", 3);
  workspace_write(
      workspace, "long.y",
      arena_format(workspace->arena, "%s%%%%\n%s%%%%\n%s", parts[0], bison->str, parts[2]));
}

static void time_grammar(const Workspace *workspace, int rules) {
  Arena *arena = workspace->arena;
  write_grammar(workspace, rules / RULES_A_SYMBOL);
  workspace_write(workspace, "spec.mla", "import \"long.mla\"\nanalyze long { at = 1000 }");
  time_commands(workspace, arena_format(arena, "grammar, %d rules with probabilities", rules),
                "true");
  Outcome drawn = bench_best(workspace, 1,
                             "for n in 100 200 400 800 1600; do "
                             "mla sample spec.mla --size $n --count 2000; done >words.txt");
  bench_print("  10,000 words of it, in five calls", "%7.2f", drawn.seconds);
  workspace_write(workspace, "spec.mla",
                  "import \"long.mla\"\nanalyze long { inputs = words(\"words.txt\") }");
  time_commands(workspace, "  trained on them; Bison and clang",
                "bison -o long.c long.y && $CLANG -O2 -o long long.c && ./long <words.txt");
}

void bench_long(const Workspace *workspace) {
  bench_print("seconds", "compile     run   query  --html      MB baseline");
  time_c(workspace, 500);
  time_c(workspace, 5000);
  time_mix(workspace, 1000);
  time_mix(workspace, 10000);
  time_grammar(workspace, 200);
  time_grammar(workspace, 2000);
}
