#include "cohort/listeners/beliefs.h"

#include "base/memory.h"
#include "cohort/vector/beliefs.h"

/* Joining a smaller share of the leading term to another moves no entropy that a float shows. */
static const float LEAST_JOINED = 1e-9F;

/* A softmax over the words. */
typedef struct {
  Choice choice;
  double highest, log_total, entropy;
} Contest;

static double strength_of(const Scores *self, int word) {
  return self->priors ? self->scores[word] + self->priors[word] : self->scores[word];
}

/* Moves each word's terms to its first pronunciation. Returns what that adds to their `weighted`.
 */
static double join_variants(const Variants *variants, float *terms) {
  double gain = 0;
  for (int i = 0; i < variants->further_count; i++) {
    float *further = &terms[variants->further[i].word], *first = &terms[variants->further[i].first];
    const float sum = *first + *further;
    if (MIN(*first, *further) > LEAST_JOINED)
      gain += *first * logf(sum / *first) + *further * logf(sum / *further);
    *first = sum;
    *further = 0;
  }
  return gain;
}

static Choice choose(const Scores *self, const float *terms) {
  int leader = 0;
  while (terms[leader] < 1) leader++; /* the highest term is 1 */
  float lead = terms[leader];
  for (int word = leader; word < self->count; word++) {
    if (G_LIKELY(terms[word] <= lead)) continue;
    leader = word;
    lead = terms[word];
  }
  const int *next = self->variants->next;
  int best = leader;
  for (int other = next[leader]; other != leader; other = next[other])
    if (strength_of(self, other) > strength_of(self, best)) best = other;
  return (Choice){best, self->scores[best]};
}

static Contest hold_contest(const Scores *self, float *terms) {
  const Terms sums = belief_kernels()->exponentiate(self->scores, self->priors, self->count, terms);
  if (sums.total == 0) return (Contest){{NO_WORD, NAN}, NAN, NAN, NAN};
  const double weighted = sums.weighted + join_variants(self->variants, terms);
  return (Contest){.choice = choose(self, terms),
                   .highest = sums.highest,
                   .log_total = sums.highest + log(sums.total),
                   .entropy = fmax(0, (log(sums.total) - weighted / sums.total) / G_LN2)};
}

Belief belief_form(const Scores *scores) {
  g_autofree float *terms = aligned_new(float, round_up(scores->count, LANES));
  const Contest with_priors = hold_contest(scores, terms),
                bare =
                    hold_contest(&(Scores){scores->variants, scores->count, scores->scores}, terms);
  Belief self = {.leader = with_priors.choice,
                 .top = bare.choice,
                 .highest = (float)bare.highest,
                 .log_total = with_priors.log_total,
                 .entropy = with_priors.entropy,
                 .ambiguity = bare.entropy};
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
