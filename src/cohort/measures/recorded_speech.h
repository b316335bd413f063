/* A `test_corpus` that an ear hears as sound, each utterance whole. Nothing tells where its words
   lie, so the parse is aligned with the transcript, as a speech recogniser's is. */
#pragma once

#include "cohort/network/network.h"

/* On rank 0, after the ear. It does nothing without an ear and a corpus. */
Status recorded_speech_prepare(const Parameters *parameters, Assets *assets);
/* Collective. */
Status recorded_speech_test(CohortNetwork *network, Bundle *record);
