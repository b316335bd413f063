/* Sequences of sounds, end to end, and how users write them. A sound is the input of one step,
   however long that lasts. */
#pragma once

#include "base/comm.h"
#include "cohort/input/sound.h"

enum { LONGEST_SEQUENCE = 2000 };

typedef struct {
  const char *const *phones; /* borrowed; ends with NULL */
  GArray *sounds;            /* of Sound */
  GArray *ends;              /* of int */
  GPtrArray *labels;         /* for each sound: its phone, or its blend as written */
  GHashTable *written;       /* each text that has been read -> its Mixture */
  GPtrArray *recorded;       /* the mixtures and the likelihoods of recordings */
} Sequences;

Sequences sequences_create(const char *const *phones);
void sequences_clear(Sequences *sequences);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sequences, sequences_clear)

static inline int sequence_count(const Sequences *sequences) { return (int)sequences->ends->len; }
static inline Range sequence_at(const Sequences *sequences, int index) {
  const int first = index ? g_array_index(sequences->ends, int, index - 1) : 0;
  return (Range){first, g_array_index(sequences->ends, int, index) - first};
}
static inline Sound sound_at(const Sequences *sequences, int at) {
  return g_array_index(sequences->sounds, Sound, at);
}
static inline bool sequences_are_recorded(const Sequences *sequences) {
  return sequences->sounds->len && sound_placement(sound_at(sequences, 0));
}
bool sequence_has_blend(const Sequences *sequences, int index);
/* As it is written or, failing that, without its stress. */
Status sequences_find_phone(const Sequences *sequences, const char *label, int *phone);

void sequences_add_phone(Sequences *sequences, int phone);
/* Takes over a mixture that was cut from a recording. */
void sequences_add_stretch(Sequences *sequences, Mixture *mixture);
void sequences_replace(Sequences *sequences, int at, int phone);
/* Ends the sequence being added. */
void sequences_end(Sequences *sequences);
/* Adds a whole sequence, written as blank-separated phones and blends. A blend joins phones with
   "+". Each may have a share, as in "B+P:0.3", and those without one divide the rest evenly.
   "?" is noise, alone or in a blend: an equal share of every phone. */
Status sequences_read(Sequences *sequences, const char *text);
/* Adds some sounds of `other`, which must outlast these, as a whole sequence. */
void sequences_add_part(Sequences *sequences, const Sequences *other, Range sounds);
/* The same sequences, with those that start alike together. They borrow the given ones'
   blends. `places` gets each one's new index. */
Sequences sequences_sorted(const Sequences *sequences, int *places);
/* The sequences from `first` on that have at most `most_sounds` together, but at least one. */
Range sequences_next(const Sequences *sequences, int first, int most_sounds, Range *sounds);
/* Blank-separated, as they were written. */
char *sequence_text(const Sequences *sequences, int index);
