#include "analysis/people/human_matrix.h"
#include "check.h"

static const char *const LETTERS[] = {"A", "B", "C", NULL};

TEST(a_matrix_tells_its_kind_or_is_refused) {
  const char *cases[][3] = {
      {"m.csv", ",A,B,C\nA,,6,1\nB,6,,2\nC,1,2,\n", NULL},
      {"m.csv", ",A,B,C\nA,0,6,1\nB,5,0,2\nC,1,3,0\n", NULL},
      {"m.csv", ",A,B,C\nA,7,6,1\nB,5,7,3\nC,1,2,7\n", NULL},
      {"m.csv", ",A,B,C\nA,6.8,6,1\nB,6,6.9,2\nC,1,2,7\n", NULL},
      {"m.csv", ",A,B,C\nA,6.8,6,1\nB,5.5,6.9,2\nC,1,2,7\n", NULL},
      {"distances.csv", ",A,B,C\nA,9,6,1\nB,6,9,2\nC,1,2,9\n", NULL},
      {"similarity.csv", ",A,B,C\nA,0,1,6\nB,1,0,5\nC,6,5,0\n", NULL},
      {"confusions.csv", ",A,B,C\nA,0,1,6\nB,1,0,5\nC,6,5,0\n", NULL},
      {"confusions.csv", ",A,B,C\nA,1,.6,.1\nB,.6,1,.2\nC,.1,.2,1\n", NULL},
      {"similarity.csv", ",A,B,C\nA,,6,1\nB,6,,2\nC,1,2,\n", "similarity"},
      {"similarity.csv", ",A,B,C\nA,7,6,1\nB,5,7,3\nC,1,2,7\n", "similarity"},
      {"m.csv", "x,y,distance\nA,B,1\nA,C,6\nB,C,5\n", "dissimilarity"},
      {"m.csv", ",A,B,C\nA,0,1,6\nB,1,0,5\nC,6,5,0\n", "dissimilarity"},
      {"m.csv", "A\tB\tC\nA\t7\t6\t1\nB\t6\t7\t2\nC\t1\t2\t7\n", "similarity"},
      {"m.csv", ",A,B,C\nA,6,3,1\nB,2,8,0\nC,0,1,9\n", "confusion"},
      {"m.csv", ",A,B,C\nA,.6,.3,.1\nB,.2,.7,0\nC,0,.1,.9\n", "confusion"}};
  for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
    g_autoptr(HumanMatrix) matrix = NULL;
    const Status status =
        human_matrix_parse(cases[c][0], cases[c][1], LETTERS, (MatrixOptions){0}, &matrix);
    if (!cases[c][2]) {
      assert_refused(status, "--matrix-kind");
      continue;
    }
    assert_ok(status);
    assert_string_equal(matrix->kind, cases[c][2]);
    assert_string_equal(matrix->letter_case, "upper");
  }
}

/* In each, A is called B on 3 of its 10 trials. */
TEST(confusions_tell_where_their_stimuli_are_or_are_refused) {
  const struct {
    const char *text, *stimuli;
    bool asks;
  } cases[] = {{",A,B,C\nA,6,3,1\nB,2,8,0\nC,0,1,9\n", "rows"},
               {",A,B,C\nA,6,2,0\nB,3,8,1\nC,1,0,9\n", "columns"},
               {",A,B,C\nA,6,3,1\nB,4,16,0\nC,0,1,9\n", "rows"},
               {",A,B,C\nA,6,2,0\nB,3,9,1\nC,1,0,9\n", "columns", .asks = true},
               {"response,shown,n\nA,A,6\nB,A,3\nC,A,1\nA,B,4\nB,B,16\nB,C,1\nC,C,9\n", "columns",
                .asks = true}};
  for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
    g_autoptr(HumanMatrix) unaided = NULL;
    g_autoptr(HumanMatrix) told = NULL;
    const Status status =
        human_matrix_parse("m.csv", cases[c].text, LETTERS, (MatrixOptions){0}, &unaided);
    if (cases[c].asks) {
      assert_refused(status, "--matrix-stimuli");
    } else {
      assert_ok(status);
      assert_near(unaided->values[1], 0.3, 1e-12);
    }
    const MatrixOptions options = {.stimuli = cases[c].stimuli};
    assert_ok(human_matrix_parse("m.csv", cases[c].text, LETTERS, options, &told));
    assert_near(told->values[1], 0.3, 1e-12);
  }
}

TEST(empty_cells_of_confusions_are_zeros_or_the_other_triangle) {
  const struct {
    const char *text, *said;
    double a_as_b, a_as_c;
  } cases[] = {
      {",A,B,C\nA,7,3,\nB,2,8,\nC,,1,9\n", "taken for 0: 3", 0.3, 0},
      {"shown,said,n\nA,A,7\nA,B,3\nB,A,2\nB,B,8\nC,B,1\nC,C,9\n", "taken for 0: 3", 0.3, 0},
      {",A,B,C\nA,7,3,\nB,2,8,0\nC,0,1,9\n", "left out, since others hold 0: 1", 0.3, NAN},
      {",C,A,B\nC,9,,\nA,1,6,\nB,0,3,7\n", "one triangle", 0.3, 0.1},
      {",A,B,C\nA,,3,1\nB,2,,1\nC,1,1,\n", "errors alone: 3", 0.75, 0.25}};
  for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
    g_autoptr(HumanMatrix) matrix = NULL;
    assert_ok(
        human_matrix_parse("m.csv", cases[c].text, LETTERS, (MatrixOptions){"confusion"}, &matrix));
    EXPECT(strstr(matrix->reading, cases[c].said), "%s", matrix->reading);
    assert_near(matrix->values[1], cases[c].a_as_b, 1e-12);
    if (isnan(cases[c].a_as_c))
      assert_true(isnan(matrix->values[2]));
    else
      assert_near(matrix->values[2], cases[c].a_as_c, 1e-12);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_matrix_tells_its_kind_or_is_refused),
      cmocka_unit_test(confusions_tell_where_their_stimuli_are_or_are_refused),
      cmocka_unit_test(empty_cells_of_confusions_are_zeros_or_the_other_triangle)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
