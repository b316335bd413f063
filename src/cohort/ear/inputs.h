/* What the ear's network is given for each frame: a stack of log-mel frames, and the background. */
#pragma once

#include "sound/mel.h"

enum { STACKED_FRAMES = 7, INPUTS = (STACKED_FRAMES + 1) * MEL_BANDS };
/* The newest frame of a stack is this far past the frame that it tells of. */
enum { DELAY_FRAMES = 8 };

/* The quietest that each band has lately been, at each frame. The network's own memory is too short
   to know the noise that came before a word when it hears the word's end. */
Frames background_of(const Frames *frames);

/* The input that tells of frame t. Silence lies beyond the frames. */
void stack_frames(float *input, const Frames *frames, const Frames *background, int t);
