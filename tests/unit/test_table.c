/* Tables as people save them. */
#include "base/text.h"
#include "check.h"
#include "tables/table.h"

static Status read_times(const char *bytes, Table **table, double **values) {
  g_autofree char *text = NULL;
  const Role time = {.meaning = "times", .names = "rt", .type = ROLE_NUMBER, .required = true};
  TRY(text_decode("t.csv", bytes, strlen(bytes), &text));
  TRY(table_load("t.csv", text, HEADER_IF_TEXT, &time, 1, table));
  return table_values(*table, 0, values);
}

TEST(every_form_gives_the_same_values) {
  const char *forms[] = {
      "letter,rt\nA,1512.5\nB,498.25\nC,NA\n",
      "\xef\xbb\xbfLetter;RT\r\nA;1512,5\r\nB;498,25\r\nC;\r\n",
      "letter\trt (ms)\rA\t1,512.5\rB\t498.25\rC\t#N/A",
      "Naming, by letter\n\nletter,rt\n\nA, 1512.5 \n,\nB,498.25\nC,-\n\n",
      "Naming study;\n;\nletter;rt\nA;1.512,5\nB;498,25\nC;n/a\n",
      "# exported\n\"letter\",\"rt\"\n\"A\",\"1512,5\"\n\"B\",\"498,25\"\n\"C\",\"\"\n",
      "letter   rt\nA     1512,5\nB  498,25\nC  NaN\n",
      "sep=;\nletter;rt;\nA;1\u00a0512,5;\nB;4,9825e2;\nC;;\n"};
  for (size_t f = 0; f < G_N_ELEMENTS(forms); f++) {
    g_autoptr(Table) table = NULL;
    g_autofree double *values = NULL;
    assert_ok(read_times(forms[f], &table, &values));
    assert_int_equal(table->rows, 3);
    assert_string_equal(table_cell(table, 1, 0), "B");
    assert_true(values[0] == 1512.5 && values[1] == 498.25 && isnan(values[2]));
  }
}

TEST(faults_name_their_line_and_cause) {
  const char *faults[][2] = {
      {"letter;rt\nA;987\nB;1,234\n", "t.csv:3: '1,234' could have"},
      {"letter,rt\nA,1\n\nB,fast\n", "t.csv:4: 'fast' is not a number"},
      {"letter,rt\nA,slow\nB,2\n", "t.csv:2: 'slow' is not a number"},
      {"letter,rt\nA,512,5\nB,498,2\n", "t.csv:2: this row has more cells"},
      {"letter;rt\nA;1,5\nB;2.5\n", "t.csv:3: '2.5' uses another decimal mark"},
      {"letter,rt\n\xe9,1\n", "t.csv:2: this is not UTF-8"},
      {"letter,ms\nA,1\n", "the header has: letter, ms"},
      {"rt,letter,RT\n1,A,2\n", "two columns"},
      {"\n\n", "empty"}};
  for (size_t f = 0; f < G_N_ELEMENTS(faults); f++) {
    g_autoptr(Table) table = NULL;
    g_autofree double *values = NULL;
    assert_refused(read_times(faults[f][0], &table, &values), faults[f][1]);
  }
}

TEST(one_column_keeps_its_blanks) {
  g_autoptr(Table) table = NULL;
  assert_ok(table_parse("t", "phones\nK AE T\nB AE D\n", HEADER_ALWAYS, &table));
  assert_int_equal(table->rows, 2);
  assert_string_equal(table_cell(table, 0, 0), "K AE T");
}

TEST(printed_numbers_read_back_exactly) {
  Random random = seeded(0);
  for (int trial = 0; trial < 2000; trial++) {
    const double scale = pow(10, trial % 24 - 12), raw = random_uniform(&random) - 0.5;
    const double value = trial % 2 ? raw * scale : round(raw * 1e6) / 1e3;
    g_autofree char *text = text_from_number(value);
    double again = NAN;
    assert_true(text_to_number(text, &again));
    assert_near(again, value, 0);
  }
}

TEST(short_numbers_are_rounded_as_strtod_does) {
  Random random = seeded(1);
  for (int trial = 0; trial < 5000; trial++) {
    g_autofree char *text =
        g_strdup_printf("%.*f", trial % 17, pow(10, trial % 9) * random_uniform(&random));
    double value = NAN;
    assert_true(table_to_number(text, &value));
    assert_near(value, g_ascii_strtod(text, NULL), 0);
  }
}

static void append_cell(GString *text, const char *cell, bool quoted, char separator) {
  g_autoptr(GString) escaped = g_string_new(cell);
  g_string_replace(escaped, "\"", "\"\"", 0);
  if (quoted || strpbrk(cell, (char[]){separator, '"', '\n', '\0'}))
    g_string_append_printf(text, "\"%s\"", escaped->str);
  else
    g_string_append(text, cell);
}

TEST(random_tables_read_back_in_each_layout) {
  enum { ROWS = 30, ITEM = 0, TIME = 1 };
  const char *items[] = {"a", "É", "ice tea", "say \"a\"", "x,y;z", "1\n2\n3\n4\n5\n6\nend", "#1"};
  const Role roles[] = {{.meaning = "items", .names = "item", .required = true},
                        {.meaning = "times", .names = "rt", .type = ROLE_NUMBER, .required = true}};
  Random random = seeded(2);
  for (int trial = 0; trial < 400; trial++) {
    const char separator = ",;\t| "[trial % 5];
    const bool row_names = trial / 5 % 2, comma = trial / 10 % 2, time_first = trial / 20 % 2;
    const bool quoted = row_names || separator == ' ', titled = !quoted && trial / 40 % 2;
    g_autoptr(GString) text = g_string_new(titled ? "Synthetic times\n\n" : "");
    const char *written[ROWS];
    double times[ROWS];
    for (int row = -1; row < ROWS; row++) {
      char time[32] = "RT (ms)";
      const char *item = "Item";
      if (row >= 0) {
        item = items[(size_t)(random_uniform(&random) * (int)G_N_ELEMENTS(items))];
        written[row] = item;
        times[row] = floor(8000 * random_uniform(&random)) / 4;
        g_strdelimit(g_ascii_formatd(time, sizeof time, "%.2f", times[row]), ".",
                     comma ? ',' : '.');
        if (row_names) g_string_append_printf(text, "\"%d\"%c", row + 1, separator);
      }
      append_cell(text, time_first ? time : item, quoted, separator);
      g_string_append_c(text, separator);
      append_cell(text, time_first ? item : time, quoted, separator);
      g_string_append(text, random_uniform(&random) < 0.1 ? "\n\n" : "\n");
    }
    g_autoptr(Table) table = NULL;
    g_autofree double *values = NULL;
    EXPECT(table_load("t", text->str, HEADER_IF_TEXT, roles, 2, &table) == PERCEPT_OK, "%s\n%.90s",
           error_message(), text->str);
    assert_ok(table_values(table, TIME, &values));
    assert_int_equal(table->rows, ROWS);
    for (int row = 0; row < ROWS; row++) {
      assert_string_equal(table_text(table, row, ITEM), written[row]);
      assert_near(values[row], times[row], 0);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_form_gives_the_same_values),
                                     cmocka_unit_test(faults_name_their_line_and_cause),
                                     cmocka_unit_test(one_column_keeps_its_blanks),
                                     cmocka_unit_test(printed_numbers_read_back_exactly),
                                     cmocka_unit_test(short_numbers_are_rounded_as_strtod_does),
                                     cmocka_unit_test(random_tables_read_back_in_each_layout)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
