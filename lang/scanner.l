/* The tokens of a spec. A line end is a token unless the statement plainly goes on. */
%option reentrant bison-bridge bison-locations noyywrap nodefault nounput noinput
%option never-interactive 8bit extra-type="Reader *"

%{
#include "lang/parser.h"

#define YY_DECL static int scan(YYSTYPE *yylval_param, YYLTYPE *yylloc_param, yyscan_t yyscanner)
#define YY_USER_ACTION                                                                             \
  *yylloc = (Span){yyextra->source, yyextra->offset, yyextra->offset + (size_t)yyleng};            \
  yyextra->offset += (size_t)yyleng;

#define LEAF(kind, token)                                                                          \
  yylval->token = reader_node(yyextra, kind, *yylloc, span_text(yyextra->arena, *yylloc), nullptr,    \
                              nullptr, nullptr);                                                         \
  return token
#define REFUSE(...)                                                                                \
  diagnose_error(yyextra->diagnostics, *yylloc, __VA_ARGS__);                                      \
  return YYerror
%}

BLANK     [ \t\f]|\xc2\xa0
COMMENT   #[^\n]*
LINE_ENDS \n({BLANK}*{COMMENT}?\n)*
DIGITS    [0-9]+
NUMBER    ({DIGITS}(\.{DIGITS})?|\.{DIGITS})([eE][-+]?{DIGITS})?
NAME      [A-Za-z_][A-Za-z0-9_]*
STRING    \"([^"\\\n]|\\[^\n])*
CODE      \"\"\"([^"]|\"[^"]|\"\"[^"])*
CHARACTER [\x00-\x7f]|[\xc0-\xff][\x80-\xbf]*|[\x80-\xbf]

%%

{BLANK}+|{COMMENT}  ;
{LINE_ENDS}{BLANK}*\{ { yylloc->start = yylloc->end - 1; return '{'; }
{LINE_ENDS}{BLANK}*\| { yylloc->start = yylloc->end - 1; return '|'; }
{LINE_ENDS}         { yylloc->end = yylloc->start + 1;
                      if (!yyextra->continues && !yyextra->open_brackets) return LINE_END; }
{NUMBER}            { LEAF(NODE_NUMBER, NUMBER); }
{NAME}              { if (yyextra->in_rule && strcmp(yytext, "as") == 0)
                        return AS;
                      if (!yyextra->in_rule && yyextra->position >= 2 && !yyextra->continues &&
                          !yyextra->open_brackets && strcmp(yytext, "of") == 0)
                        return OF;
                      LEAF(NODE_NAME, NAME); }
{CODE}\"\"\"        { yylval->CODE = reader_inline_code(yyextra, *yylloc); return CODE; }
{CODE}              { REFUSE("this code has no closing \"\"\""); }
{STRING}\"          { yylval->STRING = reader_string(yyextra, *yylloc); return STRING; }
{STRING}            { REFUSE("this string has no closing quote on its line"); }
"=="|"!="|"<"=?|">"=? { yylval->RELATION = span_text(yyextra->arena, *yylloc); return RELATION; }
"->"|\xe2\x86\x92   { return ARROW; }
".."                { return DOTS; }
\xe2\x88\x92        { return '-'; }
"("                 { if (yyextra->open_brackets++ == 0) yyextra->outer_bracket = *yylloc;
                      return '('; }
")"                 { yyextra->open_brackets -= yyextra->open_brackets > 0; return ')'; }
[-+*/%^=,;{}|:\[\]] { return yytext[0]; }
"::="|":="          { REFUSE("a rule is written with '->'"); }
"**"                { REFUSE("a power is written with '^'"); }
"//"[^\n]*          { REFUSE("a comment starts with '#'"); }
('|\xe2\x80[\x98\x9c])[^\n]* { REFUSE("a string is written in straight double quotes: \"...\""); }
{CHARACTER}         { REFUSE("unexpected character '%s'", yytext); }
<<EOF>>             { *yylloc = (Span){yyextra->source, yyextra->offset, yyextra->offset};
                      return YYEOF; }

%%

int yylex(YYSTYPE *value, YYLTYPE *span, yyscan_t scanner) {
  Reader *reader = yyget_extra(scanner);
  if (reader->wants_list) {
    reader->wants_list = false;
    return LIST_FOLLOWS;
  }
  if (reader->token_count > SYNTAX_TOKEN_LIMIT)
    return YYEOF;
  int token = scan(value, span, scanner);
  if (++reader->token_count > SYNTAX_TOKEN_LIMIT) {
    diagnose_error(reader->diagnostics, *span,
                   "a file may have %d names, numbers, strings and signs at most",
                   SYNTAX_TOKEN_LIMIT);
    reader->is_too_long = true;
    return YYerror;
  }
  reader->continues =
      token == RELATION || token == DOTS || token == ARROW ||
      (token > 0 && token < 128 && strchr("-+*/%^=,|:", token));
  bool ends = token == LINE_END || token == ';' || token == '{' || token == '}';
  reader->position = ends ? 0 : reader->position + 1;
  reader->was_in_rule = reader->in_rule;
  reader->in_rule = !ends && (reader->in_rule || token == ARROW);
  if (token == YYerror)
    reader->open_brackets = 0;
  return token;
}

void reader_run(Reader *reader) {
  yyscan_t scanner;
  if (yylex_init_extra(reader, &scanner))
    g_error("out of memory");
  yy_scan_bytes(reader->source->text, (int)reader->source->length, scanner);
  yyparse(scanner, reader);
  yylex_destroy(scanner);
}
