/* The dual of one word's soft-margin problem over a small working set of whitened states z:

       minimise  1/2 sum_ij a_i a_j (z_i.z_j / s + B) - sum_i t_i a_i,     0 <= t_i a_i <= C

   with targets t of +1 and -1, and s the mean |z|^2. Then w = sum_i a_i z_i / s and the bias is
   B sum_i a_i. The bound C only matters where states are all but inseparable. */
#pragma once

#include "cohort/learning/margin/whitened.h"

enum { LARGEST_WORKING_SET = 640 };

typedef struct {
  int row;
  float target, weight; /* t and a */
} Example;

typedef struct Dual Dual;

/* Free it with g_free. */
Dual *dual_create(const SharedRows *whitened, int stride);

/* w = scale sum_i a_i z_i */
typedef struct {
  float scale, bias;
} Solution;

/* Starts from the examples' weights and improves them. */
Solution dual_solve(Dual *dual, Example *examples, int count);
