/* The field's input at one step: a vector I with a share for each phone, stored sparsely. */
#pragma once

#include "sound/frames.h"

typedef struct {
  int phone;
  float share;
} PhoneShare;

/* Where a sound stands in the recording that it was cut from; see stretches.h. */
typedef struct {
  Frames likelihoods; /* borrowed; of each phone and then of silence, over the whole recording */
  int end;            /* the frames so far, with this sound's */
  int phone;          /* its likeliest */
  double time;        /* ms from the word's onset until the sound can be known */
} Placement;

typedef struct {
  Placement placement; /* its `end` is 0 in a blend that was written */
  float faintness;     /* the share of a whole step that the field does not take */
  int count;
  PhoneShare parts[];
} Mixture;

static inline Mixture *mixture_create(int count) {
  Mixture *mixture = g_malloc0(sizeof(Mixture) + count * sizeof(PhoneShare));
  mixture->count = count;
  return mixture;
}

typedef struct {
  int phone;              /* the whole of I, if there is no mixture */
  const Mixture *mixture; /* borrowed; equal sounds of one Sequences share it */
} Sound;

/* What follows a word's last phone. */
enum { SILENT_PHONE = -1 };
static inline Sound sound_of_silence(void) { return (Sound){.phone = SILENT_PHONE}; }
static inline bool sound_is_silence(Sound sound) {
  return !sound.mixture && sound.phone == SILENT_PHONE;
}

static inline float sound_faintness(Sound sound) {
  return sound.mixture ? sound.mixture->faintness : 0;
}

/* NULL unless it was cut from a recording. */
static inline const Placement *sound_placement(Sound sound) {
  return sound.mixture && sound.mixture->placement.end ? &sound.mixture->placement : NULL;
}

static inline bool sound_has_phone(Sound sound, int phone) {
  if (sound_placement(sound)) return sound_placement(sound)->phone == phone;
  for (int i = 0; sound.mixture && i < sound.mixture->count; i++)
    if (sound.mixture->parts[i].phone == phone && sound.mixture->parts[i].share > 0) return true;
  return !sound.mixture && sound.phone == phone;
}

enum { AT_REST = -1 };

/* A sound presented to the state that an earlier step left. */
typedef struct {
  int parent;
  Sound sound;
} Step;

typedef GArray Steps;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Steps, g_array_unref)

static inline Steps *steps_create(void) { return g_array_new(FALSE, FALSE, sizeof(Step)); }
static inline int steps_count(const Steps *steps) { return (int)steps->len; }
static inline const Step *steps_at(const Steps *steps, int i) {
  return &g_array_index(steps, Step, i);
}
static inline int steps_add(Steps *steps, int parent, Sound sound) {
  return (int)g_array_append_vals(steps, &(Step){parent, sound}, 1)->len - 1;
}
