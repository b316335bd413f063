/* The ideal listener, which knows how phones are misheard and forgets none:

       score(word) = sum over the positions heard of log P(heard sound | the word's phone there)

   A blend's chance is that of its phones, weighted by their shares. A word that is shorter than
   what was heard is impossible. The scores are a product in PETSc: a sparse matrix with a row for
   each of this rank's words and a 1 at each (position, phone), times the evidence for each of
   those. */
#include <petscmat.h>

#include "cohort/input/mishearing.h"
#include "cohort/listeners/graded.h"

/* In place of a chance of 0, so that of impossible words the nearest leads. */
static const double LEAST_CHANCE = 1e-30;

typedef struct {
  Graded graded;
  const Vocabulary *vocabulary;
  double *chances;
  double *logs; /* of the chances, the heard phone slowest */
  int positions;
  Mat phones_of_words;
  double *scores; /* for each step, by candidate */
} Ideal;

static PetscErrorCode assemble(Ideal *self) {
  const Candidates *candidates = &self->graded.candidates;
  const int phones = self->vocabulary->phone_count;
  PetscFunctionBeginUser;
  self->positions = 0;
  for (int i = 0; i < candidates->count; i++)
    self->positions = MAX(self->positions, candidates->lengths[i]);
  PetscCall(MatDestroy(&self->phones_of_words));
  PetscCall(MatCreateSeqAIJ(PETSC_COMM_SELF, candidates->count, self->positions * phones,
                            self->positions, NULL, &self->phones_of_words));
  for (int i = 0; i < candidates->count; i++)
    for (int position = 0; position < candidates->lengths[i]; position++) {
      const int phone = word_phones(self->vocabulary, candidates->words[i])[position];
      PetscCall(MatSetValue(self->phones_of_words, i, position * phones + phone, 1, INSERT_VALUES));
    }
  PetscCall(MatAssemblyBegin(self->phones_of_words, MAT_FINAL_ASSEMBLY));
  PetscCall(MatAssemblyEnd(self->phones_of_words, MAT_FINAL_ASSEMBLY));
  PetscFunctionReturn(0);
}

static double log_chance(const Ideal *self, Sound sound, size_t spoken) {
  const size_t phones = self->vocabulary->phone_count;
  if (!sound.mixture) return self->logs[sound.phone * phones + spoken];
  double chance = 0;
  for (int i = 0; i < sound.mixture->count; i++)
    chance += sound.mixture->parts[i].share *
              self->chances[spoken * phones + sound.mixture->parts[i].phone];
  return log(fmax(chance, LEAST_CHANCE));
}

static PetscErrorCode multiply_in_petsc(Ideal *self, const Heard *heard, int count) {
  const int phones = self->vocabulary->phone_count, rows = self->positions * phones;
  const Candidates *candidates = &self->graded.candidates;
  Mat evidence = NULL, product = NULL;
  const PetscScalar *values = NULL;
  PetscFunctionBeginUser;
  g_autofree PetscScalar *columns = g_new0(PetscScalar, (size_t)rows * count + 1);
  for (int c = 0; c < count; c++)
    for (int position = 0; position < MIN(heard[c].count, self->positions); position++)
      for (int spoken = 0; spoken < phones; spoken++)
        columns[(size_t)c * rows + (size_t)position * phones + spoken] =
            log_chance(self, heard[c].sounds[position], spoken);
  PetscCall(MatCreateSeqDense(PETSC_COMM_SELF, rows, count, columns, &evidence));
  PetscCall(
      MatMatMult(self->phones_of_words, evidence, MAT_INITIAL_MATRIX, PETSC_DEFAULT, &product));
  PetscCall(MatDenseGetArrayRead(product, &values));
  for (int c = 0; c < count; c++)
    for (int i = 0; i < candidates->count; i++) {
      const size_t at = (size_t)c * candidates->count + i;
      self->scores[at] =
          candidates->lengths[i] < heard[c].count ? -INFINITY : PetscRealPart(values[at]);
    }
  PetscCall(MatDenseRestoreArrayRead(product, &values));
  PetscCall(MatDestroy(&product));
  PetscCall(MatDestroy(&evidence));
  PetscFunctionReturn(0);
}

static Status multiply(Graded *graded, const Heard *heard, const float *states G_GNUC_UNUSED,
                       int count) {
  Ideal *self = (Ideal *)graded;
  if (!graded->loaded) TRY(petsc_status(assemble(self)));
  self->scores = g_renew(double, self->scores, (size_t)count * graded->candidates.count);
  return petsc_status(multiply_in_petsc(self, heard, count));
}

static const double *scores(Graded *graded, int step) {
  return graded->candidates.count
             ? ((Ideal *)graded)->scores + (size_t)step * graded->candidates.count
             : NULL;
}

static double score(const Listener *listener, const Percept *percept, int word) {
  const Ideal *self = (const Ideal *)listener;
  const Heard heard = percept->rows->heard[percept->row];
  if (word_length(self->vocabulary, word) < heard.count) return -INFINITY;
  double sum = 0;
  for (int i = 0; i < heard.count; i++)
    sum += log_chance(self, heard.sounds[i], word_phones(self->vocabulary, word)[i]);
  return sum;
}

static double clean_score(const Graded *graded, int word) {
  const Ideal *self = (const Ideal *)graded;
  const int *phones = word_phones(self->vocabulary, word);
  double sum = 0;
  for (int i = 0; i < word_length(self->vocabulary, word); i++)
    sum += log_chance(self, (Sound){phones[i]}, phones[i]);
  return sum;
}

static void clear(Listener *listener) {
  Ideal *self = (Ideal *)listener;
  graded_clear(&self->graded);
  (void)MatDestroy(&self->phones_of_words);
  g_free(self->chances);
  g_free(self->logs);
  g_free(self->scores);
}

Status ideal_listener_create(CohortNetwork *network, const double *confusions, Listener **created) {
  TRY(comm_agree(network->run->comm, stages_start_petsc(network->run->comm)));
  const size_t phones = network->vocabulary->phone_count;
  Ideal *self = g_new(Ideal, 1);
  *self = (Ideal){.graded = {.listener = {.judge = graded_judge, .score = score, .clear = clear},
                             .multiply = multiply,
                             .scores = scores,
                             .clean_score = clean_score},
                  .vocabulary = network->vocabulary,
                  .chances = mishearing_in_test(network->mishearing, confusions, (int)phones),
                  .logs = g_new(double, phones *phones)};
  for (size_t spoken = 0; spoken < phones; spoken++)
    for (size_t heard = 0; heard < phones; heard++)
      self->logs[heard * phones + spoken] =
          log(fmax(self->chances[spoken * phones + heard], LEAST_CHANCE));
  graded_begin(&self->graded, network);
  *created = &self->graded.listener;
  return PERCEPT_OK;
}
