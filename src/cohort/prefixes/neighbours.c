#include "cohort/prefixes/neighbours.h"

#include <petscmat.h>

#include "base/memory.h"
#include "cohort/prefixes/deletions.h"
#include "cohort/run/stages.h"

enum { WORDS_AT_ONCE = 2048 };

struct Neighbours {
  const Targets *targets;
  Mat deletions, transposed;
  SharedRows *held;
  Range words; /* the rows of `product` */
  Mat product;
};

/* A sparse matrix of ones, over arrays that the node shares. */
static PetscErrorCode wrap(Lists rows, int count, int columns, PetscScalar *ones, Mat *matrix) {
  return MatCreateSeqAIJWithArrays(PETSC_COMM_SELF, count, columns, rows.starts, rows.items, ones,
                                   matrix);
}

Status neighbours_create(Topology *topology, const PrefixTree *tree, const Targets *targets,
                         Neighbours **created) {
  Neighbours *self = g_new0(Neighbours, 1);
  *created = self;
  self->targets = targets;
  Deletions lists = topology_leads(topology) ? deletions_find(tree) : (Deletions){0};
  Lists *forward = &lists.remnants_of_prefix, *back = &lists.prefixes_of_remnant;
  const size_t entries = back->starts ? back->starts[back->count] : 0;
  PetscScalar *ones = back->starts ? g_new(PetscScalar, entries + 1) : NULL;
  for (size_t i = 0; i < entries; i++) ones[i] = 1;
  MPI_Bcast(&back->count, 1, MPI_INT, 0, topology->node);
  const int prefixes = prefix_count(tree), remnants = back->count;
  const NodeArray arrays[] = {{&forward->starts, (prefixes + 1) * sizeof(PetscInt)},
                              {&forward->items, entries * sizeof(PetscInt)},
                              {&back->starts, (remnants + 1) * sizeof(PetscInt)},
                              {&back->items, entries * sizeof(PetscInt)},
                              {&ones, entries * sizeof(PetscScalar)}};
  TRY(shared_arrays_create(topology, arrays, G_N_ELEMENTS(arrays), &self->held));
  memory_release(); /* finding the remnants took several times as much */
  PetscErrorCode code = wrap(*forward, prefixes, remnants, ones, &self->deletions);
  if (!code) code = wrap(*back, remnants, prefixes, ones, &self->transposed);
  return comm_agree(topology->comm, petsc_status(code));
}

void neighbours_destroy(Neighbours *self) {
  if (!self) return;
  (void)MatDestroy(&self->product);
  (void)MatDestroy(&self->deletions);
  (void)MatDestroy(&self->transposed);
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
  PetscCall(multiply(some_targets, self->deletions, &remnants));
  PetscCall(multiply(remnants, self->transposed, &self->product));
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
