/* Pearson's r between two runs over the items that both have, from six sums that are all matrix
   products, so that many pairs can be done at once. */
#pragma once

#include <math.h>

#include "stats/correlation.h"

/* Each is runs x items, with 0 for a missing item. Values are centred within their run. */
typedef struct {
  int runs, items;
  double *present, *values, *squares;
} Operands;

/* Takes the listed rows of `times`, or all if `order` is NULL. */
Operands operands_create(const double *times, const int *order, int runs, int items);
void operands_clear(Operands *operands);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Operands, operands_clear)

enum { PAIR_SUMS = 6 };
/* The operands whose product gives each sum: n, x, y, xx, yy, xy. */
static inline const double *first_operand(const Operands *o, int sum) {
  return (const double *[]){
      o->present, o->values, o->present, o->squares, o->present, o->values}[sum];
}
static inline const double *second_operand(const Operands *o, int sum) {
  return (const double *[]){
      o->present, o->present, o->values, o->present, o->squares, o->values}[sum];
}

/* n times the sum of squares about the mean, or NaN if the items are too few or all alike. */
static inline double pair_spread(double n, double sum, double squares) {
  const double spread = n * squares - sum * sum;
  return ((n >= FEWEST_ITEMS) & (spread > 1e-12 * n * squares)) ? spread : NAN;
}

/* NaN for a pair that is left out. `r` may be one of the sums. */
void pair_correlations(double *const sums[PAIR_SUMS], size_t count, double *r);
