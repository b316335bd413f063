#include "cohort/measures/judgements.h"

#include "cohort/input/questions.h"
#include "cohort/listeners/alignments.h"
#include "cohort/listeners/graded.h"

/* At 1, the likeliest mishearings alone would cost a clear phone a tenth of its judgements. */
static const double SOUND_WEIGHT = 2;
/* Supports are summed in whole numbers of this, which no order of ranks can round differently. */
static const double GRAIN = 0x1p-40;
/* In place of a chance of 0, so that the lexicon decides among phones that are all impossible. */
static const double LEAST_CHANCE = 1e-30;
/* Strengths that differ by less are tied, and no phone is the response. */
static const double TIE = 1e-6;

typedef struct {
  int trial;
  Question question;
  size_t first_support;
} Asked;

static void asked_clear(void *asked) { question_clear(&((Asked *)asked)->question); }

typedef struct {
  Judge judge;
  GArray *asked;
  Sequences heard; /* beside those */
  int64_t *supports;
} Judging;

static void judging_clear(Judging *self) {
  g_array_unref(self->asked);
  sequences_clear(&self->heard);
  g_free(self->supports);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Judging, judging_clear)

/* edits[n] is the fewest substitutions, deletions and insertions that turn n of a word's phones
   into `count` sounds. Both are read from the given ones on, forwards or (`step` -1) backwards. */
static void count_edits(const int *phones, int length, const Sound *sounds, int count, int step,
                        int *edits) {
  edits[0] = 0;
  for (int n = 1; n <= length; n++) edits[n] = n;
  for (ptrdiff_t heard = 0; heard < count; heard++) {
    int diagonal = edits[0]++;
    for (ptrdiff_t n = 0; n < length; n++) {
      const int paired = diagonal + !sound_has_phone(sounds[heard * step], phones[n * step]);
      diagonal = edits[n + 1];
      edits[n + 1] = MIN(paired, 1 + MIN(diagonal, edits[n]));
    }
  }
}

/* A word's phone stands at the position if the word's other phones then fit the other sounds best.
   Where several do equally well, they share its probability. */
static void add_support(const Vocabulary *vocabulary, int word, double probability,
                        const Question *question, const Sound *sounds, int count,
                        int64_t *supports) {
  const int length = word_length(vocabulary, word), *phones = word_phones(vocabulary, word);
  int before[LONGEST_WORD + 1], after[LONGEST_WORD + 1];
  count_edits(phones, length, sounds, question->position, 1, before);
  count_edits(phones + length - 1, length, sounds + count - 1, count - 1 - question->position, -1,
              after);
  int fewest = INT_MAX, ties = 0;
  for (int at = 0; at < length; at++) {
    const int edits = before[at] + after[length - 1 - at];
    if (edits < fewest) ties = 0;
    fewest = MIN(fewest, edits);
    ties += edits == fewest;
  }
  for (int at = 0; at < length; at++)
    for (guint i = 0; i < question->phones->len; i++)
      if (phones[at] == question_phone(question, i) &&
          before[at] + after[length - 1 - at] == fewest)
        supports[i] += llround(probability / ties / GRAIN);
}

static Status note_supports(const Percept *percepts, int count, void *context) {
  const Judging *self = context;
  const Listener *listener = self->judge.listener;
  const Asked *asked = &g_array_index(self->asked, Asked, percepts->sequence);
  const Sound *sounds = &g_array_index(self->heard.sounds, Sound, percepts->sound);
  const Range own = listener->network->layer->words;
  for (int word = own.first; word < own.first + own.count; word++) {
    const double probability =
        graded_probability(listener, percepts[count - 1].ended, (Pronunciations){&word, 1});
    if (probability >= GRAIN / 2)
      add_support(listener->network->vocabulary, word, probability, &asked->question, sounds, count,
                  self->supports + asked->first_support);
  }
  return PERCEPT_OK;
}

static void record_answer(const Judging *self, int index, Bundle *record) {
  const Asked *asked = &g_array_index(self->asked, Asked, index);
  const Question *question = &asked->question;
  const Sound sound =
      sound_at(&self->heard, sequence_at(&self->heard, index).first + question->position);
  const double weight = self->judge.listener->network->options.test.lexical_weight;
  const guint count = question->phones->len;
  g_autofree double *strengths = g_new0(double, count);
  guint best = 0;
  for (guint i = 0; i < count; i++) {
    const double chance = sound_chance(self->judge.channel, sound, question_phone(question, i));
    const double support = (double)self->supports[asked->first_support + i] * GRAIN;
    strengths[i] = SOUND_WEIGHT * log(fmax(chance, LEAST_CHANCE)) + weight * support;
    if (strengths[i] > strengths[best]) best = i;
  }
  double total = 0;
  int leaders = 0;
  for (guint i = 0; i < count; i++) {
    total += exp(strengths[i] - strengths[best]);
    leaders += strengths[best] - strengths[i] < TIE;
  }
  bundle_add_text(record, self->judge.response,
                  leaders == 1 ? self->heard.phones[question_phone(question, best)] : "");
  bundle_add_float(record, self->judge.probability,
                   (float)(exp(strengths[0] - strengths[best]) / total));
}

/* Gives the number of phones in all the questions. */
static Status list_questions(Judging *self, const Bundle *stimuli, const Sequences *heard,
                             size_t *choices) {
  size_t trials = 0;
  g_autofree const char **positions = bundle_texts(stimuli, "ask_positions", &trials);
  g_autofree const char **phones = bundle_texts(stimuli, "ask_phones", NULL);
  for (int trial = 0; trial < (int)trials; trial++) {
    if (!positions[trial][0]) continue;
    const Range sounds = sequence_at(heard, trial);
    g_array_append_vals(self->asked, &(Asked){.trial = trial, .first_support = *choices}, 1);
    Question *question = &g_array_index(self->asked, Asked, self->asked->len - 1).question;
    TRY(question_read(positions[trial], phones[trial], heard, sounds.count, question));
    sequences_add_part(&self->heard, heard, sounds);
    *choices += question->phones->len;
  }
  return PERCEPT_OK;
}

Status judgements_record(Judge judge, const Bundle *stimuli, const Sequences *heard,
                         Bundle *record) {
  const CohortNetwork *network = judge.listener->network;
  g_auto(Judging) self = {.judge = judge,
                          .asked = g_array_new(FALSE, FALSE, sizeof(Asked)),
                          .heard = sequences_create(heard->phones)};
  g_array_set_clear_func(self.asked, asked_clear);
  size_t choices = 0;
  TRY(list_questions(&self, stimuli, heard, &choices));
  /* The sound's own evidence is read from its phones, so it would escape the field's noise. */
  if (!choices || network->options.test.noise > 0) return PERCEPT_OK;
  self.supports = g_new0(int64_t, choices);
  const Listening listening = {
      .silence = SILENCE_AT_END, .judged = JUDGE_ENDS, .report = note_supports, .context = &self};
  TRY(listener_hear(judge.listener, &self.heard, listening));
  comm_reduce(network->run->comm, self.supports, choices, MPI_INT64_T, MPI_SUM);
  guint next = 0;
  for (int trial = 0; record && trial < sequence_count(heard); trial++) {
    if (next < self.asked->len && g_array_index(self.asked, Asked, next).trial == trial) {
      record_answer(&self, (int)next++, record);
      continue;
    }
    bundle_add_text(record, judge.response, "");
    bundle_add_float(record, judge.probability, NAN);
  }
  return PERCEPT_OK;
}
