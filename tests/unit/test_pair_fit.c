#include "check.h"
#include "stats/pair_fit.h"

enum { ITEMS = 26, STUDIES = 400 };
typedef enum { SYMMETRIC, ANTISYMMETRIC, DIAGONAL } Form;

/* Each item has an effect of its own on all its cells, as a response bias has. */
static void draw_matrix(double *matrix, Form form, Random *random) {
  double effects[ITEMS];
  for (int a = 0; a < ITEMS; a++) effects[a] = random_uniform(random);
  const double sign = form == ANTISYMMETRIC ? -1 : 1;
  for (int a = 0; a < ITEMS; a++) {
    matrix[a * ITEMS + a] = form == DIAGONAL ? effects[a] : NAN;
    for (int b = 0; b < a; b++) {
      const double value = effects[a] + sign * effects[b] + random_uniform(random) - 0.5;
      matrix[a * ITEMS + b] = form == DIAGONAL ? NAN : value;
      matrix[b * ITEMS + a] = sign * matrix[a * ITEMS + b];
    }
  }
}

static bool covers_zero(Interval interval) { return interval.low < 0 && interval.high > 0; }

TEST(without_signal_the_intervals_cover_zero) {
  Random random = seeded(1);
  double x[ITEMS * ITEMS], y[ITEMS * ITEMS], rival[ITEMS * ITEMS];
  for (Form form = SYMMETRIC; form <= DIAGONAL; form++) {
    int covered[3] = {0};
    for (int study = 0; study < STUDIES; study++) {
      draw_matrix(x, form, &random);
      draw_matrix(y, form, &random);
      draw_matrix(rival, form, &random);
      const PairFit fit = pair_fit(x, y, rival, ITEMS);
      assert_int_equal(fit.n, form == DIAGONAL ? ITEMS : ITEMS * (ITEMS - 1) / 2);
      covered[0] += covers_zero(fit.r);
      covered[1] += covers_zero(fit.partial);
      covered[2] += covers_zero(fit.gain);
    }
    for (int i = 0; i < 3; i++)
      EXPECT(covered[i] > 0.92 * STUDIES && covered[i] < STUDIES, "form %d: %d", form, covered[i]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(without_signal_the_intervals_cover_zero)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
