/* A file of sound, or of a recogniser's posteriors. Such files are too large to broadcast. Rank 0
   checks each once, before any training, and a rank that needs one reads it again. */
#pragma once

#include "model/assets.h"
#include "sound/fingerprint.h"
#include "sound/frames.h"

typedef struct {
  const char *path; /* absolute once it is in a list, unless it is lent */
  bool is_posteriors;
  int channel; /* from 1, or ANY_CHANNEL */
  /* What the check finds. */
  const PerceptFile *lent; /* or NULL for a file on the disk */
  int frames;              /* whole ones */
  uint64_t checksum;
  Fingerprint fingerprint;
} SoundFile;

/* On rank 0: reads the file that the first three members describe, and fills in the others. Its
   checksum is recorded under `label`, which does not change if the study moves. `phones` are as for
   posteriors_parse, and may be NULL for sound. */
Status sound_file_check(Assets *assets, const char *label, const char *const *phones,
                        SoundFile *file);

/* The path that a table's cell names, which starts from `folder`, or with NULL from the working
   directory. A table from Windows may have backslashes. */
char *sound_path_from(const char *folder, const char *cell);
/* Reads a cell of the column audio_channel, which may be empty. */
Status sound_channel_from(const char *cell, int *channel);

/* Appends a file to the list called `name`. */
void sound_files_add(Bundle *bundle, const char *name, const SoundFile *file);
/* That list, whose paths point into the bundle; g_free it. `count` may be NULL. */
SoundFile *sound_files_get(const Bundle *bundle, const char *name, int *count);

/* On any rank. These refuse a file that has changed since its check, or that cannot be seen. */
Status sound_file_audio(const SoundFile *file, Audio *audio);
Status sound_file_posteriors(const SoundFile *file, const char *const *phones,
                             Frames *probabilities);
