/* The ear, which turns sound into the probability of each phone every 10 ms. */
#pragma once

#include "cohort/ear/bank.h"
#include "cohort/run/stages.h"
#include "cohort/words/vocabulary.h"
#include "sound/fingerprint.h"
#include "sound/frames.h"

typedef struct EarNetwork EarNetwork;

typedef struct {
  const char **phones; /* sorted, and ended by NULL; silence is the column after them */
  int phone_count;
  const float *log_priors; /* of each column, among the frames of training */
  int lookahead;           /* the output for frame t depends on the sound up to t + lookahead */
  Bank *bank;
  EarNetwork *network; /* NULL if the user brought posteriors */

  /* Of the recordings that it learnt from, or that its bank was cut from. */
  const char **talkers; /* ended by NULL */
  const Fingerprint *fingerprints;
  int recording_count;

  Bundle *arrays; /* that the rest points into */
} Ear;

bool ear_wanted(const Parameters *parameters);

/* On rank 0, after the vocabulary: reads the ear that `ear` names, or checks `recordings`. Every
   phone of the vocabulary is then one of the ear's. */
Status ear_prepare(const Parameters *parameters, Assets *assets);
/* On rank 0: the ear of a prepared cell. One that is still to be
   trained has its phones, lookahead, talkers and fingerprints, and NULL for the rest. `*ear` is
   NULL if there is none. */
Status ear_preview(const Parameters *parameters, const Assets *assets, Ear **ear);
/* Whether it has a network, or will have once it is trained. */
bool ear_hears_sound(const Ear *ear);

/* Collective: trains the run's ear or unpacks it. Every rank gets the whole of it, or NULL if
   the study has none. */
Status ear_of_run(const Run *run, Stages *stages, const Vocabulary *vocabulary, Ear **ear);
void ear_destroy(Ear *ear);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ear, ear_destroy)

/* On the run's first rank. */
void ear_save(const Ear *ear, Host *host);
/* Collective; `file` is open on the first rank. `*ear` is NULL if the model has none. */
Status ear_load(MPI_Comm comm, Dataset *file, Ear **ear);

/* A row of phone_count + 1 probabilities for each 10 ms of the sound, whatever its level. Silence
   is taken to lie on both sides. */
Frames ear_hear(const Ear *ear, const Audio *audio);
/* Fails unless the ear has every phone of the lexicon, and has heard enough of those in the words.
 */
Status ear_check_words(const Ear *ear, const Vocabulary *vocabulary);
/* A phone's column, or -1. */
int ear_column(const Ear *ear, const char *phone);
