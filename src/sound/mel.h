/* Log-mel frames. Sound becomes a spectrogram, the spectrogram the powers of mel bands, and those
   their logarithms over a floor. Saved ears depend on every constant here; docs/ear.md has the
   equations.
 */
#pragma once

#include "sound/audio.h"
#include "sound/frames.h"

enum { FINE_BANDS = 128, MEL_BANDS = 32 };
/* A frame's window reaches into the next frame, and no further. */
enum { WINDOW_LOOKAHEAD = 1 };
/* Every band of a log-mel frame without sound. */
static const float MEL_SILENCE = -1;

/* All frames that these return are aligned for the kernels. */

/* The power in each of the spectrogram's bands, for each whole frame. */
Frames spectrogram_of(const Audio *audio);
double fine_hertz(int band);

typedef struct {
  _Alignas(64) float weights[FINE_BANDS][MEL_BANDS];
} MelFilters;

/* Filters that hear each band of the spectrogram at the given frequency, or with NULL at its own.
 */
void mel_filters_make(MelFilters *filters, const double *hertz);
const MelFilters *mel_filters_plain(void);
/* The peak of a filter. Each reaches from the peak of the band before to that of the next. */
double mel_hertz(double band);
Frames mel_powers(const Frames *spectrogram, const MelFilters *filters);

/* The power of a typical frame, however much silence there is; never 0. */
float mel_level(const Frames *powers);
/* Turns powers into log-mel values, for a sound of that level. */
void mel_compress(Frames *powers, float level);

/* All of that in turn. */
Frames mel_frames_of_spectrogram(const Frames *spectrogram);
Frames mel_frames(const Audio *audio);
