/* Local products of row-major matrices, through the BLAS. */
#pragma once

#include <stdbool.h>

/* For the whole process. Returns the number that it had. */
int blas_set_threads(int threads);
/* Makes OpenBLAS map its work space now. If that is refused later, it tries for ever. */
void blas_map_work_space(void);

/* c (m x n) = a (m x k) b' (k x n) */
void blas_dots(int m, int n, int k, const float *a, const float *b, float *c);
/* c (m x n) += factor a' (m x k) b (k x n) */
void blas_add_outer(int m, int n, int k, float factor, const float *a, const float *b, float *c);
/* The lower triangle of gram (n x n) = a a', for n rows of length k. */
void blas_gram(int n, int k, const float *a, float *gram);
/* Replaces b (n x columns) with the solution of (I + strictly lower part of a) x = b. */
void blas_solve_unit_lower(int n, int columns, const float *a, float *b);
/* Replaces each row x of `rows` (count x n, `stride` apart) with upper x. */
void blas_apply_upper(int count, int n, const float *upper, float *rows, int stride);
/* The same with x upper. */
void blas_times_upper(int count, int n, const float *upper, float *rows, int stride);
