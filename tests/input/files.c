/* column(...) and rows(...) on files as people save them, and saved instances read back. */
#include "tests/input/drawing.h"

#include <glib/gstdio.h>
#include <string.h>

static void remove_folder(void *folder) {
  g_autoptr(GDir) entries = g_dir_open(folder, 0, nullptr);
  for (const char *name = g_dir_read_name(entries); name; name = g_dir_read_name(entries)) {
    g_autofree char *path = g_build_filename(folder, name, nullptr);
    g_assert_cmpint(g_remove(path), ==, 0);
  }
  g_assert_cmpint(g_rmdir(folder), ==, 0);
  g_free(folder);
}

/* Its name would be a pattern, if it were taken for one. */
static const char *new_folder(Arena *arena) {
  return arena_own(arena, g_dir_make_tmp("mla [1]-XXXXXX", nullptr), remove_folder);
}

static void write_bytes(const char *folder, const char *name, const char *bytes, gssize length) {
  g_autofree char *path = g_build_filename(folder, name, nullptr);
  g_assert_true(g_file_set_contents(path, bytes, length, nullptr));
}

static Drawing *open_in(Arena *arena, const char *folder, const char *text) {
  return drawing_open_at(arena, arena_format(arena, "%s/spec.mla", folder), text);
}

static Drawing *open_with(Arena *arena, const char *contents, const char *text) {
  const char *folder = new_folder(arena);
  write_bytes(folder, "t", contents, -1);
  return open_in(arena, folder, text);
}

/* The whole column, or each row by size and ended by a bar; or else the messages. */
static const char *contents_of(Drawing *drawing) {
  Arena *arena = drawing->arena;
  if (!drawing->input)
    return messages_text(arena, drawing->diagnostics);
  size_t count = 0;
  const int64_t *sizes = input_sizes(drawing->input, &count);
  if (!sizes) {
    g_assert_true(drawing_prepare(drawing, (int64_t)drawing_runs(drawing, 1), 1, nullptr));
    return keys_text(arena, drawing_draw(drawing, 0).parts);
  }
  GString *out = g_string_new(nullptr);
  for (size_t k = 0; k < count; k++) {
    g_assert_true(drawing_prepare(drawing, sizes[k], 1, nullptr));
    for (uint64_t run = 0; run < drawing_runs(drawing, sizes[k]); run++)
      g_string_append_printf(out, "%s|", keys_text(arena, drawing_draw(drawing, run).parts));
  }
  return arena_take_string(arena, out);
}

static void test_messy_tables_read_as_clean_ones(void) {
  static const char *const tables[] = {
      "id,ms\n1,12.5\n2,-3\n3,1500.75\n",
      "\xef\xbb\xbfid,ms\r\n1,12.5\r\n2,-3\r\n3,1500.75",
      "id,ms\r1,12.5\r2,-3\r3,1500.75\r",
      "id\tms\tnote\n1\t12.5\t\n2\t-3\ta, b\n\t1500.75\t5\" disk\n",
      "id;ms\n1;12,5\n2;−3\n3;1.500,75\n",
      "id|ms\n1|12.5\n2|-3\n3|1'500.75\n",
      "sep=;\nid;ms\n1,5;12,5\n2,5;-3,0\n3,5;1\u00a0500,75\n",
      "\"id\",\"ms\"\n\"a\nb\",\" 12.5\"\n\"say \"\"x\"\"\",\"-3\"\n\"3\",\"1,500.75\"\n",
      "Report,,\nExported,,\n,,\nid, MS ,x\n1, 12.5,a\n\n  \n2, -3,b\n3, 1500.75,c\n,,\n",
      "ms\n\nid,ms,\n1,1.25E+01,\n2,-3e0,\n3,+1500.750,\n",
      "# id,ms\n1,$12.5\n2,-$3\n3,\"$1,500.75\"\n",
      "id,ms\n1,12.5 ms\n2,-3 ms\n3,1500.75 ms\nTotal,1510.25 ms\n",
      "```csv\nid,ms\n1,12.5\n2,-3\n3,1500.75\n```\n",
      "id,ms\n1,１２．５\n2,－３\n3,1500.75\n",
      "id,ms,rate\n-,(ms),MB/s\n1,12.5,1\n2,-3,1\n3,1500.75,1\n",
      "\"sep=|\"\r\na;b;c|ms\r\n|µs\r\na;b;c|12.5\r\na;b;c|-3\r\na;b;c|1500.75\r\n",
      "id,ms\n,-\n1,12.5\n2,-3\n3,1500.75\n",
      "id | ms\n:--|--:\n1 | 12.5\n2 | -3\n3 | 1500.75\n",
      "id,ms\n1,12.5\n# a pause\n2,-3\n3,1500.75\n\nSource: the lab\n\x1a",
      "id,ms\n1,USD 12.5\n2,USD -3\n3,USD 1500.75\nSum,USD 1510.25\nMean,USD 503.42\n",
      "who,ms\nRen\xe9,12.5\nJo,-3\nAl,1500.75\n"};
  g_autoptr(Arena) arena = arena_new();
  for (size_t k = 0; k < G_N_ELEMENTS(tables); k++) {
    const char *by_name = contents_of(open_with(arena, tables[k], "column(\"t\", \"ms\")"));
    const char *by_number = contents_of(open_with(arena, tables[k], "column(\"t\", 2)"));
    g_assert_cmpstr(by_name, ==, "12.5 -3. 1500.75");
    g_assert_cmpstr(by_number, ==, by_name);
  }
  const char *folder = new_folder(arena);
  write_bytes(folder, "t", "\xff\xfex\0\n\0\x37\0\n\0", 10);
  g_assert_cmpstr(contents_of(open_in(arena, folder, "column(\"t\", \"x\")")), ==, "7");
}

static void test_single_columns(void) {
  static const char *const tables[] = {"Monthly report\n\nms\n12\n-3\n7\n",
                                       "Exported: today\nBy: Jo\nms\n[ms]\n12\n-3\n7\n",
                                       "sep=,\nms\n12\n-3\n7\n", "ms\ns\n12\n-3\n7\n\"\"\n"};
  g_autoptr(Arena) arena = arena_new();
  for (size_t k = 0; k < G_N_ELEMENTS(tables); k++) {
    Drawing *drawing = open_with(arena, tables[k], "column(\"t\", 1)");
    g_assert_cmpstr(contents_of(drawing), ==, "12 -3 7");
    g_assert_cmpstr(messages_text(arena, drawing->diagnostics), ==, "");
  }
  Drawing *gap = open_with(arena, "ms\n1\n\"\"\n2\n", "column(\"t\", 1)");
  g_assert_cmpstr(contents_of(gap), ==, "1 2");
  assert_contains(messages_text(arena, gap->diagnostics), "/t:3:1: warning: this row is empty");
}

static void test_unnamed_totals(void) {
  g_autoptr(Arena) arena = arena_new();
  Drawing *total = open_with(arena, "k,x\na,3\nb,4\nc,2\nd,5\nrazem,14\n", "column(\"t\", 2)");
  g_assert_cmpstr(contents_of(total), ==, "3 4 2 5");
  assert_contains(messages_text(arena, total->diagnostics), "/t:6:7: warning: this last value");
  Drawing *doubling = open_with(arena, "1\n1\n2\n4\n8\n", "column(\"t\", 1)");
  g_assert_cmpstr(contents_of(doubling), ==, "1 1 2 4 8");
}

/* A cell's place is worked out from the few that are noted. */
static void test_places_after_uneven_rows(void) {
  static const char *const cases[][3] = {
      {"a,b\r\n1,2\r\n\r\n,\r\n# c\r\n3,4\r\n5,6\r\n7,x\r\n8,9", "column(\"t\", \"b\")", "/t:8:3:"},
      {"a,b,\r1,2,\r3,4\r5,6,\ré,x\r", "column(\"t\", \"b\")", "/t:5:3:"},
      {"1,2,,\n3,4,5,\n6,,7\n", "rows(\"t\")", "/t:3:3:"},
      {"1  2 3\n\n4   5 x 6\n", "rows(\"t\")", "/t:3:7:"}};
  g_autoptr(Arena) arena = arena_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
    assert_contains(contents_of(open_with(arena, cases[k][0], cases[k][1])), cases[k][2]);
}

static void test_specs_in_utf16(void) {
  g_autoptr(Arena) arena = arena_new();
  const char *folder = new_folder(arena), *problem = nullptr;
  write_bytes(folder, "s", "\xfe\xff\0x\0\r\0\n\0\xe9", 10);
  const Source *source = source_read(arena, arena_format(arena, "%s/s", folder), &problem);
  g_assert_cmpstr(source->text, ==, "x\né");
  write_bytes(folder, "s", "\xff\xfex\0y", 5);
  g_assert_null(source_read(arena, arena_format(arena, "%s/s", folder), &problem));
}

static void test_values(void) {
  static const char *const cases[][2] = {
      {"x\n12,5\n3,25\n7\n", "12.5 3.25 7."},
      {"x\nR$\u00a05\nR$\u00a012\n", "5 12"},
      {"x\n5 milliseconds\n12 milliseconds\n", "5 12"},
      {"kind,x\nmean,1\nmean,2\n", "1 2"},
      {"x\n1 500\n2 700\n", "1500 2700"},
      {"x\n2024年10月1日\n2024年2月1日\n", "<2024-10-01> <2024-02-01>"},
      {"x\n9:30 a.m.\n1:30 P.M.\n", "<09:30:00> <13:30:00>"},
      {"x\n1.234\n5.678\n", "1.234 5.678"},
      {"x,y\n\"1,234\",a\n5,b\n", "1234 5"},
      {"x;y\n1,234;a\n5;b\n", "1.234 5."},
      {"x;y\n1.234;0,5\n5;1\n", "1234 5"},
      {"x;y\n1.234;0.5\n5;1\n", "1.234 5."},
      {"x,y\n\"12,34,567\",a\n007,b\n2.0,c\n", "1234567 7 2"},
      {"x\n9223372036854775807\n-9223372036854775808\n",
       "9223372036854775807 -9223372036854775808"},
      {"x\nb\nB\na\u0308\n\u00e4\nab\n", "<b> <B> <\u00e4> <\u00e4> <ab>"},
      {"x\n31/01/2024\n1/2/2024\n", "<2024-01-31> <2024-02-01>"},
      {"x\n1/31/24 9:30 PM\n12/1/23 12:05 am\n", "<2024-01-31T21:30:00> <2023-12-01T00:05:00>"},
      {"x\n01.02.2024\n02.01.2024\n", "<2024-02-01> <2024-01-02>"},
      {"x\n\"Feb 29th, 2024\"\n3-Dec-23\nMay 2020\n", "<2024-02-29> <2023-12-03> <2020-05-01>"},
      {"x\n10/Oct/2000:23:55:36 -0700\nMon Jan 4 10:57:13 UTC 2027\n",
       "<2000-10-11T06:55:36Z> <2027-01-04T10:57:13Z>"},
      {"x\n9:30\n10:05:01.25\n", "<09:30:00> <10:05:01.250000000>"}};
  g_autoptr(Arena) arena = arena_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
    g_assert_cmpstr(contents_of(open_with(arena, cases[k][0], "column(\"t\", \"x\")")), ==,
                    cases[k][1]);
  g_assert_cmpstr(contents_of(open_with(arena, "1,5;2,5\n3,5;4\n", "column(\"t\", 2)")), ==,
                  "2.5 4.");
  Drawing *total = open_with(arena, "a,x\nb,1\nc,2.5\nd,3\ne,4\n,10.5\n", "column(\"t\", 2)");
  assert_contains(messages_text(arena, total->diagnostics), "/t:6:2: warning: this last value is");
  Drawing *words = open_with(arena, "pear\nfig\n", "column(\"t\", 1)");
  g_assert_cmpstr(contents_of(words), ==, "<pear> <fig>");
  assert_contains(messages_text(arena, words->diagnostics), "warning: this row is read as data");
}

static int compare_texts(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void test_reals_dates_and_words_agree_with_libraries(void) {
  constexpr int ROWS = 3000;
  static const char *const formats[] = {"%FT%T%:z", "%a, %d %b %Y %T %z",
                                        "%B %e, %Y %I:%M:%S %p%:z"};
  g_autoptr(Arena) arena = arena_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  g_autoptr(GString) table = g_string_new("real;date;unix;word\n");
  double *reals = ARENA_ARRAY(arena, double, ROWS);
  const char **words = ARENA_ARRAY(arena, const char *, ROWS);
  for (int k = 0; k < ROWS; k++) {
    const char *real = arena_format(arena, "%.*e", 4 + k % 16, g_rand_double_range(random, -9, 9));
    reals[k] = g_ascii_strtod(real, nullptr);
    gint64 seconds = (gint64)g_rand_int_range(random, -9999, 9999) * (k % 2 ? 1000 : 987654);
    g_autoptr(GTimeZone) zone = g_time_zone_new_offset(1800 * g_rand_int_range(random, -20, 20));
    g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc(seconds);
    g_autoptr(GDateTime) local = g_date_time_to_timezone(utc, zone);
    g_autofree char *date = g_date_time_format(local, formats[k % 3]);
    g_autofree char *plain_date = g_utf8_normalize(date, -1, G_NORMALIZE_NFKC);
    words[k] = arena_format(arena, "w%0*x", 1 + 7 * (k % 25), g_rand_int(random) % 200);
    g_string_append_printf(table, "%s;%s;%" G_GINT64_FORMAT ";%s\n", real, plain_date, seconds,
                           words[k]);
  }
  Drawing *drawing = open_with(arena, table->str,
                               "input x { a = column(\"t\", 1); b = ranks(column(\"t\", 2))\n"
                               "c = ranks(column(\"t\", 3)); d = sorted(column(\"t\", 4)) }");
  g_assert_true(drawing_prepare(drawing, ROWS, 1, nullptr));
  const Keys *parts = drawing_draw(drawing, 0).parts;
  qsort(words, ROWS, sizeof *words, compare_texts);
  for (int k = 0; k < ROWS; k++) {
    g_assert_cmpfloat(parts[0].reals[k], ==, reals[k]);
    g_assert_cmpint(parts[1].integers[k], ==, parts[2].integers[k]);
    g_assert_cmpstr(parts[3].texts[k], ==, words[k]);
  }
}

static void test_windows_are_disjoint_and_grouped_by_place(void) {
  g_autoptr(Arena) arena = arena_new();
  g_autoptr(GString) table = g_string_new(nullptr);
  for (int k = 0; k < 1200; k++)
    g_string_append_printf(table, "%d\n", k);
  Drawing *drawing = open_with(arena, table->str, "column(\"t\", 1)");
  g_assert_cmpint(input_origin(drawing->input), ==, ORIGIN_DATA);
  for (int64_t n = 1; n < 400; n += 11) {
    bool seen[1200] = {false}, early_groups[4] = {false};
    g_assert_cmpuint(drawing_runs(drawing, n), ==, (uint64_t)(1200 / n));
    g_assert_true(drawing_prepare(drawing, n, 1, nullptr));
    for (int64_t run = 0; run < 1200 / n; run++) {
      Instance instance = drawing_draw(drawing, (uint64_t)run);
      int64_t first = instance.parts->integers[0];
      g_assert_true(first % n == 0 && !seen[first]);
      g_assert_cmpint(instance.parts->integers[n - 1], ==, first + n - 1);
      g_assert_cmpint((int64_t)instance.group, ==, (first + n / 2) / 300);
      seen[first] = true;
      early_groups[instance.group] |= run < 8;
    }
    g_assert_true(n > 150 || !memchr(early_groups, false, sizeof early_groups));
  }
  g_assert_cmpuint(drawing_runs(drawing, 1201), ==, 0);
  assert_contains(drawing_error(drawing, 1201), "no input of this size");
}

static void test_table_mistakes(void) {
  static const char *const cases[][2] = {
      {"", "is empty"},
      {"id,ms\n", "has a header but no data"},
      {"id,sm\n1,2\n", "has no column 'ms'; did you mean 'sm'?"},
      {"Title\nid,time\n1,2\n", "/t:2:1: note: its columns are 'id', 'time'"},
      {"ms,ms\n1,2\n", "/t:1:4: error: more than one column is called 'ms'"},
      {"id,ms\r\n1,2\r\n\r\n2,\r\n3,4\r\n", "/t:4:3: error: this cell is empty"},
      {"id,ms\n\"é\n\",2\né,abc\n3,4\n", "/t:4:3: error: 'abc' is not a number"},
      {"id,ms\n1,slow\n2,3\n3,4\n", "/t:2:3: error: 'slow' is text, but numbers"},
      {"id,ms\n1,2\n2,NaN\n", "/t:3:3: error: 'NaN' marks a missing value"},
      {"ms\nn/a\nn/a\n", "marks a missing value"},
      {"ms\n5 ms\n2 s\n", "'2 s' is not a number like those before it, such as '5 ms'"},
      {"ms\n(5)\n(20)\n", "known spelling"},
      {"ms\n1\n(5)\n", "/t:3:1: error: '(5)' may be a negative number"},
      {"who,ms\nJo,s\nAl,3\nBo,4\n", "/t:2:4: error: 's' is text"},
      {"ms\ntimeout\n3\n4\n", "/t:2:1: error: 'timeout' is text"},
      {"ms\n(null)\n3\n4\n", "/t:2:1: error: '(null)' is text"},
      {"id,\xb5s\n1,2\n", "they are not UTF-8"},
      {"ms\n#DIV/0!\n3\n4\n", "is a spreadsheet's error"},
      {"ms\n3\n-Inf\n", "'-Inf' is not finite"},
      {"ms\n-\n3\n4\n", "marks a missing value"},
      {"ms\n5-\n20-\n", "known spelling"},
      {"id,ms\n1,2\n2,1,234\n3,4\n", "/t:3:1: error: this row has 3 fields, but the table has 2"},
      {"id,ms\n1,2,5\n2,1,5\n", "/t:2:1: error: this row has 3 fields"},
      {"id,ms,x\n1,2,3\n2,1", "/t:3:1: error: this row has 2 fields, but the table has 3"},
      {"id,ms\n1,2\n\"a,3\n\"b\",4\n", "/t:3:1: error: this field opens a quote"},
      {"id,ms\n1,2\n2,\"3\n", "/t:3:3: error: this field opens a quote"},
      {"id;ms\n1;5\n2;1.234\n", "/t:3:3: error: '1.234' is ambiguous"},
      {"ms\n1.234\n987\n", "'1.234' is ambiguous"},
      {"ms\n1,234\n", "'1,234' is ambiguous"},
      {"id;ms\n1;1.5\n2;2,5\n", "'2,5' is not a number"},
      {"ms\n9223372036854775808\n", "out of range"},
      {"ms\n0.5\n9007199254740993\n", "/t:3:1: error: '9007199254740993' is out of range"},
      {"ms\n1e999\n", "out of range"},
      {"ms\n01/02/2024\n02/01/2024\n", "/t:2:1: error: '01/02/2024' is ambiguous"},
      {"ms\n2024-01-01\n2024-02-30\n", "/t:3:1: error: '2024-02-30' is not a date"},
      {"ms\n2024-01-01 10:00Z\n2024-01-01 11:00\n", "only some of these times name their zone"},
      {"ms\n3-Jan-68\n3-Jan-70\n", "leaves its century open"},
      {"ms\n3 März 2024\n12 Juli 2024\n", "known spelling"},
      {"ms\n2024-01-01 9:00 CET\n2024-01-01 10:00 CET\n", "known spelling"},
      {"ms\nRen\xe9\nJo\n", "/t:2:1: error: 'Ren\ufffd' is not UTF-8"}};
  g_autoptr(Arena) arena = arena_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
    assert_contains(drawing_error(open_with(arena, cases[k][0], "column(\"t\", \"ms\")"), 1),
                    cases[k][1]);
}

static void test_other_mistakes(void) {
  static const char *const cases[][3] = {
      {"1,2\n", "column(\"t\", 3)", "numbered 1 to 2"},
      {"1,2\n", "column(\"t\", 0)", "numbered 1 to 2"},
      {"ms\n1,5\n2,5\n", "column(\"t\", 1)", "one column with decimal commas"},
      {"a,n/a\nb,2\n", "column(\"t\", 2)", "marks a missing value"},
      {"", "column(\"u\", 1)", "spec.mla:2:8: error: cannot read"},
      {"", "column(\".\", 1)", "it is a folder"},
      {"", "rows(\"*.txt\")", "no file matches"},
      {"\n\n", "rows(\"t\")", "there are no keys"},
      {"1 2 3\n4  x 6\n", "rows(\"t\")", "/t:2:4: error: 'x' is not a number"},
      {"x 2 3\n4 5 6\n", "rows(\"t\")", "/t:1:1: error: 'x' is text"},
      {"NaN NaN\n4 5 6\n", "rows(\"t\")", "marks a missing value"},
      {"n/a\nms\n4\n5\n6\n", "column(\"t\", 1)", "marks a missing value"},
      {"1 500\n2 700\n", "column(\"t\", 1)", "may separate columns or thousands"},
      {"1,2,3\n4,,6\n", "rows(\"t\")", "/t:2:3: error: this cell is empty"},
      {"1,234, 5,678\n", "rows(\"t\")", "/t:1:1: error: some commas here"},
      {"1\n", "input x { a = rows(\"t\"); b = column(\"t\", 1) }", "cannot use both"}};
  g_autoptr(Arena) arena = arena_new();
  for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
    assert_contains(drawing_error(open_with(arena, cases[k][0], cases[k][1]), 1), cases[k][2]);
  const char *folder = new_folder(arena);
  write_bytes(folder, "t", "PK\3\4\0\0", 6);
  assert_contains(drawing_error(open_in(arena, folder, "column(\"t\", 1)"), 1), "it is not text");
}

static void test_rows(void) {
  static const char *const files[] = {"3 1.5 2\n5 4\n",
                                      "\xef\xbb\xbf 3\t1.5  2 \r\n\r\n5 4",
                                      "3,1.5,2\n5,4,\n,,\n",
                                      "3;1,5;2\n5;4;\n",
                                      "# two, or; so\n3 1,5 2\n5 4\n",
                                      "3\t1,5\t2\n5\t4\t\n",
                                      "[3, 1.5, 2]\n[5, 4],\n",
                                      "\"3\",\"1.5\",\"2\"\r5,4\r",
                                      "Runs, of May 2024\nExported: 2024-05-31\n\n3 1.5 2\n5 4\n",
                                      "a,b,c\n,,\n3,1.5,2\n5,4\n",
                                      "sep=;\n3;1,5;2\n5;4\n",
                                      "```\n3 1.5 2\n5 4\n```"};
  g_autoptr(Arena) arena = arena_new();
  for (size_t k = 0; k < G_N_ELEMENTS(files); k++)
    g_assert_cmpstr(contents_of(open_with(arena, files[k], "rows(\"t\")")), ==, "5. 4.|3. 1.5 2.|");
  const char *folder = new_folder(arena);
  g_assert_cmpstr(contents_of(open_with(arena, "fig\n7up tea\nb c d\n", "rows(\"t\")")), ==,
                  "<fig>|<7up> <tea>|<b> <c> <d>|");
  write_bytes(folder, "b.txt", "4,3\n9\n", -1);
  write_bytes(folder, "a.txt", "2 1", -1);
  write_bytes(folder, "c", "1\n2 3\n4\n", -1);
  g_assert_cmpstr(contents_of(open_in(arena, folder, "reversed(rows(\"*.txt\"))")), ==,
                  "9|1 2|3 4|");
  const char *paired = "input x { a = rows(\"?.txt\"); b = rows(\"c\") }";
  assert_contains(drawing_error(open_in(arena, folder, paired), 2), "must be equally long");
  write_bytes(folder, "c", "1\n", -1);
  assert_contains(drawing_error(open_in(arena, folder, paired), 2), "paired line by line");
  write_bytes(folder, "b.txt", "4,3\n9,?\n", -1);
  assert_contains(drawing_error(open_in(arena, folder, "rows(\"*.txt\")"), 1), "/b.txt:2:3: error");
}

static void test_saved_instances_read_back(void) {
  static const char *const inputs[] = {
      "permutation",
      "each(normal(0, 1)*10^integer(-300, 300))",
      "each(integer(-2^63, 2^63 - 1), 2*n)",
      "input x { size = uniform(0, 1); e = each(i, 0); keys = each(i/3); far = normal(0, 1e30) }",
      "input x { size = integer(-9, -1) }",
      "input x { words = column(\"t\", 1); days = column(\"t\", 2) }"};
  const char *table = "w,d\n\"a, \"\"b\"\";\",2024-01-31 9:00\n# c,3 Dec 2023\n[d e],2020-02-02\n";
  for (size_t c = 0; c < G_N_ELEMENTS(inputs); c++) {
    g_autoptr(Arena) arena = arena_new();
    Drawing *drawing = open_with(arena, table, inputs[c]);
    g_assert_true(drawing_prepare(drawing, 3, 1, nullptr));
    Instance original = drawing_draw(drawing, 0);
    const char *declaration = instance_save(arena, drawing->input, &original);
    const char *start = strchr(declaration, '"') + 1;
    g_autofree char *path = g_strndup(start, strcspn(start, "\""));
    arena_own(arena, g_path_get_dirname(path), remove_folder);

    Drawing *saved = drawing_start(arena, declaration, 3);
    g_assert_cmpuint(drawing_runs(saved, 3), ==, 1);
    const Keys *copies = drawing_draw(saved, 0).parts + saved->part_count - drawing->part_count;
    for (size_t k = 0; k < drawing->part_count; k++) {
      const Keys *keys = &original.parts[k];
      g_assert_cmpstr(keys_text(arena, &copies[k]), ==, keys_text(arena, keys));
      for (size_t key = 0; keys->type == KEYS_REAL && key < keys->length; key++)
        g_assert_cmpfloat(copies[k].reals[key], ==, keys->reals[key]);
    }
  }
}

static void test_preview(void) {
  g_autoptr(Arena) arena = arena_new();
  Drawing *drawing = drawing_start(arena, "input x { keys = each(2*i); target = n/8 }", 20);
  Instance instance = drawing_draw(drawing, 0);
  g_assert_cmpstr(instance_preview(arena, drawing->input, &instance), ==,
                  "keys = 2, 4, 6, 8, 10, 12, 14, 16, ... (20 keys); target = 2.5");
  const char *folder = new_folder(arena);
  write_bytes(folder, "a", "", -1);
  write_bytes(folder, "b", "xyz", -1);
  write_bytes(folder, "c", "A", -1);
  drawing = open_in(arena, folder, "files(\"*\")");
  g_assert_true(drawing_prepare(drawing, 1, 1, nullptr));
  instance = drawing_draw(drawing, 0);
  g_assert_cmpstr(instance_preview(arena, drawing->input, &instance), ==,
                  arena_format(arena, "keys = 65, from '%s/c'", folder));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/input/files/messy", test_messy_tables_read_as_clean_ones);
  g_test_add_func("/input/files/single-columns", test_single_columns);
  g_test_add_func("/input/files/unnamed-totals", test_unnamed_totals);
  g_test_add_func("/input/files/places", test_places_after_uneven_rows);
  g_test_add_func("/input/files/utf-16", test_specs_in_utf16);
  g_test_add_func("/input/files/values", test_values);
  g_test_add_func("/input/files/libraries", test_reals_dates_and_words_agree_with_libraries);
  g_test_add_func("/input/files/windows", test_windows_are_disjoint_and_grouped_by_place);
  g_test_add_func("/input/files/table-mistakes", test_table_mistakes);
  g_test_add_func("/input/files/other-mistakes", test_other_mistakes);
  g_test_add_func("/input/files/rows", test_rows);
  g_test_add_func("/input/files/saved", test_saved_instances_read_back);
  g_test_add_func("/input/files/preview", test_preview);
  return g_test_run();
}
