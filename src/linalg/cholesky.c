/* Each step takes a diagonal block D, with the blocks R to its left and B below it:

       . . .      factorise:  D = chol(D),  B = B inverse(D)',  T = T - B B'
       R D .      invert:     D = inverse(D),  B = -B D,  C = C + B R,  R = D R
       C B T                                                                               */
#include "linalg/cholesky.h"

enum { BLOCK = 1024 };
static const int FIRST = 1; /* ScaLAPACK counts from 1 */
static const float ONE = 1, MINUS_ONE = -1;

typedef struct {
  float *a;
  const int *layout;
  int n;
  int at, width;   /* of D */
  int below, rest; /* the first row of B, and its height */
  int strip;       /* the columns of T or C that are updated between interludes */
  Interlude interlude;
} Step;

static Status give_way(const Step *s) { return s->interlude.call(s->interlude.context); }

static Status check(int info) {
  ENSURE(!info, "the states' covariance cannot be factorised (ScaLAPACK code %d); raise ridge",
         info);
  return PERCEPT_OK;
}

static Status factorise(const Step *s) {
  int info = 0;
  pspotrf_("L", &s->width, s->a, &s->at, &s->at, s->layout, &info, 1);
  TRY(check(info));
  if (s->rest)
    pstrsm_("R", "L", "T", "N", &s->rest, &s->width, &ONE, s->a, &s->at, &s->at, s->layout, s->a,
            &s->below, &s->at, s->layout);
  for (int column = s->below; column <= s->n; column += s->strip) {
    TRY(give_way(s));
    const int columns = MIN(s->strip, s->n + 1 - column);
    const int row = column + columns, rows = s->n + 1 - row;
    pssyrk_("L", "N", &columns, &s->width, &MINUS_ONE, s->a, &column, &s->at, s->layout, &ONE, s->a,
            &column, &column, s->layout);
    if (rows)
      psgemm_("N", "T", &rows, &columns, &s->width, &MINUS_ONE, s->a, &row, &s->at, s->layout, s->a,
              &column, &s->at, s->layout, &ONE, s->a, &row, &column, s->layout);
  }
  return PERCEPT_OK;
}

static Status invert(const Step *s) {
  int info = 0;
  pstrtri_("L", "N", &s->width, s->a, &s->at, &s->at, s->layout, &info, 1, 1);
  TRY(check(info));
  if (s->rest)
    pstrmm_("R", "L", "N", "N", &s->rest, &s->width, &MINUS_ONE, s->a, &s->at, &s->at, s->layout,
            s->a, &s->below, &s->at, s->layout);
  for (int column = FIRST; column < s->at; column += s->strip) {
    TRY(give_way(s));
    const int columns = MIN(s->strip, s->at - column);
    if (s->rest)
      psgemm_("N", "N", &s->rest, &columns, &s->width, &ONE, s->a, &s->below, &s->at, s->layout,
              s->a, &s->at, &column, s->layout, &ONE, s->a, &s->below, &column, s->layout);
    pstrmm_("L", "L", "N", "N", &s->width, &columns, &ONE, s->a, &s->at, &s->at, s->layout, s->a,
            &s->at, &column, s->layout);
  }
  return PERCEPT_OK;
}

Status cholesky_invert(const Grid *grid, float *matrix, const Descriptor layout, int n,
                       Interlude interlude) {
  Step step = {.layout = layout, .n = n, .strip = BLOCK * grid->size, .interlude = interlude};
  step.a = matrix;
  for (step.at = FIRST; step.at <= n; step.at += BLOCK) {
    step.width = MIN(BLOCK, n + 1 - step.at);
    step.below = step.at + step.width;
    step.rest = n + 1 - step.below;
    TRY(factorise(&step));
    TRY(invert(&step));
  }
  return PERCEPT_OK;
}
