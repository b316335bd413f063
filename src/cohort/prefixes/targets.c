#include "cohort/prefixes/targets.h"

#include <petscmat.h>

static PetscErrorCode assemble(MPI_Comm comm, const Vocabulary *vocabulary, const PrefixTree *tree,
                               Range own, Mat *matrix) {
  const int *starts = vocabulary->starts + own.first;
  const int entries = starts[own.count] - starts[0];
  g_autofree PetscInt *row_starts = g_new(PetscInt, own.count + 1);
  g_autofree PetscInt *columns = g_new(PetscInt, entries + 1);
  g_autofree PetscScalar *ones = g_new(PetscScalar, entries + 1);
  for (int i = 0; i <= own.count; i++) row_starts[i] = starts[i] - starts[0];
  for (int i = 0; i < entries; i++) {
    columns[i] = tree->of_sound[starts[0] + i];
    ones[i] = 1;
  }
  return MatCreateMPIAIJWithArrays(comm, own.count, PETSC_DECIDE, vocabulary->word_count,
                                   prefix_count(tree), row_starts, columns, ones, matrix);
}

/* Gives the first `count` sums to this rank. */
static PetscErrorCode column_sums(Mat matrix, int count, int *sums) {
  Vec ones = NULL, distributed = NULL, gathered = NULL;
  IS wanted = NULL;
  VecScatter scatter = NULL;
  const PetscScalar *values = NULL;
  PetscFunctionBeginUser;
  PetscCall(MatCreateVecs(matrix, &distributed, &ones));
  PetscCall(VecSet(ones, 1));
  PetscCall(MatMultTranspose(matrix, ones, distributed));
  PetscCall(VecCreateSeq(PETSC_COMM_SELF, count, &gathered));
  PetscCall(ISCreateStride(PETSC_COMM_SELF, count, 0, 1, &wanted));
  PetscCall(VecScatterCreate(distributed, wanted, gathered, wanted, &scatter));
  PetscCall(VecScatterBegin(scatter, distributed, gathered, INSERT_VALUES, SCATTER_FORWARD));
  PetscCall(VecScatterEnd(scatter, distributed, gathered, INSERT_VALUES, SCATTER_FORWARD));
  PetscCall(VecGetArrayRead(gathered, &values));
  for (int i = 0; i < count; i++) sums[i] = (int)PetscRealPart(values[i]);
  PetscCall(VecRestoreArrayRead(gathered, &values));
  PetscCall(VecScatterDestroy(&scatter));
  PetscCall(ISDestroy(&wanted));
  PetscCall(VecDestroy(&gathered));
  PetscCall(VecDestroy(&distributed));
  PetscCall(VecDestroy(&ones));
  PetscFunctionReturn(0);
}

/* The whole matrix goes at once, since only all ranks together could destroy it later. */
static PetscErrorCode build(Targets *self, MPI_Comm comm, const Vocabulary *vocabulary,
                            const PrefixTree *tree, int sizes_wanted) {
  Mat whole = NULL, own = NULL;
  PetscFunctionBeginUser;
  PetscCall(assemble(comm, vocabulary, tree, self->own, &whole));
  PetscCall(column_sums(whole, sizes_wanted, self->cohort_sizes));
  PetscCall(MatMPIAIJGetLocalMat(whole, MAT_INITIAL_MATRIX, &own));
  /* On a single rank, that is a part of the whole. */
  PetscCall(MatDuplicate(own, MAT_COPY_VALUES, &self->rows));
  PetscCall(MatDestroy(&own));
  PetscCall(MatDestroy(&whole));
  PetscFunctionReturn(0);
}

Status targets_create(Topology *topology, const Vocabulary *vocabulary, const PrefixTree *tree,
                      Targets **created) {
  const int sizes_wanted = topology_leads(topology) ? prefix_count(tree) : 0;
  Targets *self = g_new(Targets, 1);
  *created = self;
  *self = (Targets){.own = comm_share(topology->comm, vocabulary->word_count),
                    .starts = vocabulary->starts,
                    .cohort_sizes = g_new(int, sizes_wanted)};
  const Status built = petsc_status(build(self, topology->comm, vocabulary, tree, sizes_wanted));
  TRY(comm_agree(topology->comm, built));
  const int *starts = vocabulary->starts + self->own.first;
  self->prefixes = g_new(int, starts[self->own.count] - starts[0] + 1);
  for (int i = 0; i < self->own.count; i++)
    petsc_row_columns(self->rows, i, self->prefixes + starts[i] - starts[0]);
  const NodeArray sizes = {&self->cohort_sizes, sizes_wanted * sizeof(int)};
  return shared_arrays_create(topology, &sizes, 1, &self->held);
}

void targets_destroy(Targets *self) {
  if (!self) return;
  (void)MatDestroy(&self->rows);
  g_free(self->prefixes);
  if (!self->held) g_free(self->cohort_sizes);
  shared_rows_destroy(self->held);
  g_free(self);
}
