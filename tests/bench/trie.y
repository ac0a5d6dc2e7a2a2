/* The baseline for trie words: Bison's LALR parser, counting the same rules. It reads a file of
 * words, one a line, and prints its time and its counts. */
%{
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#define YYMAXDEPTH 10000000
static const unsigned char *at;
unsigned long counts[2000];
static int yylex(void) { return *at == '\n' ? 0 : *at++; }
static void yyerror(const char *message) { fputs(message, stderr); exit(1); }
%}
%%
s: '(' '|' ')' '|' { counts[0]++; } | '(' ')' s { counts[1]++; } | '(' '|' ')' s { counts[2]++; }
 | '(' s ')' { counts[3]++; } | '(' s ')' '|' { counts[4]++; } | '(' s ')' s { counts[5]++; };
%%
int main(void) {
  static unsigned char text[1 << 27];
  size_t length = fread(text, 1, sizeof text, stdin);
  clock_t start = clock();
  for (at = text; at < text + length; at++)
    yyparse();
  printf("[%f, %lu]\n", (double)(clock() - start) / CLOCKS_PER_SEC, counts[0]);
}
