/* Sounds that hide speech. */
#pragma once

#include "base/random.h"
#include "sound/audio.h"

/* Adds the masker to the whole of the speech, from its second `onset_seconds` on, and round again
   if it ends first. The speech keeps its level. `snr` is the ratio of their powers in dB, over the
   part of the speech that lies between its silences. Fails if the masker has no such second, or is
   silent there. */
Status audio_add_masker(Audio *speech, const Audio *masker, double onset_seconds, double snr);

/* Gaussian noises of `count` samples, whose power is about 1. */
Audio noise_white(int count, Random *random);
/* Its spectrum is flat from 100 to 500 Hz and falls by 9 dB an octave above, much as the long-term
   spectrum of speech does. */
Audio noise_speech_shaped(int count, Random *random);
