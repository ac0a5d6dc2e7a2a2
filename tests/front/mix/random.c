/* Random programs must leave the same state and counts in the interpreter and in compiled code.
 * GNU MDK must agree where it follows Knuth. `-m slow` tries many more. */
#include "tests/front/mix/twins.h"
#include "tests/support/workspace.h"

constexpr int LINES = 24;
constexpr int LARGEST_SIZE = 12;

typedef struct {
  GRand *random;
  GString *code;
  bool rewrites;
  bool for_mdk; /* so nothing that it lacks, and none of the zeros whose sign it gets wrong */
  int line;
} Author;

static int below(const Author *author, int end) { return g_rand_int_range(author->random, 0, end); }

/* One of the alternatives, which are parted by '|'. */
static char *pick(const Author *author, const char *alternatives) {
  g_auto(GStrv) choices = g_strsplit(alternatives, "|", -1);
  return g_strdup(choices[below(author, (int)g_strv_length(choices))]);
}

/* Appends one of the alternatives, with each small letter replaced by a random part. */
static void expand(const Author *author, const char *alternatives) {
  static const char *const parts[128] = {
      ['r'] = "A|X|i",
      ['w'] = "A|X",
      ['i'] = "1|2|3|4|5|6",
      ['d'] = "0|1|2|3|5",
      ['f'] = "||||(0:0)|(0:2)|(1:3)|(4:4)|(3:5)|(1:5)",
      ['m'] = "KEY+d|KEY+d,i|KEY+d,i|KEY+N|KEY+N,i|WORD+d|WORD+d,i",
      ['a'] = "d|-d|N|1-N|0,i|-d,i|N,i",
      ['c'] = "JL|JE|JG|JGE|JNE|JLE|JOV|JNOV|JrN|JrZ|JrP|JrNN|JrNZ|JrNP|JwE|JwO"};
  g_autofree char *text = pick(author, alternatives);
  for (const char *c = text; *c; c++)
    if (*c == 'l')
      g_string_append_printf(author->code, "L%d", below(author, LINES));
    else if (*c == 'n')
      g_string_append_printf(author->code, "L%d",
                             author->line + 1 + below(author, MIN(4, LINES - author->line)));
    else if (parts[(int)*c])
      expand(author, parts[(int)*c]);
    else
      g_string_append_c(author->code, *c);
}

static void write_mdk_line(const Author *author) {
  static const char *const lines[] = {
      "LDw mf|LDwN mf|LDi m(5:5)|LDiN m(5:5)",
      "STr mf|STr m|STZ mf|STJ mf",
      "CMPr mf|CMPw m\n c n",
      "ADD mf|SUB mf\n JANZ *+2\n ENTA 0|MUL mf|ENTA d\n DIV WORD+3",
      "INCA a\n JANZ *+2\n ENTA 0|DECX a\n JXNZ *+2\n ENTX 0|INC2 a\n J2NZ *+2\n ENT2 0|ENTr "
      "N|ENNr N",
      "c n|c n|c l|JMP n|JSJ n|JMP SUB",
      "SLA d|SRA d|SLAX d|SRAX d|SLC d|SRC d|SLB d|SRB d|CHAR|NOP|ENT1 KEY+d\n MOVE m(d)\n ENT1 d",
      "ENTA KEY+d\n STA *+1(0:2)\n LDX *|ENTA n\n STA *+1(0:2)\n JMP *|"
      "ENTA i\n STA *+1(3:3)\n LDX KEY,1|OUT KEY(1)\n IOC -1(1)\n IN KEY+d(1)"};
  expand(author, lines[below(author, G_N_ELEMENTS(lines))]);
}

static void write_line(const Author *author) {
  static const char *const plain[] = {
      "LDw mf|LDwN mf|LDi m(5:5)|LDiN m(5:5)",
      "STr mf|STr m|STZ mf|STJ mf",
      "CMPr mf|CMPw m\n c n",
      "ADD mf|SUB mf|MUL mf|ENTA d\n DIV WORD+3",
      "FLOT|FADD m|FSUB m|FMUL m|FDIV WORD+5|FCMP m\n c n|ENTA a\n FLOT\n FIX|JBUS l(d)|JRED n(18)",
      "OUT m(1)\n IOC -1(1)\n IN KEY+d(1)|ENTX d\n OUT m(9)\n IN KEY,i(9)",
      "INCr a|DECr a|ENTr a|ENNr a",
      "c n|c n|c l|JMP n|JSJ n|JMP SUB",
      "DEC6 1\n J6P l|INC5 1\n J5N l|ENT4 N\n STA KEY,4\n DEC4 1\n J4P *-2",
      "SLA d|SRA d|SLAX d|SRAX d|SLC d|SRC d|NUM|NOP|ENT1 KEY+d\n MOVE m(d)\n ENT1 d"};
  static const char rewriting[] =
      "ENTA KEY+d\n STA *+1(0:2)\n LDX *|ENTA KEY+d\n STA *+1(1:2)\n STX *,i|"
      "STi *+1(0:2)\n ENTX *|STi *+1(1:2)\n INCA -*,i|ENTA n\n STA *+1(0:2)\n JMP *|"
      "ENTA i\n STA *+1(3:3)\n LDX KEY,1|ENTA d\n STA *+2(4:4)\n ENT1 KEY\n MOVE WORD\n ENT1 0|"
      "ENT3 1\n JMP *+1,3\n INCA 1\n INCX 1|LDA l\n STA l|STi l(0:2)|STZ l,i(4:5)|LDA l(0:2)";
  expand(author, author->rewrites && below(author, 8) == 0
                     ? rewriting
                     : plain[below(author, G_N_ELEMENTS(plain))]);
}

static void write_program(Author *author) {
  g_string_assign(author->code, "KEY EQU 1000\n ORIG 2000\nWORD CON -0\n CON 7\n CON -300\n"
                                " CON 1073741823\n CON -1073741823\n CON 123456\n ORIG 3000\n"
                                "SUB STJ 9F\n INCX 1\n9H JMP *\n"
                                "START ENT6 N\n ENN5 3\n LDA KEY+1\n LDX KEY+2\n");
  for (author->line = 0; author->line < LINES; author->line++) {
    g_string_append_printf(author->code, "L%d ", author->line);
    (author->for_mdk ? write_mdk_line : write_line)(author);
    g_string_append_c(author->code, '\n');
  }
  g_string_append_printf(author->code, "L%d HLT\n", LINES);
  /* Long programs are compiled in another way. */
  for (int padding = below(author, 3) ? 0 : 200; padding > 0; padding--)
    g_string_append(author->code, " NOP\n");
  g_string_append(author->code, " END START\n");
}

static void test_byte(const void *data) {
  int byte = GPOINTER_TO_INT(data), native = 0, declined = 0;
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)byte);
  g_autoptr(GString) code = g_string_new(nullptr);
  for (int count = 0; count < (g_test_slow() ? 600 : 24); count++) {
    g_autoptr(Arena) arena = arena_new();
    Author author = {.random = random, .code = code, .rewrites = count % 2};
    write_program(&author);
    if (g_test_verbose())
      g_test_message("%s", code->str);
    Trial *trial = trial_new(arena, code->str);
    trial->options.byte = byte;
    trial->step_limit = 2000;
    trial_store(trial, "KEY+1");
    trial_build(trial);
    g_assert_cmpstr(trial_messages(trial), ==, "");
    Twins *twins = twins_new(trial, count % 4 < 2);
    for (int64_t n = 1; n <= LARGEST_SIZE; n++) {
      int64_t keys[LARGEST_SIZE];
      for (int64_t k = 0; k < n; k++)
        keys[k] = below(&author, 2) ? below(&author, 7) - 3 : below(&author, 1 << 30) - (1 << 29);
      bool ends = twins_run(twins, n, &(Keys){.length = (size_t)n, .integers = keys});
      declined += ends && !twins->ran_natively && !author.rewrites;
      native += twins->ran_natively;
    }
  }
  g_assert_cmpint(native, >, 100);
  /* Without self-modification, only a store that lands on or across the code is interpreted. */
  g_assert_cmpint(declined, <=, native / 100);
}

/* A loop that steps through the keys, of the kind that is compiled to bursts of several rounds. */
static void write_loop(const Author *author) {
  static const char body[] =
      "LDw KEY+d,4f|STw KEY+d,4f|LDX KEY+d,4\n STX KEY+d,4|ADD KEY+d,4|SUB KEY+df|ENT3 d,4|"
      "INC2 30|LD2 KEY+d,4(5:5)\n INC3 0,2|INCX d,4|CMPA KEY+d,4\n JE 9F|JOV 9F|STJ KEY+d,4|"
      "CMPA KEY+d,4\n JGE *+3\n ENT3 0,4\n LDA KEY+d,4|CMPX KEY+d,4\n JL *+2\n STX KEY+d,4";
  bool upward = below(author, 2);
  g_string_append_printf(author->code, " ENT4 %s\n1H NOP\n", upward ? "1" : "N");
  for (int k = 0, step = below(author, 3); k < 3; k++) {
    if (k == step)
      expand(author, upward ? " INC4 1\n| INC4 3\n" : " DEC4 1\n| DEC4 2\n");
    g_string_append_c(author->code, ' ');
    expand(author, body);
    g_string_append_c(author->code, '\n');
  }
  expand(author, upward ? " CMP4 =N=\n JL 1B\n| ENT5 -N,4\n J5NN 9F\n JMP 1B\n"
                        : " J4P 1B\n| J4NP 9F,1\n JMP 1B\n");
  g_string_append(author->code, "9H NOP\n");
}

static void test_loops(void) {
  constexpr int SHORTEST = 120;
  constexpr int LONGEST = 160;
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  g_autoptr(GString) code = g_string_new(nullptr);
  Author author = {.random = random, .code = code};
  int programs = g_test_slow() ? 1500 : 40, native = 0;
  for (int count = 0; count < programs; count++) {
    g_autoptr(Arena) arena = arena_new();
    g_string_assign(code, "KEY EQU 1000\n ORIG 3000\nSTART LDA KEY+1\n LDX KEY+2\n");
    write_loop(&author);
    write_loop(&author);
    Trial *trial = trial_new(arena, g_string_append(code, " HLT\n END START\n")->str);
    trial->options.byte = (int[]){64, 100, 4096}[count % 3];
    trial_store(trial, "KEY+1");
    trial_build(trial);
    g_assert_cmpstr(trial_messages(trial), ==, "");
    Twins *twins = twins_new(trial, count % 2);
    for (int64_t n = SHORTEST; n <= LONGEST; n++) {
      int64_t keys[LONGEST];
      for (int64_t k = 0; k < n; k++)
        keys[k] = below(&author, n % 2 ? 40 : 1 << 29) - 9;
      twins_run(twins, n, &(Keys){.length = (size_t)n, .integers = keys});
      native += twins->ran_natively;
    }
  }
  g_assert_cmpint(native, >, programs * (LONGEST - SHORTEST) / 2);
}

static void assert_mdk_agrees(Arena *arena, json_t *ours, const char *theirs) {
  g_autoptr(GRegex) word =
      g_regex_new("(?:r(\\w+)|0?(\\d{3,4})): ([+-]) [\\d ]+\\(0*(\\d+)\\)", 0, 0, nullptr);
  g_autoptr(GMatchInfo) match = nullptr;
  int words = 0;
  for (g_regex_match(word, theirs, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, nullptr), words++) {
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    json_t *value = *parts[1] ? json_object_get(value_at(ours, "registers"), parts[1])
                              : json_object_get(value_at(ours, "memory"), parts[2]);
    g_assert_cmpstr(
        arena_format(arena, "%s%s %s", parts[1], parts[2], value ? json_string_value(value) : "+0"),
        ==, arena_format(arena, "%s%s %s%s", parts[1], parts[2], parts[3], parts[4]));
  }
  g_assert_cmpint(words, ==, 9 + 300 + 200);
  assert_contains(theirs, arena_format(arena, "Cmp: %s", text_at(ours, "comparison")));
  assert_contains(theirs, json_is_true(value_at(ours, "overflow")) ? "Overflow: T" : "Overflow: F");
  assert_contains(theirs,
                  arena_format(arena, "Total program time: %.0f ", number_at(ours, "time")));
}

static void test_mdk(void) {
  g_autofree char *mixvm = g_find_program_in_path("mixvm");
  if (!mixvm) {
    g_test_skip("GNU MDK is not installed");
    return;
  }
  g_autoptr(Workspace) workspace = workspace_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GString) code = g_string_new(nullptr);
  int count = g_test_slow() ? 600 : 30, compared = 0;
  for (int k = 0; k < count; k++) {
    Author author = {.random = random, .code = code, .for_mdk = true};
    write_program(&author);
    for (int key = 0; key < LARGEST_SIZE; key++)
      g_string_prepend(
          code, arena_format(workspace->arena, " CON %d\n", below(&author, 1 << 30) - (1 << 29)));
    /* MDK takes two words whose signs differ and whose magnitudes add up to 2^30 as equal. */
    g_string_replace(code, "1073741823", "1073000000", 0);
    g_string_replace(code, "CON -0", "CON -1", 0);
    workspace_write(workspace, "p.mixal", g_string_prepend(code, "N EQU 7\n ORIG 1000\n")->str);
    if (g_test_verbose())
      g_test_message("%s", code->str);
    if (workspace_shell(workspace, "mla mix p.mixal --limit 2000 --json > p.json").status != 0)
      continue;
    compared++;
    assert_mdk_agrees(workspace->arena, workspace_json(workspace, "cat p.json"),
                      workspace_output(workspace,
                                       "mixasm p.mixal && printf 'load p\\nrun\\npall\\npmem "
                                       "900-1199\\npmem 1900-2099\\nquit\\n' | HOME=. mixvm"));
  }
  g_assert_cmpint(compared, >, count / 2);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_data_func("/front/mix/random/64", GINT_TO_POINTER(64), test_byte);
  g_test_add_data_func("/front/mix/random/100", GINT_TO_POINTER(100), test_byte);
  g_test_add_data_func("/front/mix/random/4096", GINT_TO_POINTER(4096), test_byte);
  g_test_add_func("/front/mix/random/loops", test_loops);
  g_test_add_func("/front/mix/random/mdk", test_mdk);
  return g_test_run();
}
