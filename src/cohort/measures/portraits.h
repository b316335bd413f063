/* What the report draws of the first trials that are recordings: the sound as it was played, the
   ear's phones and the listener's words, against the time from the word's onset. */
#pragma once

#include "cohort/listeners/listener.h"

/* Collective. `heard` has a sequence for each recording of the playlist, and `record` is NULL but
   on the first rank. Only a cell's first run has portraits. */
Status portraits_record(Listener *listener, const Bundle *playlist, const Sequences *heard,
                        InputNoise noise, Bundle *record);
