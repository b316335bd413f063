#include "sound/distortion.h"

#include <math.h>

#include "base/memory.h"
#include "sound/masker.h"

enum { WHITE_FRAMES = 1024, RIPPLES = 5, MOST_BABBLERS = 6 };

static bool happens(Random *random, double chance) { return random_uniform(random) < chance; }
static double between(Random *random, double least, double most) {
  return least + (most - least) * random_uniform(random);
}
/* From 1 / most to most, evenly in its logarithm. */
static double factor_within(Random *random, double most) {
  return pow(most, between(random, -1, 1));
}
static float from_decibels(double decibels) { return expf((float)(decibels * M_LN10 / 10)); }

static Frames mel_zeros(int count) {
  return (Frames){aligned_new(float, (size_t)count *MEL_BANDS), count, MEL_BANDS};
}

static void mean_powers(const Frames *powers, float *means) {
  memset(means, 0, MEL_BANDS * sizeof(float));
  for (int t = 0; t < powers->count; t++)
    for (int band = 0; band < MEL_BANDS; band++)
      means[band] += frames_row(powers, t)[band] / (float)powers->count;
}

static void filter(Frames *powers, const float *gains) {
  for (int t = 0; t < powers->count; t++)
    for (int band = 0; band < MEL_BANDS; band++) frames_row(powers, t)[band] *= gains[band];
}

Frames distortion_white_noise(Random random) {
  g_auto(Audio) noise = noise_white(WHITE_FRAMES * AUDIO_RATE / 1000 * FRAME_MS, &random);
  g_auto(Frames) spectrogram = spectrogram_of(&noise);
  Frames white = mel_powers(&spectrogram, mel_filters_plain());
  float gains[MEL_BANDS];
  mean_powers(&white, gains);
  for (int band = 0; band < MEL_BANDS; band++) gains[band] = 1 / gains[band];
  filter(&white, gains);
  return white;
}

/* Multiplies gains by a smooth random curve, whose broadest ripple reaches that many dB. */
static void colour(float *gains, double decibels, Random *random) {
  double curve[MEL_BANDS] = {0};
  for (int ripple = 1; ripple <= RIPPLES; ripple++) {
    const double height = between(random, -decibels, decibels) / sqrt(ripple);
    const double phase = ripple > 1 ? between(random, 0, M_PI) : 0;
    for (int band = 0; band < MEL_BANDS; band++)
      curve[band] += height * cosf((float)(M_PI * ripple * band / MEL_BANDS + phase));
  }
  for (int band = 0; band < MEL_BANDS; band++) gains[band] *= from_decibels(curve[band]);
}

double distortion_speed(Random *random) { return 0.95 * factor_within(random, 1.4); }

/* The pitch midway between men's and women's, and the power of it with which formants rise. */
static const double MIDDLE_PITCH = 155, FORMANT_POWER = 0.28;

/* A vocal tract of any adult's length, whatever the talker's own, whose formants also move a little
   apart from each other. */
static void draw_voice(MelFilters *filters, double pitch, double strangeness, Random *random) {
  const double to_middle = pow(MIDDLE_PITCH / pitch, FORMANT_POWER);
  const double scale = to_middle * factor_within(random, pow(1.2, strangeness));
  const double bend = between(random, 0, 0.06 * strangeness), phase = between(random, 0, 2 * M_PI);
  const double turns = between(random, 1, 4);
  double hertz[FINE_BANDS];
  for (int s = 0; s < FINE_BANDS; s++) {
    const double own = fine_hertz(s);
    hertz[s] = own * scale * (1 + bend * sin(turns * log(own + 300) + phase));
  }
  mel_filters_make(filters, hertz);
}

/* Below 2 kHz, where bands are narrow enough to part a voice's harmonics, a frame is a smooth
   envelope times the ripple of those. This spreads the ripple by a factor, and keeps the envelope.
 */
static void change_pitch(float *frame, float factor) {
  enum { BINS = 64, REACH = 7 };
  float padded[BINS + 2 * REACH], envelope[BINS] = {0}, ripple[BINS];
  for (int i = -REACH; i < BINS + REACH; i++)
    padded[REACH + i] = frame[i < BINS ? abs(i) : 2 * BINS - 1 - i];
  for (int offset = -REACH; offset <= REACH; offset++) {
    const float weight = (float)(REACH + 1 - abs(offset)) / ((REACH + 1) * (REACH + 1));
    for (int i = 0; i < BINS; i++) envelope[i] += weight * padded[REACH + i + offset];
  }
  for (int i = 0; i < BINS; i++) ripple[i] = frame[i] / envelope[i];
  for (int i = 0; i < BINS && (float)i / factor < BINS - 1; i++) {
    const float place = (float)i / factor, share = place - (float)(int)place;
    frame[i] = envelope[i] * ((1 - share) * ripple[(int)place] + share * ripple[(int)place + 1]);
  }
}

static Frames copy_of_frames(const Frames *spectrogram, int first, int count) {
  const Frames copy = {g_new(float, (size_t)count *FINE_BANDS), count, FINE_BANDS};
  for (int t = 0; t < count; t++) {
    const bool within = first + t >= 0 && first + t < spectrogram->count;
    for (int band = 0; band < FINE_BANDS; band++)
      frames_row(&copy, t)[band] = within ? frames_row(spectrogram, first + t)[band] : FAINTEST;
  }
  return copy;
}

static Frames speak(const Frames *spectrogram, double pitch, Passage passage, double strangeness,
                    Random *random) {
  MelFilters voice;
  draw_voice(&voice, pitch, strangeness, random);
  const int first = (int)floor(passage.first);
  const int last = passage_frame(passage, passage.count - 1) + 1;
  g_auto(Frames) part = copy_of_frames(spectrogram, first, last - first + 1);
  if (happens(random, 0.5)) {
    const float factor =
        (float)(pow(MIDDLE_PITCH / pitch, 1 - FORMANT_POWER) * factor_within(random, 1.45));
    for (int t = 0; t < part.count; t++) change_pitch(frames_row(&part, t), factor);
  }
  g_auto(Frames) spoken = mel_powers(&part, &voice);
  const Frames powers = mel_zeros(passage.count);
  for (int t = 0; t < passage.count; t++) {
    const double place = passage.first - first + t * passage.speed;
    const float *before = frames_row(&spoken, (int)place);
    const float *after = frames_row(&spoken, MIN((int)place + 1, spoken.count - 1));
    const float share = (float)(place - floor(place));
    for (int band = 0; band < MEL_BANDS; band++)
      frames_row(&powers, t)[band] = (1 - share) * before[band] + share * after[band];
  }
  return powers;
}

/* Talkers differ in how far their weak sounds and their valleys lie below their peaks. */
static void change_contrast(Frames *powers, Random *random) {
  const float exponent = (float)factor_within(random, 1.1);
  for (size_t i = 0; i < (size_t)powers->count * MEL_BANDS; i++)
    powers->values[i] = powf(powers->values[i], exponent);
}

/* Weak sounds are weaker still from some talkers, and after a noise gate. */
static void change_dynamics(Frames *powers, Random *random) {
  const float exponent = (float)between(random, -0.25, 0.75), level = mel_level(powers);
  for (int t = 0; t < powers->count; t++) {
    float *row = frames_row(powers, t), total = 0;
    for (int band = 0; band < MEL_BANDS; band++) total += row[band];
    const float gain = powf(CLAMP(total / level, 1e-3F, 1), exponent);
    for (int band = 0; band < MEL_BANDS; band++) row[band] *= gain;
  }
}

/* Some talkers release a stop without a burst. A burst is a peak in a band, which rises within two
   frames and falls within three. */
static void remove_bursts(Frames *powers) {
  for (int t = 0; t + 1 < powers->count; t++)
    for (int band = 0; band < MEL_BANDS; band++) {
      float *power = frames_row(powers, t) + band, later = INFINITY;
      if (t >= 2 && *power <= 4 * frames_row(powers, t - 2)[band]) continue;
      for (int next = t + 1; next < MIN(t + 4, powers->count); next++)
        later = MIN(later, frames_row(powers, next)[band]);
      *power = MIN(*power, 2 * later);
    }
}

/* A colouring that glides into another every tenth of a second or so. */
static void waver(Frames *powers, double strangeness, Random *random) {
  const double decibels = between(random, 0, 2 * strangeness);
  const int period = 6 + random_below(random, 10);
  float from[MEL_BANDS], to[MEL_BANDS];
  for (int band = 0; band < MEL_BANDS; band++) to[band] = 1;
  for (int t = -period; t < powers->count; t += period) {
    memcpy(from, to, sizeof from);
    const float loudness = from_decibels(between(random, -decibels, decibels));
    for (int band = 0; band < MEL_BANDS; band++) to[band] = loudness;
    colour(to, decibels, random);
    for (int i = 0; t >= 0 && i < MIN(period, powers->count - t); i++) {
      const float share = (float)i / (float)period;
      for (int band = 0; band < MEL_BANDS; band++)
        frames_row(powers, t + i)[band] *= (1 - share) * from[band] + share * to[band];
    }
  }
}

/* Adds to each band a noise of that mean power, with the interference between the two. */
static void add_hiss(float *powers, const float *means, const Frames *white, int t) {
  const float *own = frames_row(white, t % WHITE_FRAMES);
  const float *one = frames_row(white, (t + WHITE_FRAMES / 3) % WHITE_FRAMES);
  const float *other = frames_row(white, (t + 2 * WHITE_FRAMES / 3) % WHITE_FRAMES);
  for (int band = 0; band < MEL_BANDS; band++) {
    const float agreement = CLAMP(one[band] - other[band], -1.9F, 1.9F);
    const float noise = means[band] * own[band];
    powers[band] += noise + agreement * sqrtf(powers[band] * noise);
  }
}

/* Echoes are a noise that dies away, sooner at high frequencies. */
static void reverberate(Frames *powers, const Frames *white, Random *random) {
  const double seconds_to_fall_60 = between(random, 0.1, 0.7);
  const float echo_share = from_decibels(between(random, -18, 3));
  const int start = random_below(random, WHITE_FRAMES);
  float kept[MEL_BANDS], echoes[MEL_BANDS] = {0}, direct[MEL_BANDS];
  for (int band = 0; band < MEL_BANDS; band++)
    kept[band] = from_decibels(-0.06 * FRAME_MS / seconds_to_fall_60 * (1 + band / 64.0));
  for (int t = 0; t < powers->count; t++) {
    memcpy(direct, frames_row(powers, t), sizeof direct);
    add_hiss(frames_row(powers, t), echoes, white, start + t);
    for (int band = 0; band < MEL_BANDS; band++)
      echoes[band] = kept[band] * echoes[band] + (1 - kept[band]) * echo_share * direct[band];
  }
}

static Frames babble(const NoiseSources *sources, int count, Random *random) {
  const Frames sum = mel_zeros(count);
  for (int left = 3 + random_below(random, MOST_BABBLERS - 2); left > 0; left--) {
    for (int t = 0; t < count;) {
      const Frames *speech = sources->speech[random_below(random, sources->speech_count)];
      const int first = random_below(random, speech->count);
      const Frames part = {frames_row(speech, first), MIN(count - t, speech->count - first),
                           speech->width};
      g_auto(Frames) powers = mel_powers(&part, mel_filters_plain());
      for (int i = 0; i < part.count * MEL_BANDS; i++) frames_row(&sum, t)[i] += powers.values[i];
      t += part.count;
    }
  }
  return sum;
}

/* The powers that a noise is expected to have: those of babble, or of its mean spectrum, steady or
   swelling as the babble does; or a hiss of any slope. */
static Frames draw_noise(const NoiseSources *sources, int count, Random *random) {
  enum { BABBLE, SWELLING, STEADY, SLOPING, KINDS };
  const int kind = random_below(random, KINDS);
  Frames noise = kind == SLOPING ? mel_zeros(count) : babble(sources, count, random);
  float shape[MEL_BANDS], gains[MEL_BANDS];
  mean_powers(&noise, shape);
  const double slope = between(random, -1.2, 0.3);
  for (int band = 0; band < MEL_BANDS; band++) {
    if (kind == SLOPING) shape[band] = from_decibels(slope * band);
    gains[band] = 1;
  }
  for (int t = 0; kind != BABBLE && t < count; t++) {
    float *row = frames_row(&noise, t), total = 0;
    for (int band = 0; band < MEL_BANDS; band++) total += row[band];
    for (int band = 0; band < MEL_BANDS; band++)
      row[band] = shape[band] * (kind == SWELLING ? total : 1);
  }
  colour(gains, 4, random);
  filter(&noise, gains);
  return noise;
}

/* Some noises mask the speech, and others are the background of an ordinary recording. */
static void add_noise(Frames *powers, const NoiseSources *sources, Random *random) {
  const double snr = happens(random, 0.4) ? between(random, -3, 15) : between(random, 15, 45);
  g_auto(Frames) noise = draw_noise(sources, powers->count, random);
  const float gain = mel_level(powers) / mel_level(&noise) * from_decibels(-snr);
  const int start = random_below(random, WHITE_FRAMES);
  for (int t = 0; t < powers->count; t++) {
    for (int band = 0; band < MEL_BANDS; band++) frames_row(&noise, t)[band] *= gain;
    add_hiss(frames_row(powers, t), frames_row(&noise, t), &sources->white, start + t);
  }
}

/* A microphone's colouring, and perhaps a narrow channel such as a telephone's. */
static void record(Frames *powers, const Distortion *distortion, Random *random) {
  const double lowest = happens(random, 0.3) ? between(random, 80, 400) : 0;
  double highest = AUDIO_RATE;
  if (happens(random, distortion->adversity / 2))
    highest = happens(random, 0.7) ? between(random, 3300, 4000) : between(random, 4000, 7000);
  float gains[MEL_BANDS];
  for (int band = 0; band < MEL_BANDS; band++) {
    const double from = mel_hertz(band - 1), to = mel_hertz(band + 1);
    const double below = CLAMP((highest - from) / (to - from), 0, 1);
    const double passed = below < 0.5 ? 2 * below * below : 1 - 2 * (1 - below) * (1 - below);
    gains[band] = (float)(passed / (1 + pow(lowest / mel_hertz(band), 6)));
  }
  colour(gains, between(random, 0, 10 * distortion->strangeness), random);
  filter(powers, gains);
}

Frames distorted_frames(const Frames *spectrogram, double pitch, Passage passage,
                        const Distortion *distortion, Random *random) {
  /* Few adults speak outside this range, so an estimate beyond it is probably an octave wrong. */
  const double own_pitch = isnan(pitch) ? MIDDLE_PITCH : CLAMP(pitch, 100, 240);
  Frames powers = speak(spectrogram, own_pitch, passage, distortion->strangeness, random);
  if (happens(random, 0.5)) change_contrast(&powers, random);
  if (happens(random, 0.5)) change_dynamics(&powers, random);
  if (happens(random, 0.25)) remove_bursts(&powers);
  waver(&powers, distortion->strangeness, random);
  if (happens(random, distortion->adversity / 3))
    reverberate(&powers, &distortion->noises.white, random);
  if (happens(random, distortion->adversity)) add_noise(&powers, &distortion->noises, random);
  record(&powers, distortion, random);
  mel_compress(&powers, mel_level(&powers) * from_decibels(between(random, -4, 6)));
  return powers;
}
