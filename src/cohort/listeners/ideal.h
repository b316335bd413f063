/* The ideal listener, which knows how phones are misheard and forgets none:

       score(word) = sum over the positions heard of log P(heard sound | the word's phone there)

   A blend's chance is that of its phones, weighted by their shares. A word that is shorter than
   what was heard is impossible. The scores are a product in PETSc: a sparse matrix with a row for
   each of this rank's words and a 1 at each (position, phone), times the evidence for each of
   those. */
#pragma once

#include "cohort/input/sound.h"
#include "cohort/listeners/beliefs.h"

typedef struct Ideal Ideal;

/* The start of a sequence. */
typedef struct {
  const Sound *sounds;
  int count;
} Heard;

/* `chances` is as in mishearing.h, and is borrowed; the rest is as for candidates_create. */
Status ideal_create(const CohortNetwork *network, const double *chances, int length,
                    const double *priors, Ideal **ideal);
void ideal_destroy(Ideal *ideal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ideal, ideal_destroy)

/* Collective. */
Status ideal_believe(Ideal *ideal, const Heard *heard, int count, Belief *beliefs);
/* The candidates' scores for one of those; valid until the next ideal_believe. */
const double *ideal_scores(const Ideal *ideal, int index);
/* A word's score at its end, when it is heard right. */
double ideal_clean_score(const Vocabulary *vocabulary, const double *chances, int word);
