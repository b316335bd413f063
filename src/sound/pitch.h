#pragma once

#include "sound/audio.h"

/* The median pitch of the loud, voiced parts, in Hz from 70 to 400; NaN if there are none. */
double typical_pitch(const Audio *audio);
