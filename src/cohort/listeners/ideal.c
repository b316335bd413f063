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
} Ideal;

static double log_chance(const Ideal *self, Sound sound, size_t spoken) {
  const size_t phones = self->vocabulary->phone_count;
  if (!sound.mixture) return self->logs[sound.phone * phones + spoken];
  double chance = 0;
  for (int i = 0; i < sound.mixture->count; i++)
    chance += sound.mixture->parts[i].share *
              self->chances[spoken * phones + sound.mixture->parts[i].phone];
  return log(fmax(chance, LEAST_CHANCE));
}

static double score_heard(const Ideal *self, Heard heard, int word) {
  const int length = word_length(self->vocabulary, word);
  if (length < heard.count) return -INFINITY;
  double sum = heard.ended ? (length - heard.count) * log(LEAST_CHANCE) : 0;
  for (int i = 0; i < heard.count; i++)
    sum += log_chance(self, heard.sounds[i], word_phones(self->vocabulary, word)[i]);
  return sum;
}

static Status multiply(Graded *graded, const Heard *heard, const float *states G_GNUC_UNUSED,
                       int count, float *scores) {
  const Range own = graded->listener.network->layer->words;
  for (int step = 0; step < count; step++)
    for (int word = own.first; word < own.first + own.count; word++)
      *scores++ = (float)score_heard((Ideal *)graded, heard[step], word);
  return PERCEPT_OK;
}

static double score(const Listener *listener, const Percept *percept, int word) {
  return score_heard((const Ideal *)listener, percept->rows->heard[percept->row], word);
}

static double junk_score(const Graded *graded, Heard heard, int word G_GNUC_UNUSED) {
  return -(heard.count + 1) * log(((const Ideal *)graded)->vocabulary->phone_count + 1);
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
  g_free(self->chances);
  g_free(self->logs);
}

Status ideal_listener_create(CohortNetwork *network, const double *confusions, Listener **created) {
  TRY(comm_agree(network->run->comm, stages_start_petsc(network->run->comm)));
  const size_t phones = network->vocabulary->phone_count;
  Ideal *self = g_new(Ideal, 1);
  *self = (Ideal){.graded = {.listener = {.hears_silence = true,
                                          .judge = graded_judge,
                                          .score = score,
                                          .clear = clear},
                             .multiply = multiply,
                             .junk_score = junk_score,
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
