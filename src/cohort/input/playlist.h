/* Recordings that are played to the ear in turn, each perhaps under a masker and through a vocoder.
   Rank 0 checks and lists them in a Bundle, and the ranks of a run then share the listening. */
#pragma once

#include <math.h>

#include "cohort/input/stretches.h"
#include "cohort/recordings/source.h"

/* The study keys that a playlist reads. */
#define PLAYLIST_KEYS "ear recordings test_masker test_snr test_channels"
/* Every rank holds what the ear made of them all. */
enum { LONGEST_PLAYLIST_HOURS = 10 };
enum { WIDEST_SNR = 100 };

/* What a trial says of its own masker. What it leaves out is left to the study. */
typedef struct {
  const char *name;           /* "", a noise, or a path as it was written */
  const char *folder, *label; /* of the table, as in Trials */
  double onset, snr;          /* or NaN */
} OwnMasker;
static const OwnMasker NO_OWN_MASKER = {.name = "", .onset = NAN, .snr = NAN};

typedef struct {
  const Parameters *parameters;
  Assets *assets;
  const Ear *ear; /* as ear_preview gives it */
  Bundle *list;
  bool only_stated; /* ignores the masker and the vocoder that a saved model's own study had */
  /* private */
  GHashTable *maskers; /* path -> its number among the masker files */
  int64_t frames;
} Playlist;

/* The file has been checked. */
Status playlist_add(Playlist *playlist, const SoundFile *file, OwnMasker own);
void playlist_clear(Playlist *playlist);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Playlist, playlist_clear)

/* Whether the study has a masker or a vocoder. */
bool playlist_degrades(const Parameters *parameters);

/* Of a list, which may be empty. */
int playlist_count(const Bundle *list);
/* Recording number `index` of a list as it is played, what the ear makes of it, and its word's
   onset in ms. Posteriors leave `audio` empty. */
Status playlist_listen(const Bundle *list, int index, RunKey key, const Ear *ear, Audio *audio,
                       Frames *probabilities, double *onset);
/* Collective: adds a sequence for each recording of a list. */
Status playlist_hear(const Bundle *list, const Wiring *wiring, Stages *stages,
                     Sequences *sequences);
