#include "cohort/prefixes/neighbours.h"

#include <petscmat.h>

#include "base/memory.h"
#include "cohort/prefixes/deletions.h"
#include "cohort/run/stages.h"

enum { WORDS_AT_ONCE = 2048 };

/* A sparse matrix of ones over arrays that the node shares. */
typedef struct {
  PetscInt *starts, *columns;
  Mat matrix;
} Pattern;

struct Neighbours {
  const Targets *targets;
  Pattern deletions, transposed;
  PetscScalar *ones;
  SharedRows *held;
  Range words; /* the rows of `product` */
  Mat product;
};

static PetscErrorCode wrap(Pattern *pattern, int rows, int columns, PetscScalar *ones) {
  return MatCreateSeqAIJWithArrays(PETSC_COMM_SELF, rows, columns, pattern->starts,
                                   pattern->columns, ones, &pattern->matrix);
}

static PetscInt *petsc_integers(const int *values, size_t count) {
  PetscInt *copy = g_new(PetscInt, count + 1);
  for (size_t i = 0; i < count; i++) copy[i] = values[i];
  return copy;
}

static Pattern pattern_of(const Lists *lists) {
  return (Pattern){.starts = petsc_integers(lists->starts, lists->count + 1),
                   .columns = petsc_integers(lists->items, lists->starts[lists->count])};
}

Status neighbours_create(Topology *topology, const PrefixTree *tree, const Targets *targets,
                         Neighbours **created) {
  Neighbours *self = g_new0(Neighbours, 1);
  *created = self;
  self->targets = targets;
  int remnants = 0;
  size_t entries = 0;
  if (topology_leads(topology)) {
    g_auto(Deletions) deletions = deletions_find(tree);
    remnants = deletions.prefixes_of_remnant.count;
    entries = deletions.prefixes_of_remnant.starts[remnants];
    self->deletions = pattern_of(&deletions.remnants_of_prefix);
    self->transposed = pattern_of(&deletions.prefixes_of_remnant);
    self->ones = g_new(PetscScalar, entries + 1);
    for (size_t i = 0; i < entries; i++) self->ones[i] = 1;
  }
  MPI_Bcast(&remnants, 1, MPI_INT, 0, topology->node);
  const int prefixes = prefix_count(tree);
  const NodeArray arrays[] = {{&self->deletions.starts, (prefixes + 1) * sizeof(PetscInt)},
                              {&self->deletions.columns, entries * sizeof(PetscInt)},
                              {&self->transposed.starts, (remnants + 1) * sizeof(PetscInt)},
                              {&self->transposed.columns, entries * sizeof(PetscInt)},
                              {&self->ones, entries * sizeof(PetscScalar)}};
  TRY(shared_arrays_create(topology, arrays, G_N_ELEMENTS(arrays), &self->held));
  memory_release(); /* finding the remnants took several times as much */
  PetscErrorCode code = wrap(&self->deletions, prefixes, remnants, self->ones);
  if (!code) code = wrap(&self->transposed, remnants, prefixes, self->ones);
  return comm_agree(topology->comm, petsc_status(code));
}

void neighbours_destroy(Neighbours *self) {
  if (!self) return;
  (void)MatDestroy(&self->product);
  (void)MatDestroy(&self->deletions.matrix);
  (void)MatDestroy(&self->transposed.matrix);
  shared_rows_destroy(self->held);
  g_free(self);
}

static PetscErrorCode multiply(Mat left, Mat right, Mat *product) {
  return MatMatMult(left, right, MAT_INITIAL_MATRIX, PETSC_DEFAULT, product);
}

static PetscErrorCode multiply_from(Neighbours *self, int word) {
  const Range own = self->targets->own;
  IS rows = NULL;
  Mat some_targets = NULL, remnants = NULL;
  PetscFunctionBeginUser;
  self->words = (Range){word, MIN(WORDS_AT_ONCE, own.first + own.count - word)};
  PetscCall(MatDestroy(&self->product));
  PetscCall(ISCreateStride(PETSC_COMM_SELF, self->words.count, word - own.first, 1, &rows));
  PetscCall(MatCreateSubMatrix(self->targets->rows, rows, NULL, MAT_INITIAL_MATRIX, &some_targets));
  PetscCall(multiply(some_targets, self->deletions.matrix, &remnants));
  PetscCall(multiply(remnants, self->transposed.matrix, &self->product));
  PetscCall(MatProductClear(self->product));
  PetscCall(MatDestroy(&remnants));
  PetscCall(MatDestroy(&some_targets));
  PetscCall(ISDestroy(&rows));
  PetscFunctionReturn(0);
}

Status neighbours_of_word(Neighbours *self, int word, GArray *prefixes) {
  if (word < self->words.first || word >= self->words.first + self->words.count) {
    petsc_event_begin(EVENT_NEIGHBOURS);
    const PetscErrorCode code = multiply_from(self, word);
    petsc_event_end(EVENT_NEIGHBOURS, 0);
    TRY(petsc_status(code));
  }
  g_array_set_size(prefixes, petsc_row_columns(self->product, word - self->words.first, NULL));
  petsc_row_columns(self->product, word - self->words.first, (int *)prefixes->data);
  return PERCEPT_OK;
}
