/* An ear as named arrays, which are the variables of a model file. */
#pragma once

#include "cohort/ear/ear.h"

/* The last label of ear_phone. */
#define SILENCE_LABEL "(silence)"

void ear_arrays_add_network(Bundle *arrays, const EarNetwork *network);
/* Reads and checks them. */
Status ear_arrays_read(Dataset *file, Bundle *arrays);
/* Takes them over. */
Ear *ear_of_arrays(Bundle *arrays);

/* Only an ear that is still to be made has these: whether its recordings are sound, their frames,
   those that it will learn from, and whether each phone has enough speech. */
#define PLANNED_SOUND "planned_sound"
#define PLANNED_ALL_FRAMES "planned_all_frames"
#define PLANNED_FRAMES "planned_frames"
#define PLANNED_PHONES "planned_phones"
