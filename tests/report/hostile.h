/* A spec with markup, quotes and broken text wherever a user can put text. */
#ifndef MLA_TESTS_REPORT_HOSTILE_H
#define MLA_TESTS_REPORT_HOSTILE_H

#include "tests/support/workspace.h"

static inline void write_hostile_spec(const Workspace *workspace) {
  workspace_write(
      workspace, "<img src=x>.c",
      "/* </code></table><script>alert(1)</script> ]]> &lt; \x01\x1b \xff \xef\xbf\xbf */\n"
      "// [1] \\input{x} $ # ^ ~ } \\\\ -- ?` é « ą λ 漢 😀\n"
      "int f(const int *a, int n) {\n"
      "  int sum = 0;\n"
      "  for (int i = 0; i < n; i++)\n"
      "    if (a[i] & 1)\n"
      "      sum++;\n"
      "  return sum;\n"
      "}\n");
  workspace_write(workspace, "data.csv", "<img src=y>%s\n7351\n7113\n7922\n7554\n7805\n7246\n");
  workspace_write(workspace, "spec.mla",
                  "program p = \"<img src=x>.c\" { run = f(keys, n) }\n"
                  "program q = \"<img src=x>.c\" { run = f(keys, n - 1) }\n"
                  "analyze p, q {\n"
                  "  inputs = column(\"data.csv\", \"<img src=y>%s\"); sizes = 2, 3\n"
                  "  costs = line(\"<img src=x>.c\", 7)\n"
                  "}\n"
                  "encoding e {\n"
                  "  S -> 1/2: \"z<img>\" | 1/2: \"z</svg>\\\"&\\\\\" S S\n"
                  "  z = \"z\"\n"
                  "}\n"
                  "analyze e { costs = \"<\" }\n");
}

#endif
