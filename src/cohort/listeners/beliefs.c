#include "cohort/listeners/beliefs.h"

/* Pronunciations this far under the strongest add less to the total than its rounding does. */
static const double NEGLIGIBLE = -25;
/* A word whose pronunciations are all this far under would need 150 of them to lead. */
static const double OUT_OF_THE_RACE = -5;

static inline double strength_of(const Scores *self, int word) {
  return self->priors ? self->scores[word] + self->priors[word] : self->scores[word];
}

static inline double highest_strength(const Scores *self) {
  double highest = -INFINITY;
#pragma omp simd reduction(max : highest)
  for (int word = 0; word < self->count; word++) highest = MAX(strength_of(self, word), highest);
  return highest;
}

/* The log of the sum of exp(strength - highest) over a pronunciation's ring. */
static inline double word_exponent(const Scores *self, int word, double highest) {
  const int *next = self->variants->next;
  const double own = strength_of(self, word) - highest;
  if (next[word] == word) return own;
  float sum = expf((float)own);
  for (int other = next[word]; other != word; other = next[other])
    sum += expf((float)(strength_of(self, other) - highest));
  return logf(sum);
}

static inline Choice choose(const Scores *self, double highest) {
  int leader = NO_WORD;
  double lead = -INFINITY;
  for (int word = 0; word < self->count; word++) {
    if (!(strength_of(self, word) - highest > OUT_OF_THE_RACE)) continue;
    const double exponent = word_exponent(self, word, highest);
    if (exponent <= lead) continue;
    leader = word;
    lead = exponent;
  }
  if (leader == NO_WORD) return (Choice){NO_WORD, NAN};
  const int *next = self->variants->next;
  int best = leader;
  for (int other = next[leader]; other != leader; other = next[other])
    if (strength_of(self, other) > strength_of(self, best)) best = other;
  return (Choice){best, self->scores[best]};
}

typedef struct {
  double log_total, entropy;
} Spread;

static inline Spread spread_of(const Scores *self, double highest) {
  double total = 0, weighted = 0;
  for (int word = 0; word < self->count; word++) {
    const double exponent = strength_of(self, word) - highest;
    if (!(exponent > NEGLIGIBLE)) continue;
    const double term = expf((float)exponent);
    total += term;
    weighted += term * word_exponent(self, word, highest);
  }
  if (total == 0) return (Spread){NAN, NAN};
  return (Spread){highest + log(total), fmax(0, (log(total) - weighted / total) / G_LN2)};
}

Belief belief_form(const Scores *scores, bool with_ambiguity) {
  const Scores bare = {scores->variants, scores->count, scores->scores};
  const double highest = highest_strength(scores), highest_score = highest_strength(&bare);
  const Spread spread = spread_of(scores, highest);
  Belief self = {.leader = choose(scores, highest),
                 .top = choose(&bare, highest_score),
                 .highest = (float)highest_score,
                 .log_total = spread.log_total,
                 .entropy = spread.entropy,
                 .ambiguity = with_ambiguity ? spread_of(&bare, highest_score).entropy : NAN};
  self.probability =
      self.leader.word == NO_WORD ? NAN : belief_in_word(&self, scores, self.leader.word);
  return self;
}

double belief_in_word(const Belief *self, const Scores *scores, int word) {
  const Pronunciations all = variants_of_word(scores->variants, word);
  double sum = 0;
  for (int i = 0; i < all.count; i++)
    sum += belief_probability(self, strength_of(scores, all.words[i]));
  return at_most_certain(sum);
}
