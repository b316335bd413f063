/* Phone judgements, in the manner of Merge (Norris, McQueen & Cutler 2000). A decision weighs the
   sound itself against the words that the listener believes in at the end, and feeds nothing back:

       strength(phone) = 2 log P(the sound | phone) + lexical_weight x support(phone)

   The support is the summed probability of the words that have the phone there. It lies between 0
   and 1, so the lexicon can multiply the odds by exp(lexical_weight) at most. The chances of the
   phones that were asked about are the softmax of their strengths. */
#pragma once

#include "cohort/input/channel.h"
#include "cohort/listeners/listener.h"

typedef struct {
  Listener *listener;
  const Channel *channel;             /* what it knows of how phones are misheard */
  const char *response, *probability; /* the outputs that it fills */
} Judge;

/* Collective. Answers the questions among the `stimuli` of trials.h, if there are any. `heard` has
   a sequence for each trial, and `record` is NULL but on the first rank. */
Status judgements_record(Judge judge, const Bundle *stimuli, const Sequences *heard,
                         Bundle *record);
