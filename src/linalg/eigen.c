/* Subspace iteration with Rayleigh-Ritz steps. A correlation matrix of runs has little more than
   one large eigenvalue for each item, so a few distributed products find the leading ones, where
   a full decomposition would take time cubic in the runs. */
#include "linalg/eigen.h"

#include <cblas.h>
#include <math.h>

#include "base/random.h"

enum { DRAW_EIGENVECTORS = 15 };

enum { SPARE_VECTORS = 24, LARGEST_SUBSPACE = 256, MOST_STEPS = 2000 };
static const double TOLERANCE = 1e-10;

void dgelqf_(const int *m, const int *n, double *a, const int *lda, double *tau, double *work,
             const int *lwork, int *info);
void dorglq_(const int *m, const int *n, const int *k, double *a, const int *lda, const double *tau,
             double *work, const int *lwork, int *info);
void dsyev_(const char *job, const char *uplo, const int *n, double *a, const int *lda, double *w,
            double *work, const int *lwork, int *info, size_t job_length, size_t uplo_length);

/* Column-major, with a row for each vector. */
typedef struct {
  int k, n, work_size;
  double *basis, *image, *small, *ritz, *work;
} Subspace;

static void orthonormalise(const Subspace *s) {
  int info = 0;
  dgelqf_(&s->k, &s->n, s->basis, &s->k, s->ritz, s->work, &s->work_size, &info);
  dorglq_(&s->k, &s->n, &s->k, s->basis, &s->k, s->ritz, s->work, &s->work_size, &info);
}

/* Writes the leading Ritz pairs, and returns whether they have converged. */
static bool extract(const Subspace *s, int count, double *values, double *vectors) {
  const int k = s->k, n = s->n;
  int info = 0;
  cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, k, k, n, 1, s->image, k, s->basis, k, 0,
              s->small, k);
  dsyev_("V", "U", &k, s->small, &k, s->ritz, s->work, &s->work_size, &info, 1, 1);
  bool converged = info == 0;
  g_autofree double *residual = g_new(double, n);
  for (int i = 0; i < count; i++) {
    const double *mix = s->small + (size_t)(k - 1 - i) * k;
    double *vector = vectors + (size_t)i * n, sum = 0;
    values[i] = s->ritz[k - 1 - i];
    cblas_dgemv(CblasColMajor, CblasTrans, k, n, 1, s->basis, k, mix, 1, 0, vector, 1);
    cblas_dgemv(CblasColMajor, CblasTrans, k, n, 1, s->image, k, mix, 1, 0, residual, 1);
    cblas_daxpy(n, -values[i], vector, 1, residual, 1);
    converged &= cblas_dnrm2(n, residual, 1) <= TOLERANCE * fabs(values[0]);
    for (int j = 0; j < n; j++) sum += vector[j];
    if (sum < 0) cblas_dscal(n, -1, vector, 1);
  }
  return converged;
}

Status eigen_leading(const Grid *grid, MPI_Comm comm, const Columns *matrix, int likely_rank,
                     int count, double *values, double *vectors) {
  const int n = matrix->rows,
            k = MIN(n, MIN(likely_rank + count + SPARE_VECTORS, LARGEST_SUBSPACE));
  const size_t size = (size_t)k * n;
  g_autofree double *memory = g_new0(double, 2 * size + (size_t)k * (k + 1 + 64));
  Subspace s = {k, n, 64 * k, memory, memory + size, memory + 2 * size, NULL, NULL};
  s.ritz = s.small + (size_t)k * k;
  s.work = s.ritz + k;
  Random random = random_stream((RunKey){0, 0}, DRAW_EIGENVECTORS, 0);
  for (size_t i = 0; i < size; i++) s.image[i] = random_uniform(&random) - 0.5;
  g_autoptr(Columns) image = columns_create(grid, k, n);
  for (int step = 0; step < MOST_STEPS; step++) {
    memcpy(s.basis, s.image, size * sizeof(double));
    orthonormalise(&s);
    MPI_Bcast(s.basis, narrow(size), MPI_DOUBLE, 0, comm); /* processors may round differently */
    g_autoptr(Columns) basis = columns_from(grid, k, n, s.basis);
    columns_multiply(basis, matrix, image);
    columns_gather(image, comm, s.image);
    int converged = extract(&s, count, values, vectors);
    MPI_Bcast(&converged, 1, MPI_INT, 0, comm);
    if (converged) return PERCEPT_OK;
  }
  return FAILURE(PERCEPT_FAILED, "the eigenvectors did not converge in %d steps", MOST_STEPS);
}
