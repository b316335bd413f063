/* The running speech that a study tests: its `sentences`, its `test_corpus`, or else the corpus
   that its words came from. */
#pragma once

#include "cohort/input/channel.h"
#include "cohort/input/sequences.h"
#include "cohort/words/vocabulary.h"
#include "model/model.h"

/* A parse has a value for each sound: the word that starts there, or one of these. */
enum { UNKNOWN_WORD = -1, WORD_GOES_ON = -2 };

typedef struct {
  Sequences heard; /* after any mishearing */
  GArray *truth;   /* the parse that was spoken */
  int left_out;    /* utterances */
} Utterances;

/* Reads the study's `sentences` or `test_corpus`, if it has one. */
Status utterances_prepare(const Parameters *parameters, Assets *assets);
/* About how many phones the sentences or the test corpus have. */
double utterances_size(const Parameters *parameters, const Assets *assets);

/* Each word goes through the channel or, if that is NULL, through any `phone_confusions`. An
   utterance that is past the listener's limit is cut between two words. */
Utterances utterances_create(const Run *run, const Vocabulary *vocabulary, const Channel *channel);
void utterances_clear(Utterances *utterances);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Utterances, utterances_clear)
