/* The noise vocoder of Shannon et al. (1995), which stands in for a cochlear implant. */
#pragma once

#include "base/random.h"
#include "sound/audio.h"

enum { MOST_VOCODER_CHANNELS = 64 };

/* Divides 100 to 7,000 Hz into bands of equal length on the cochlea (Greenwood 1990), and replaces
   each by noise of that band, with the band's envelope below 160 Hz and its power. */
void audio_vocode(Audio *audio, int channels, Random *random);
