/* Letters drawn in each size and angle from their sources, which are the faces of fonts or the
   user's picture files. */
#pragma once

#include "letters/stimuli/picture.h"
#include "model/assets.h"

enum { MOST_POSES = 15 };

/* One letter in one face or file. Two that agree in either hash are copies. */
typedef struct {
  uint64_t original; /* of the face, or of the ink's shape at the file's own size */
  uint64_t drawn;    /* of the ink's shape as the network sees it upright */
  int letter;
  int group; /* the first of the sources that are copies of this one */
  int first_drawing;
  int name; /* where that of its face or file starts, in the set's names */
} Source;

/* A set of drawings being made. */
typedef struct {
  const Parameters *parameters;
  Assets *assets;
  GStrv letters;
  int side, pose_count;
  Pose poses[MOST_POSES]; /* the middle one is upright */
  double letter_size;     /* NaN until `auto` is settled */
  GArray *sources, *source_of;
  GByteArray *pixels;
  GString *names;
  GHashTable *trained; /* for a test set: the hashes of the training sources */
  int repeats;         /* sources that copy one of those */
  bool skips_repeats;
  bool divided, sixteen_bit, of_fonts; /* as in Drawings */
} DrawingSet;

/* Adds a source, with `count` drawings: one for each pose, in each of the letter's cases. */
Status drawing_set_add(DrawingSet *set, int letter, uint64_t original, const char *name,
                       const uint8_t *pixels, int count);

/* Forgets all that was added. */
void drawing_set_restart(DrawingSet *set);

/* A finished set, as every rank has it. */
typedef struct {
  int count, source_count;
  const uint8_t *pixels; /* the ink of each drawing */
  const int *source_of;  /* each drawing's */
  const Source *sources;
  const char *names;
  int pose_count;
  Pose poses[MOST_POSES];
  bool of_fonts;
  double letter_size; /* NaN for pictures under `auto` */
  double mean_ink;    /* in whole pixels */
  bool divided;       /* they are the train/ of a folder that also has test/ */
  bool sixteen_bit;   /* some file has 16 bits a channel */
} Drawings;

static inline const Source *drawing_source(const Drawings *drawings, int drawing) {
  return &drawings->sources[drawings->source_of[drawing]];
}

/* Those of `fonts` or `images`, which depend on these keys. */
#define TRAINING_DRAWING_KEYS                                                                      \
  "alphabet case fonts images encoding image_size letter_size size_variation rotation"
Status training_drawings_prepare(const Parameters *parameters, Assets *assets);
Drawings training_drawings(const Parameters *parameters, const Assets *assets);

/* Where the model's own test images come from. */
typedef enum { TEST_HELD_OUT, TEST_DIVISION, TEST_FONTS, TEST_FOLDER } TestOrigin;
/* The training drawings must be prepared. */
TestOrigin test_origin(const Parameters *parameters, const Assets *assets);
/* For any origin but TEST_HELD_OUT. Picture files are drawn once, as they are. */
Status test_drawings_prepare(const Parameters *parameters, Assets *assets);
Drawings test_drawings(const Parameters *parameters, const Assets *assets);
