/* Tables as people save them. */
#include "base/table.h"
#include "base/text.h"
#include "check.h"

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

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_form_gives_the_same_values),
                                     cmocka_unit_test(faults_name_their_line_and_cause),
                                     cmocka_unit_test(printed_numbers_read_back_exactly)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
