/* The recordings that a corpus lists, before their files are read or their words looked up. */
#pragma once

#include "cohort/recordings/recordings.h"

typedef struct {
  char *path;
  char *label;  /* the path as it stays if the study moves */
  char *origin; /* the file, and perhaps the line, of its transcript */
  char *talker;
  bool is_posteriors, has_several_speakers;
  int channel;
  GPtrArray *spellings; /* folded */
  /* NULL unless it is aligned. The first has a RecordedPhone for the time of each spelling. */
  GArray *word_times, *phones;
} Listed;

typedef struct {
  const Parameters *parameters;
  Assets *assets;
  CorpusUse use;
  const char *const *phones; /* the lexicon's */
  const char *path, *label;  /* of the corpus */
  GArray *listed;
  Lexicon *remarks; /* counts what is left out, and reads an aligned corpus */
} Listing;

/* Appends a recording of this file, for the caller to complete. */
Listed *listing_add(Listing *listing, const char *path, const char *label, const char *talker);
void listed_clear(void *listed);

/* One for each form of corpus. */
Status list_table(Listing *listing);
Status list_transcribed(Listing *listing, const GPtrArray *paths);
Status list_aligned(Listing *listing, const GPtrArray *paths);

/* The sound files of a folder, by their paths in lower case and without extension. */
GHashTable *sounds_by_stem(const GPtrArray *paths);
/* Appends the recording whose sound lies beside `transcript`, and takes it out of `sounds`; NULL if
   there is none. Its talker is its folder, unless that is the corpus itself. */
Listed *listing_add_beside(Listing *listing, GHashTable *sounds, const char *transcript);
