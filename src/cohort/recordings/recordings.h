/* Corpora of recorded speech: what was said in each file, by whom and, where it is known, when. */
#pragma once

#include "cohort/recordings/source.h"
#include "lexicon/source.h"

/* The study keys that decide what is read. */
#define RECORDINGS_KEYS LEXICON_KEYS " recordings"

/* A recording without phone boundaries is left out if it is longer. */
enum { LONGEST_UTTERANCE_SECONDS = 60 };
/* A phone is its place among vocabulary_phones. An aligned corpus may have one that is not there.
 */
enum { FOREIGN_PHONE = -1 };

typedef struct {
  const int *phones;
  int length;
} Pronunciation;

typedef struct {
  const char *spelling; /* folded */
  /* All that the whole lexicon has. A word that it lacks has none in a test corpus, and in an
     aligned recording for training has the phones that were spoken. */
  const Pronunciation *pronunciations;
  int pronunciation_count;
  int begin, end; /* in frames, if the recording is aligned */
} RecordedWord;

/* The frames from `begin` up to `end`, of which there is at least one. */
typedef struct {
  int phone, begin, end;
} RecordedPhone;

typedef struct {
  SoundFile file;
  const char *talker; /* "" if the corpus does not say */
  const RecordedWord *words;
  int word_count;
  /* In order and without overlap, with silence between them. There are none unless it is aligned.
   */
  const RecordedPhone *phones;
  int phone_count;
} Recording;

typedef struct {
  Recording *list;
  int count;
  int64_t frames; /* of them all */
  /* private */
  RecordedWord *words;
  Pronunciation *pronunciations;
} Recordings;

/* On rank 0, after vocabulary_prepare: reads and checks the study's `recordings`. */
Status recordings_prepare(const Parameters *parameters, Assets *assets);
/* On any rank. They point into the assets. There are none if the key is `none`, and otherwise all
   are sound or all are posteriors. */
Recordings recordings_get(const Parameters *parameters, const Assets *assets);

/* The same two for a product of another recipe. A test corpus keeps its unknown words, and is
   TIMIT's TEST where that has parts. */
typedef enum { FOR_TRAINING, FOR_TESTING } CorpusUse;
Status recordings_read(const Parameters *parameters, Assets *assets, const Value *value,
                       CorpusUse use, Bundle *product);
Recordings recordings_of(const Bundle *product);

void recordings_clear(Recordings *recordings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recordings, recordings_clear)
