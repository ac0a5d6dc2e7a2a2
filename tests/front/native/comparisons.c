/* The counted forms of strcmp and its kin against a plain loop, on texts that cross pages. */
#include "tests/support/workspace.h"

static const char program[] =
    "#include <ctype.h>\n"
    "#include <stdlib.h>\n"
    "#include <string.h>\n"
    "#include <strings.h>\n"
    "static int plain(const char *a, const char *b, size_t most, int is_text, int folds) {\n"
    "  for (size_t k = 0; k < most; k++) {\n"
    "    unsigned char x = a[k], y = b[k];\n"
    "    int difference = folds ? tolower(x) - tolower(y) : x - y;\n"
    "    if (difference || (is_text && !x))\n"
    "      return difference;\n"
    "  }\n"
    "  return 0;\n"
    "}\n"
    "void compare(int n) {\n"
    "  static char left[9000], right[9000];\n"
    "  const char *letters = \"\\0\\1aA\\200\\201\\377\";\n"
    "  while (n--) {\n"
    "    char *a = left + rand() % 8900, *b = right + rand() % 8900;\n"
    "    for (int k = 0; k < 40; k++) {\n"
    "      a[k] = letters[rand() % 30 ? 1 + rand() % 6 : 0];\n"
    "      b[k] = rand() % 20 ? a[k] : letters[rand() % 7];\n"
    "    }\n"
    "    a[40] = b[40] = 0;\n"
    "    size_t most = rand() % 41;\n"
    "    if (strcmp(a, b) != plain(a, b, 41, 1, 0) ||\n"
    "        strncmp(a, b, most) != plain(a, b, most, 1, 0) ||\n"
    "        memcmp(a, b, most) != plain(a, b, most, 0, 0) ||\n"
    "        strcasecmp(a, b) != plain(a, b, 41, 1, 1) ||\n"
    "        strncasecmp(a, b, most) != plain(a, b, most, 1, 1))\n"
    "      abort();\n"
    "  }\n"
    "}\n";

static void test_random_texts(void) {
  g_autoptr(Workspace) workspace = workspace_new();
  workspace_write(workspace, "compare.c", program);
  json_t *results = workspace_results(workspace, "program p = \"compare.c\" { run = compare(n) }\n"
                                                 "analyze p { sizes = 10000; samples = 4 }");
  g_assert_cmpfloat(number_at(results, "0/observed/0/runs"), ==, 4);
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, nullptr);
  g_test_add_func("/comparisons/random-texts", test_random_texts);
  return g_test_run();
}
