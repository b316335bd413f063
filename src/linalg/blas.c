#include "linalg/blas.h"

#include <cblas.h>
#include <stddef.h>

/* The OpenMP build of OpenBLAS follows OpenMP's count for the calling thread, whatever its own is.
   Only that build brings these functions. */
extern int omp_get_max_threads(void) __attribute__((weak));
extern void omp_set_num_threads(int threads) __attribute__((weak));

int blas_set_threads(int threads) {
  const bool follows_openmp = openblas_get_parallel() == OPENBLAS_OPENMP && omp_set_num_threads;
  const int before = follows_openmp ? omp_get_max_threads() : openblas_get_num_threads();
  if (threads != openblas_get_num_threads()) openblas_set_num_threads(threads);
  if (follows_openmp) omp_set_num_threads(threads);
  return before;
}

void blas_map_work_space(void) {
  float row = 1;
  blas_apply_upper(1, 1, &(float){1}, &row, 1); /* unlike a small product, it always takes it */
}

void blas_dots(int m, int n, int k, const float *a, const float *b, float *c) {
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, m, n, k, 1, a, k, b, k, 0, c, n);
}

void blas_add_outer(int m, int n, int k, float factor, const float *a, const float *b, float *c) {
  cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, m, n, k, factor, a, m, b, n, 1, c, n);
}

void blas_gram(int n, int k, const float *a, float *gram) {
  cblas_ssyrk(CblasRowMajor, CblasLower, CblasNoTrans, n, k, 1, a, k, 0, gram, n);
}

void blas_solve_unit_lower(int n, int columns, const float *a, float *b) {
  cblas_strsm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasUnit, n, columns, 1, a, n, b,
              columns);
}

void blas_apply_upper(int count, int n, const float *upper, float *rows, int stride) {
  cblas_strmm(CblasRowMajor, CblasRight, CblasUpper, CblasTrans, CblasNonUnit, count, n, 1, upper,
              n, rows, stride);
}

void blas_times_upper(int count, int n, const float *upper, float *rows, int stride) {
  cblas_strmm(CblasRowMajor, CblasRight, CblasUpper, CblasNoTrans, CblasNonUnit, count, n, 1, upper,
              n, rows, stride);
}
