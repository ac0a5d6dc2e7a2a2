/* The grammar of a spec. Actions only build the tree, which an arena owns. */
%require "3.6"
%define api.pure full
%define api.header.include {"lang/parser.h"}
%define api.value.type union
%define api.location.type {Span}
%define parse.error custom
%define parse.lac full
%locations
%param {void *scanner}
%parse-param {Reader *reader}
%initial-action { @$ = (Span){reader->source, 0, 0}; }

%code requires {
#include "lang/reader.h"
}

%code provides {
int yylex(YYSTYPE *value, YYLTYPE *span, void *scanner);
}

%code {
#define YYLLOC_DEFAULT(span, parts, count)                                                         \
  (span) = (count) ? span_join(YYRHSLOC(parts, 1), YYRHSLOC(parts, count)) : YYRHSLOC(parts, 0)
#define OPERATOR(span, text, left, right)                                                          \
  reader_node(reader, NODE_OPERATOR, span, text, left, right, nullptr)

static void yyerror(const Span *span, void *scanner, Reader *reader, const char *message);
}

%token LIST_FOLLOWS
%token LINE_END "the end of the line" YYEOF 0 "the end of the file" DOTS "'..'"
%token ARROW "'->'" OF "'of'" AS "'as'"
%token <const Node *> NAME "a name" NUMBER "a number" STRING "a string" CODE "quoted code"
%token <const char *> RELATION "a comparison"

%type <Statements> statements settings block
%type <Statement> statement setting
%type <Nodes> optional_list list symbols
%type <const Node *> item expression symbol
%type <Alternatives> alternatives
%type <Alternative> alternative unnamed

%nonassoc RELATION
%left '+' '-'
%left '*' '/' '%'
%precedence SIGN
%right '^'

%%

text: statements        { reader->statements = $statements; }
    | LIST_FOLLOWS list { reader->list = $list; }
    ;

separator: LINE_END { yyerrok; } | ';' { yyerrok; } ;

statements: statement { $$ = reader_add_statement(reader, (Statements){0}, $statement); }
          | statements[before] separator statement
                      { $$ = reader_add_statement(reader, $before, $statement); }
          ;

statement: setting
         | setting block { $$ = $setting; $$.has_block = true; $$.block = $block; }
         ;

block: '{' settings '}' { $$ = $settings; } ;

settings: setting { $$ = reader_add_statement(reader, (Statements){0}, $setting); }
        | settings[before] separator setting
                  { $$ = reader_add_statement(reader, $before, $setting); }
        ;

setting: %empty                      { $$ = (Statement){0}; }
       | NAME optional_list          { $$ = (Statement){.head = $1, .targets = $2}; }
       | NAME optional_list '=' list { $$ = (Statement){.head = $1, .targets = $2, .values = $4}; }
       | NAME optional_list '=' error
                                     { $$ = (Statement){.head = $1, .targets = $2, .broken = true}; }
       | NAME list OF expression     { $$ = (Statement){.head = $1, .targets = $2, .origin = $4}; }
       | NAME ARROW alternatives     { $$ = (Statement){.head = $1, .alternatives = $3}; }
       | NAME '[' list ']' ARROW alternatives
                                     { $$ = (Statement){.head = $1, .targets = $3, .alternatives = $6}; }
       | error                       { $$ = (Statement){0}; }
       ;

alternatives: alternative { $$ = reader_add_alternative(reader, (Alternatives){0}, $1); }
            | alternatives[before] '|' alternative { $$ = reader_add_alternative(reader, $before, $3); }
            ;

alternative: unnamed | unnamed AS NAME { $$ = $unnamed; $$.name = $NAME; } ;

unnamed: symbols                { $$ = (Alternative){.span = @$, .symbols = $1}; }
       | expression ':' symbols { $$ = (Alternative){.span = @$, .probability = $1, .symbols = $3}; }
       ;

symbols: symbol                 { $$ = reader_add_node(reader, (Nodes){0}, $symbol); }
       | symbols[before] symbol { $$ = reader_add_node(reader, $before, $symbol); }
       ;

symbol: STRING | NAME
      | NAME '[' expression ']' { $$ = reader_node(reader, NODE_CALL, @$, $1->text, $3, nullptr, nullptr); }
      ;

optional_list: %empty { $$ = (Nodes){0}; } | list ;

list: item                  { $$ = reader_add_node(reader, (Nodes){0}, $item); }
    | list[before] ',' item { $$ = reader_add_item(reader, $before, $item); }
    ;

item: expression
    | expression DOTS expression { $$ = reader_node(reader, NODE_RANGE, @$, nullptr, $1, $3, nullptr); }
    | expression DOTS expression NAME expression
                { $$ = reader_node(reader, NODE_RANGE, @$, $NAME->text, $1, $3, $5); }
    | NAME CODE { $$ = reader_node(reader, NODE_INLINE, @$, $NAME->text, $CODE, nullptr, nullptr); }
    ;

expression: NUMBER | STRING | NAME
          | NAME '(' optional_list ')'       { $$ = reader_call(reader, @$, $1, $3); }
          | '(' expression ')'               { $$ = $2; }
          | '-' expression %prec SIGN        { $$ = OPERATOR(@$, "-", $2, nullptr); }
          | '+' expression %prec SIGN        { $$ = $2; }
          | expression RELATION expression   { $$ = OPERATOR(@$, $2, $1, $3); }
          | expression '+' expression        { $$ = OPERATOR(@$, "+", $1, $3); }
          | expression '-' expression        { $$ = OPERATOR(@$, "-", $1, $3); }
          | expression '*' expression        { $$ = OPERATOR(@$, "*", $1, $3); }
          | expression '/' expression        { $$ = OPERATOR(@$, "/", $1, $3); }
          | expression '%' expression        { $$ = OPERATOR(@$, "%", $1, $3); }
          | expression '^' expression        { $$ = OPERATOR(@$, "^", $1, $3); }
          ;

%%

/* What could have stood here, in a user's words rather than as a list of twelve tokens. */
static const char *expectation(const yypcontext_t *context, const Reader *reader) {
  yysymbol_kind_t tokens[YYNTOKENS];
  bool expected[YYNTOKENS] = {false};
  for (int k = yypcontext_expected_tokens(context, tokens, YYNTOKENS); k-- > 0;)
    expected[tokens[k]] = true;
  if (reader->was_in_rule && expected[YYSYMBOL_STRING] && !reader->open_brackets)
    return expected[YYSYMBOL_LINE_END] ? "a name, a string in quotes, '|' or the end of the line"
                                       : "a name or a string in quotes (\"\" is the empty word)";
  if (expected[YYTRANSLATE(':')])
    return "':' after a probability";
  if (expected[YYSYMBOL_NUMBER])
    return expected[YYTRANSLATE('=')] ? "'=' or a name" : "a value";
  if (reader->open_brackets && !expected[YYSYMBOL_LINE_END])
    return "an operator, ',' or ')'";
  if (yypcontext_token(context) == YYSYMBOL_YYEOF && expected[YYTRANSLATE('}')])
    return "'}'";
  if (expected[YYTRANSLATE('*')])
    return expected[YYTRANSLATE('=')] ? "'=', ',' or the end of the line"
                                      : "an operator such as '*', a ',' or the end of the line";
  return expected[YYSYMBOL_NAME] ? "a statement" : "the end of the line";
}

static int yyreport_syntax_error(const yypcontext_t *context, void *scanner, Reader *reader) {
  (void)scanner;
  Span span = *yypcontext_location(context);
  yysymbol_kind_t token = yypcontext_token(context);
  bool visible = token != YYSYMBOL_LINE_END && token != YYSYMBOL_YYEOF && token != YYSYMBOL_CODE;
  const char *found = visible ? arena_format(reader->arena, "'%.40s'", span_text(reader->arena, span))
                              : yysymbol_name(token);
  diagnose_error(reader->diagnostics, span, "expected %s, but found %s",
                 expectation(context, reader), found);
  if (reader->open_brackets && token != YYTRANSLATE('(') &&
      span_position(reader->outer_bracket).line != span_position(span).line)
    diagnose_note(reader->diagnostics, reader->outer_bracket, "this bracket is still open");
  /* So that the next line end lets the parser start afresh. */
  reader->open_brackets = 0;
  return 0;
}

/* Bison calls this only when its stack is full. */
static void yyerror(const Span *span, void *scanner, Reader *reader, const char *message) {
  (void)scanner;
  (void)message;
  diagnose_error(reader->diagnostics, *span, "this expression is nested more than %d levels deep",
                 SYNTAX_DEPTH_LIMIT);
}
