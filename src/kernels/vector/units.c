/* The logistic and random draws. libm's functions differ between machines, so these are series. */
#include "kernels/vector/vector.h"

/* -z. Beyond 30 the logistic has saturated, and later products could turn denormal. */
INLINE Floats exponent_of(Floats z) { return smaller(larger(-z, splat(-30)), splat(30)); }

/* 1 + exp(-z) */
INLINE Floats odds_denominator(Floats z) { return exponential(exponent_of(z)) + 1; }

static void logistic(float *z, int count) {
  for (Floats *v = (Floats *)z; count > 0; count -= WIDTH, v++) *v = 1 / odds_denominator(*v);
}

static void times_slope(float *e, const float *y, int count) {
  for (int i = 0; i < count; i += WIDTH) {
    const Floats output = *(const Floats *)(y + i);
    const Floats error = *(Floats *)(e + i) * (output * (1 - output));
    /* Errors too small to move a weight would breed denormals, which are slow. */
    *(Floats *)(e + i) = choose(magnitude(error) > 1e-20F, error, splat(0));
  }
}

typedef struct {
  Bits words[4][PARTS];
} Generators;

/* In [0, 1), in steps of 2^-24. */
INLINE Floats uniform(Generators *all, int part) {
  Bits(*s)[PARTS] = all->words;
  const Bits result = s[0][part] + s[3][part], shifted = s[1][part] << 9;
  s[2][part] ^= s[0][part];
  s[3][part] ^= s[1][part];
  s[1][part] ^= s[2][part];
  s[0][part] ^= s[3][part];
  s[2][part] ^= shifted;
  s[3][part] = s[3][part] << 11 | s[3][part] >> 21;
  return __builtin_convertvector((Ints)(result >> 8), Floats) * 0x1p-24F;
}

/* Whether draw < logistic(z). A float's bits are nearly its logarithm, which bounds exp(-z) within
   7%. That seldom leaves a doubt, so the series is seldom needed, and the answer is the same. */
INLINE Ints falls_under_logistic(Floats draw, Floats z) {
  const float bits_of_just_over_one = (float)0x3f801000;
  const Floats bits = fused(exponent_of(z), splat(0x1p23F / LN2), splat(bits_of_just_over_one));
  const Floats most = (Floats) __builtin_convertvector(bits, Ints);
  const Ints surely = fused(draw, most, draw) < 1 - 0x1p-20F;
  const Ints perhaps = fused(draw, most * 0.94F, draw) < 1 + 0x1p-20F;
  if (__builtin_expect(!lane_bits(surely ^ perhaps), 1)) return surely;
  return draw * odds_denominator(z) < 1;
}

static void sample(float *z, int width, int units, uint32_t *bits, int words, int batch,
                   Noise *noise) {
  Generators generators;
  memcpy(&generators, noise, sizeof generators);
  for (int b = 0; b < batch; b++, z += width, bits += words) {
    uint32_t word = 0;
    for (int at = 0; at < units; at += LANES) {
      unsigned fired = 0;
      UNROLL
      for (int p = 0; p < PARTS; p++) {
        Floats *v = (Floats *)(z + at) + p;
        const Ints fires = falls_under_logistic(uniform(&generators, p), *v);
        *v = (Floats)(fires & (Ints)splat(1));
        fired |= lane_bits(fires) << p * WIDTH;
      }
      if (units - at < LANES) fired &= (1U << (units - at)) - 1;
      bits[at / SEGMENT] = word = at % SEGMENT ? word | fired << LANES : fired;
    }
    for (int unit = units; unit < width; unit++) z[unit] = 0;
  }
  memcpy(noise, &generators, sizeof generators);
}

static void draw_bits(const float *chances, int units, uint32_t *bits, Noise *noise) {
  Generators generators;
  memcpy(&generators, noise, sizeof generators);
  for (int at = 0; at < units; at += LANES) {
    unsigned on = 0;
    UNROLL
    for (int p = 0; p < PARTS; p++)
      on |= lane_bits(uniform(&generators, p) < ((const Floats *)(chances + at))[p]) << p * WIDTH;
    if (units - at < LANES) on &= (1U << (units - at)) - 1;
    bits[at / SEGMENT] = at % SEGMENT ? bits[at / SEGMENT] | on << LANES : on;
  }
  memcpy(noise, &generators, sizeof generators);
}

/* ln x = e ln 2 + 2 atanh((m - 1) / (m + 1)), with the mantissa m near 1. */
INLINE Floats logarithm(Floats x) {
  const Ints exponent = ((Ints)x - 0x3f3504f3) >> 23;
  const Floats m = (Floats)((Bits)x - ((Bits)exponent << 23)), t = (m - 1) / (m + 1);
  Floats series = splat(2.0F / 9);
  UNROLL
  for (int odd = 7; odd > 0; odd -= 2) series = fused(series, t * t, splat(2 / (float)odd));
  return fused(__builtin_convertvector(exponent, Floats), splat(LN2), series * t);
}

/* For angles within a quarter turn of 0. */
INLINE Floats sine(Floats angle) {
  Floats series = splat(1);
  UNROLL
  for (int n = 12; n > 0; n -= 2)
    series = fused(series * (angle * angle), splat(-1 / (float)(n * (n + 1))), splat(1));
  return series * angle;
}

/* Box and Muller's method; the sine has the same distribution over half a turn as over a whole. */
static void add_gaussian(float *values, int count, float deviation, Noise *noise) {
  Generators generators;
  memcpy(&generators, noise, sizeof generators);
  for (int at = 0; at < count; at += LANES) {
    Floats drawn[PARTS];
    UNROLL
    for (int p = 0; p < PARTS; p++) {
      const Floats radius = square_root(-2 * logarithm(1 - uniform(&generators, p)));
      drawn[p] = deviation * radius * sine((uniform(&generators, p) - 0.5F) * 3.14159265F);
    }
    for (int i = 0; i < LANES && at + i < count; i++) values[at + i] += drawn[i / WIDTH][i % WIDTH];
  }
  memcpy(noise, &generators, sizeof generators);
}

void IN_SET(fill_units)(Kernels *table) {
  table->logistic = logistic;
  table->times_slope = times_slope;
  table->sample = sample;
  table->draw_bits = draw_bits;
  table->add_gaussian = add_gaussian;
}
