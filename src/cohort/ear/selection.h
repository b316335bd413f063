/* Divides recordings between the network and the bank, from their transcripts alone. Every run
   makes the same division, so rank 0 knows before any training whether each phone has enough. */
#pragma once

#include "cohort/recordings/recordings.h"

/* A phone with fewer tokens cannot be both learnt and banked. */
enum { LEAST_PHONE_TOKENS = 5 };

/* A recording, or a few seconds of one that has phone boundaries. */
typedef struct {
  int recording, first_frame, frames;
  int first_phone, phone_count; /* among the recording's boundaries */
  int for_bank;
} Utterance;

typedef struct {
  GArray *utterances;   /* in the order of the recordings */
  int *tokens, *banked; /* of each phone, whichever pronunciations turn out to be spoken */
  int too_short;        /* recordings with less sound than their transcripts need */
  const Recording *first_too_short;
} Selection;

/* Posteriors need no network, so all of them are for the bank. */
Selection selection_of(const Recordings *recordings, int phone_count);
void selection_clear(Selection *selection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Selection, selection_clear)
