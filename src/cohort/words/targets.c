#include "cohort/words/targets.h"

#include <petscmat.h>

#include "linalg/petsc.h"

struct Targets {
  Mat matrix;
  Range own;
};

static PetscErrorCode assemble(MPI_Comm comm, int words, int prefix_count, const int *starts,
                               const int *prefixes, Targets *targets) {
  PetscLayout layout = NULL;
  PetscInt first = 0, end = 0;
  PetscFunctionBeginUser;
  PetscCall(PetscLayoutCreateFromSizes(comm, PETSC_DECIDE, words, 1, &layout));
  PetscCall(PetscLayoutGetRange(layout, &first, &end));
  PetscCall(PetscLayoutDestroy(&layout));
  targets->own = (Range){(int)first, (int)(end - first)};

  const int offset = starts[first], entries = starts[end] - offset;
  g_autofree PetscInt *row_starts = g_new(PetscInt, end - first + 1);
  g_autofree PetscInt *columns = g_new(PetscInt, entries + 1);
  g_autofree PetscScalar *ones = g_new(PetscScalar, entries + 1);
  for (PetscInt word = first; word <= end; word++) row_starts[word - first] = starts[word] - offset;
  for (int i = 0; i < entries; i++) {
    columns[i] = prefixes[offset + i];
    ones[i] = 1;
  }
  PetscCall(MatCreateMPIAIJWithArrays(comm, end - first, PETSC_DECIDE, words, prefix_count,
                                      row_starts, columns, ones, &targets->matrix));
  PetscFunctionReturn(0);
}

Status targets_create(MPI_Comm comm, int words, int prefix_count, const int *starts,
                      const int *prefixes, Targets **targets) {
  *targets = g_new0(Targets, 1);
  return petsc_status(assemble(comm, words, prefix_count, starts, prefixes, *targets));
}

void targets_destroy(Targets *targets) {
  if (!targets) return;
  (void)MatDestroy(&targets->matrix);
  g_free(targets);
}

Range targets_own_words(const Targets *targets) { return targets->own; }

int targets_of_word(const Targets *targets, int word, int *prefixes) {
  PetscInt count = 0;
  const PetscInt *columns = NULL;
  PetscCallAbort(PETSC_COMM_SELF, MatGetRow(targets->matrix, word, &count, &columns, NULL));
  const int length = (int)count;
  for (int i = 0; i < length; i++) prefixes[i] = (int)columns[i];
  PetscCallAbort(PETSC_COMM_SELF, MatRestoreRow(targets->matrix, word, &count, &columns, NULL));
  return length;
}

static PetscErrorCode column_sums(Mat matrix, int *sums) {
  Vec ones = NULL, distributed = NULL, everywhere = NULL;
  VecScatter scatter = NULL;
  const PetscScalar *values = NULL;
  PetscInt count = 0;
  PetscFunctionBeginUser;
  PetscCall(MatCreateVecs(matrix, &distributed, &ones));
  PetscCall(VecSet(ones, 1));
  PetscCall(MatMultTranspose(matrix, ones, distributed));
  PetscCall(VecScatterCreateToAll(distributed, &scatter, &everywhere));
  PetscCall(VecScatterBegin(scatter, distributed, everywhere, INSERT_VALUES, SCATTER_FORWARD));
  PetscCall(VecScatterEnd(scatter, distributed, everywhere, INSERT_VALUES, SCATTER_FORWARD));
  PetscCall(VecGetSize(everywhere, &count));
  PetscCall(VecGetArrayRead(everywhere, &values));
  for (PetscInt i = 0; i < count; i++) sums[i] = (int)PetscRealPart(values[i]);
  PetscCall(VecRestoreArrayRead(everywhere, &values));
  PetscCall(VecScatterDestroy(&scatter));
  PetscCall(VecDestroy(&everywhere));
  PetscCall(VecDestroy(&distributed));
  PetscCall(VecDestroy(&ones));
  PetscFunctionReturn(0);
}

Status targets_cohort_sizes(const Targets *targets, int *sizes) {
  return petsc_status(column_sums(targets->matrix, sizes));
}
