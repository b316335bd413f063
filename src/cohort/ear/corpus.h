/* The speech that one rank holds while an ear is made. It is dealt into a fixed number of parts,
   which go to the ranks in turn. Sums over the parts are of whole numbers, so no result depends on
   the number of ranks. */
#pragma once

#include "cohort/ear/alignment.h"
#include "cohort/ear/selection.h"
#include "cohort/run/stages.h"
#include "sound/distortion.h"

enum { CORPUS_PARTS = 8 };

typedef struct {
  const Recording *recording;
  int index, part; /* the first is among all utterances */
  bool for_bank;
  double weight;   /* which lifts the talkers who have said little */
  double pitch;    /* typical of its recording, or NaN */
  Frames frames;   /* its spectrogram at a level of 1, or its posteriors */
  int16_t *states; /* of each frame */
} Speech;

typedef struct {
  Speech **speech; /* that is not for the bank */
  const Frames **spectrograms;
  int count;
  NoiseSources noises;
} Part;

typedef struct {
  Stages *stages;
  int phone_count;
  Speech *speech;
  int count;
  Part parts[CORPUS_PARTS]; /* those of other ranks are empty */
  Frames white_noise;
  bool needs_aligning;     /* some recording, on any rank, has no boundaries */
  int64_t learning_frames; /* on all ranks, and not for the bank */
} Corpus;

/* Collective. Reads this rank's files. Their states are those given, or else are still to be found.
 */
Status corpus_read(Stages *stages, const Recordings *recordings, const char *const *phones,
                   Corpus *corpus);
void corpus_clear(Corpus *corpus);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Corpus, corpus_clear)

/* Collective. Calls `visit` on each of this rank's speech that is for the bank, or that is not. */
typedef void (*SpeechVisitor)(Speech *speech, void *context);
Status corpus_each(const Corpus *corpus, bool for_bank, SpeechVisitor visit, void *context);
/* Collective. Aligns that which has no boundaries, by the network's states or, with NULL, by its
   own posteriors. */
Status corpus_align(const Corpus *corpus, bool for_bank, const EarNetwork *network);

/* The frames from the first that is not silent to the last. */
Range speech_span(const Speech *speech, int phone_count);
/* Collective. The log of each state's share of the frames that are learnt from, or with `for_bank`
   of the others; g_free them. */
float *corpus_log_priors(const Corpus *corpus, bool for_bank);
