#include "cohort/listeners/ideal.h"

#include <petscmat.h>

/* In place of a chance of 0, so that of impossible words the nearest leads. */
static const double LEAST_CHANCE = 1e-30;

struct Ideal {
  const CohortNetwork *network;
  const double *chances;
  double *logs; /* of the chances, the heard phone slowest */
  Candidates candidates;
  int positions;
  Mat phones_of_words;
  double *scores; /* for each sequence heard, by candidate */
};

static PetscErrorCode assemble(Ideal *self) {
  const Vocabulary *vocabulary = self->network->vocabulary;
  const Candidates *candidates = &self->candidates;
  PetscFunctionBeginUser;
  g_autofree PetscInt *lengths = g_new0(PetscInt, candidates->count + 1);
  for (int i = 0; i < candidates->count; i++) {
    lengths[i] = candidates->lengths[i];
    self->positions = MAX(self->positions, candidates->lengths[i]);
  }
  PetscCall(MatCreateSeqAIJ(PETSC_COMM_SELF, candidates->count,
                            self->positions * vocabulary->phone_count, 0, lengths,
                            &self->phones_of_words));
  for (int i = 0; i < candidates->count; i++)
    for (int position = 0; position < candidates->lengths[i]; position++) {
      const int phone = vocabulary->sounds[vocabulary->starts[candidates->words[i]] + position];
      PetscCall(MatSetValue(self->phones_of_words, i, position * vocabulary->phone_count + phone, 1,
                            INSERT_VALUES));
    }
  PetscCall(MatAssemblyBegin(self->phones_of_words, MAT_FINAL_ASSEMBLY));
  PetscCall(MatAssemblyEnd(self->phones_of_words, MAT_FINAL_ASSEMBLY));
  PetscFunctionReturn(0);
}

Status ideal_create(const CohortNetwork *network, const double *chances, int length,
                    const double *priors, Ideal **created) {
  const size_t phones = network->vocabulary->phone_count;
  Ideal *self = g_new(Ideal, 1);
  *created = self;
  *self = (Ideal){.network = network,
                  .chances = chances,
                  .logs = g_new(double, phones *phones),
                  .candidates = candidates_create(network, length, priors)};
  for (size_t spoken = 0; spoken < phones; spoken++)
    for (size_t heard = 0; heard < phones; heard++)
      self->logs[heard * phones + spoken] =
          log(fmax(chances[spoken * phones + heard], LEAST_CHANCE));
  TRY(comm_agree(network->run->comm, stages_start_petsc(network->run->comm)));
  return comm_agree(network->run->comm, petsc_status(assemble(self)));
}

void ideal_destroy(Ideal *self) {
  if (!self) return;
  (void)MatDestroy(&self->phones_of_words);
  candidates_clear(&self->candidates);
  g_free(self->logs);
  g_free(self->scores);
  g_free(self);
}

static double log_chance(const Ideal *self, Sound sound, size_t spoken) {
  const size_t phones = self->network->vocabulary->phone_count;
  if (!sound.mixture) return self->logs[sound.phone * phones + spoken];
  double chance = 0;
  for (int i = 0; i < sound.mixture->count; i++)
    chance += sound.mixture->parts[i].share *
              self->chances[spoken * phones + sound.mixture->parts[i].phone];
  return log(fmax(chance, LEAST_CHANCE));
}

static PetscErrorCode multiply(Ideal *self, const Heard *heard, int count) {
  const int phones = self->network->vocabulary->phone_count, rows = self->positions * phones;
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
    for (int i = 0; i < self->candidates.count; i++) {
      const size_t at = (size_t)c * self->candidates.count + i;
      self->scores[at] =
          self->candidates.lengths[i] < heard[c].count ? -INFINITY : PetscRealPart(values[at]);
    }
  PetscCall(MatDenseRestoreArrayRead(product, &values));
  PetscCall(MatDestroy(&product));
  PetscCall(MatDestroy(&evidence));
  PetscFunctionReturn(0);
}

const double *ideal_scores(const Ideal *self, int index) {
  return self->scores + (size_t)index * self->candidates.count;
}

Status ideal_believe(Ideal *self, const Heard *heard, int count, Belief *beliefs) {
  MPI_Comm comm = self->network->run->comm;
  self->scores = g_renew(double, self->scores, (size_t)count * self->candidates.count + 1);
  TRY(comm_agree(comm,
                 self->candidates.count ? petsc_status(multiply(self, heard, count)) : PERCEPT_OK));
  for (int c = 0; c < count; c++)
    beliefs[c] = belief_form(&self->candidates, ideal_scores(self, c), heard[c].count);
  beliefs_join(comm, beliefs, count);
  return PERCEPT_OK;
}

double ideal_clean_score(const Vocabulary *vocabulary, const double *chances, int word) {
  const size_t diagonal_step = vocabulary->phone_count + 1;
  double score = 0;
  for (int at = vocabulary->starts[word]; at < vocabulary->starts[word + 1]; at++)
    score += log(fmax(chances[vocabulary->sounds[at] * diagonal_step], LEAST_CHANCE));
  return score;
}
