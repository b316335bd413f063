/* A bank of the ear's output for each phone, cut from recordings that its network did not learn
   from. A token of any word is spliced from it, with real durations, errors and uncertainty. */
#pragma once

#include "base/bundle.h"
#include "base/random.h"

typedef struct Bank Bank;

/* Appends the frames of one token of a word to an array of floats. `phones` are the ear's columns,
   and each frame is a probability for every column, silence included. No silence is added before or
   after, though phone_count may stand among the phones for a stretch of it. */
void bank_splice(const Bank *bank, const int *phones, int count, Random *random,
                 GArray *probabilities);
/* How many stretches a phone has. One that has none adds nothing to a token. */
int bank_stretches(const Bank *bank, int phone);

/* From the arrays named ear_bank and ear_stretch_..., which arrays.c describes. They have been
   checked, and need not outlive it. */
Bank *bank_create(const Bundle *arrays, int columns);
void bank_destroy(Bank *bank);

/* A probability is stored as a byte: its negative logarithm, in steps of this many to 1. */
enum { BANK_STEPS = 4 };
