/* Operands: expressions, W-values, literals and the characters of ALF. */
#include "front/mix/characters.h"
#include "front/mix/parser.h"

#include <string.h>

typedef struct {
  MixParser *parser;
  Span text;      /* what is left to read */
  Span stand_in;  /* the place to report, if the text is not from a file */
  bool tentative; /* the text may be a comment: it names no new symbol and has no mistakes */
  bool failed;
} OperandReader;

static Span place(const OperandReader *reader, size_t start, size_t end) {
  return reader->stand_in.source ? reader->stand_in : (Span){reader->text.source, start, end};
}

static void fail(OperandReader *reader, size_t start, const char *message) {
  if (!reader->failed && !reader->tentative)
    diagnose_error(reader->parser->diagnostics, place(reader, start, reader->text.start), "%s",
                   message);
  reader->failed = true;
}

static bool accept(OperandReader *reader, const char *expected) {
  size_t length = strlen(expected);
  bool found = reader->text.end - reader->text.start >= length &&
               memcmp(span_chars(reader->text), expected, length) == 0;
  reader->text.start += found ? length : 0;
  return found;
}

static bool accept_any(OperandReader *reader, const char *const *choices) {
  while (*choices && !accept(reader, *choices))
    choices++;
  return *choices;
}

static char read_sign(OperandReader *reader) {
  if (accept(reader, "+"))
    return '+';
  /* Text copied from a book has a real minus sign or a dash. */
  static const char *const dashes[] = {"-",      "\u2212", "\u2010", "\u2011",
                                       "\u2012", "\u2013", "\u2014", nullptr};
  return accept_any(reader, dashes) ? '-' : '\0';
}

static char read_operator(OperandReader *reader) {
  if (accept(reader, "//"))
    return '\\';
  if (accept(reader, "\u2217"))
    return '*';
  for (const char *known = "*/:"; *known; known++)
    if (accept(reader, (char[]){*known, '\0'}))
      return *known;
  return read_sign(reader);
}

static void read_number(OperandReader *reader, MixTerm *term, const char *digits, size_t start) {
  int64_t byte = reader->parser->program->byte;
  guint64 number = 0;
  if (!g_ascii_string_to_unsigned(digits, 10, 0, (guint64)mix_power(byte, 5) - 1, &number, nullptr))
    fail(reader, start, "this number does not fit a word; a larger 'byte' gives larger words");
  term->number = (int64_t)number;
}

static void read_symbol(OperandReader *reader, MixTerm *term, const char *name, size_t start) {
  MixParser *parser = reader->parser;
  bool local = g_ascii_isdigit(name[0]) && strlen(name) == 2 && strchr("BFH", name[1]);
  term->atom = MIX_ATOM_SYMBOL;
  term->symbol =
      reader->tentative && !local ? mix_find_symbol(parser, name) : mix_refer_to(parser, name);
  if (term->symbol != MIX_NONE)
    return;
  fail(reader, start,
       name[1] == 'H' ? arena_format(parser->arena,
                                     "write %cB for the %s before this line, or %cF for the next",
                                     name[0], name, name[0])
                      : arena_format(parser->arena, "there is no %cH %s this line", name[0],
                                     name[1] == 'B' ? "before" : "after"));
}

static MixTerm read_atom(OperandReader *reader, char joint) {
  MixTerm term = {.joint = joint};
  Span word = reader->text;
  while (!span_is_empty(reader->text) &&
         (g_ascii_isalnum(*span_chars(reader->text)) || *span_chars(reader->text) == '_'))
    reader->text.start++;
  word.end = reader->text.start;
  const char *name = mix_capitals(reader->parser->arena, word);
  if (!*name && (accept(reader, "*") || accept(reader, "\u2217")))
    term.atom = MIX_ATOM_HERE;
  else if (!*name)
    fail(reader, word.start,
         span_is_empty(reader->text)
             ? "expected a number, a symbol or '*'; a blank ends the operand"
             : "expected a number, a symbol or '*'");
  else if (!name[strspn(name, "0123456789")])
    read_number(reader, &term, name, word.start);
  else
    read_symbol(reader, &term, name, word.start);
  term.span = place(reader, word.start, reader->text.start);
  return term;
}

static MixExpression read_expression(OperandReader *reader) {
  MixExpression expression = {};
  size_t start = reader->text.start;
  char joint = read_sign(reader);
  do {
    MixTerm term = read_atom(reader, joint);
    *ARENA_PUSH(reader->parser->arena, expression.terms, expression.count) = term;
    joint = read_operator(reader);
  } while (joint && !reader->failed);
  expression.span = place(reader, start, reader->text.start);
  return expression;
}

static MixExpression read_field(OperandReader *reader) {
  if (!accept(reader, "("))
    return (MixExpression){};
  MixExpression field = read_expression(reader);
  if (!accept(reader, ")"))
    fail(reader, reader->text.start, "expected ')' after the field");
  return field;
}

static void read_word_value(OperandReader *reader, MixStatement *statement) {
  do {
    MixPart *part = ARENA_PUSH(reader->parser->arena, statement->parts, statement->part_count);
    part->value = read_expression(reader);
    part->field = read_field(reader);
  } while (!reader->failed && accept(reader, ","));
}

static MixPart *single_term(Arena *arena, MixTerm term) {
  MixPart *part = ARENA_NEW(arena, MixPart);
  part->value = (MixExpression){ARENA_NEW(arena, MixTerm), 1, term.span};
  part->value.terms[0] = term;
  return part;
}

static MixExpression read_literal(OperandReader *reader) {
  MixStatement constant = {};
  size_t start = reader->text.start - 1;
  read_word_value(reader, &constant);
  if (!accept(reader, "="))
    fail(reader, reader->text.start, "expected '=' after the literal");
  if (reader->failed)
    return (MixExpression){};
  constant.span = place(reader, start, reader->text.start);
  MixTerm term = {.atom = MIX_ATOM_SYMBOL,
                  .symbol = mix_add_to_pool(reader->parser, constant, MIX_NONE),
                  .span = constant.span};
  return single_term(reader->parser->arena, term)->value;
}

static void read_address(OperandReader *reader, MixStatement *statement) {
  if (accept(reader, "="))
    statement->parts->value = read_literal(reader);
  else if (!span_is_empty(reader->text) && !strchr(",(", *span_chars(reader->text)))
    statement->parts->value = read_expression(reader);
  if (accept(reader, ","))
    statement->index = read_expression(reader);
  statement->parts->field = read_field(reader);
}

static void expect_end(OperandReader *reader) {
  if (!span_is_empty(reader->text))
    fail(reader, reader->text.start, "expected an operator, or the end of the operand");
}

/* A blank ends an operand, so that "2 + 3" would quietly be 2. True if the comment in `rest`
 * starts like more of the operand, and with known symbols only. */
static bool continues_operand(MixParser *parser, Span rest) {
  OperandReader reader = {.parser = parser, .text = mix_take_token(&rest), .tentative = true};
  if (accept(&reader, ",") || read_operator(&reader)) {
    if (span_is_empty(reader.text))
      reader.text = mix_take_token(&rest);
    read_expression(&reader);
    /* Prose may follow a mark such as * or -, but nothing follows the end of an operand. */
    Span after = mix_take_token(&rest);
    return !reader.failed && (span_is_empty(after) || !g_ascii_isalpha(*span_chars(after)) ||
                              after.start > reader.text.end + 1);
  }
  return read_field(&reader).count > 0 && !reader.failed && span_is_empty(reader.text);
}

void mix_read_operand(MixParser *parser, Span rest) {
  MixStatement *statement = &parser->program->statements[parser->statement], read = *statement;
  bool is_instruction = read.directive == MIX_INSTRUCTION;
  Span operand = mix_take_token(&rest);
  OperandReader reader = {.parser = parser,
                          .text = operand,
                          .tentative = is_instruction && !read.operation.needs_operand};
  if (is_instruction) {
    statement->parts = ARENA_NEW(parser->arena, MixPart);
    read.parts = ARENA_NEW(parser->arena, MixPart);
    statement->part_count = read.part_count = 1;
    read_address(&reader, &read);
  } else if (read.directive != MIX_END || !span_is_empty(operand))
    read_word_value(&reader, &read);
  expect_end(&reader);
  if (reader.failed || span_is_empty(operand))
    return;
  read.span.end = operand.end;
  *statement = read;
  Span next = rest;
  next = mix_take_token(&next);
  if (!reader.tentative && next.start == operand.end + 1 && continues_operand(parser, rest))
    diagnose_error(parser->diagnostics, next,
                   "a blank ends the operand, so this would be a comment; remove the blank, or "
                   "put two before a comment");
}

MixExpression mix_read_store(MixParser *parser, const MixStore *store) {
  g_auto(GStrv) pieces = g_strsplit_set(store->address, " \t", -1);
  g_autofree char *address = g_strjoinv("", pieces);
  OperandReader reader = {.parser = parser,
                          .text = source_whole(source_new(parser->arena, "store", address)),
                          .stand_in = store->span.source ? store->span
                                                         : parser->program->options->declaration};
  MixExpression expression = read_expression(&reader);
  expect_end(&reader);
  return reader.failed ? (MixExpression){} : expression;
}

static bool accept_quote(OperandReader *reader) {
  return accept_any(reader, (const char *const[]){"\"", "\u201c", "\u201d", nullptr});
}

/* Without quotes, the characters start in the column of the file's operands or in Knuth's, two
 * blanks after ALF, or else after a tab, if their first word lies within the five places from
 * there. */
static size_t start_of_characters(const MixParser *parser, Span rest, Span first) {
  size_t gap = first.start - rest.start;
  size_t usual = MAX(parser->operand_column, strlen("ALF  ")) - strlen("ALF");
  size_t skipped = gap >= usual ? usual : 2;
  const char *tab = g_strrstr_len(span_chars(rest), (gssize)gap, "\t");
  skipped = tab ? (size_t)(tab + 1 - span_chars(rest)) : skipped;
  bool fits = gap > skipped && first.end <= rest.start + skipped + 5;
  return fits && strspn(span_chars(rest) + skipped, " ") == gap - skipped ? rest.start + skipped
                                                                          : first.start;
}

static int64_t read_character(OperandReader *reader) {
  if (accept_any(reader, (const char *const[]){"_", "\u2423", "\u2294", nullptr}))
    return 0;
  size_t start = reader->text.start;
  int64_t code = mix_character_code(g_utf8_get_char(span_chars(reader->text)));
  reader->text.start += (size_t)g_utf8_skip[(guchar)*span_chars(reader->text)];
  if (code < 0)
    fail(reader, start, "MIX has no such character");
  return code;
}

void mix_read_characters(MixParser *parser, Span rest) {
  MixStatement *statement = &parser->program->statements[parser->statement];
  OperandReader reader = {.parser = parser, .text = rest};
  Span scan = rest, first = mix_take_token(&scan);
  reader.text.start = first.start;
  bool quoted = accept_quote(&reader), closed = false;
  if (!quoted)
    reader.text.start = start_of_characters(parser, rest, first);
  bool leads_with_blank = reader.text.start < first.start;
  MixTerm term = {.span = first};
  int64_t code = 0;
  for (int k = 0; k < 5; k++) {
    closed = closed || (quoted ? accept_quote(&reader) : accept(&reader, "\t"));
    code = closed || span_is_empty(reader.text) ? 0 : read_character(&reader);
    term.number = term.number * parser->program->byte + code;
  }
  if (quoted && !closed && !accept_quote(&reader))
    fail(&reader, first.start, "ALF takes five characters at most, and then the closing quote");
  if (!quoted && !closed && (code != 0 || leads_with_blank) && !span_is_empty(reader.text) &&
      (g_ascii_isalnum(*span_chars(reader.text)) || *span_chars(reader.text) == '\''))
    fail(&reader, first.start,
         "ALF takes five characters, and these end within a word; put them in double quotes");
  statement->parts = single_term(parser->arena, term);
  statement->part_count = 1;
}
