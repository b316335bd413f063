/* What detail runs add to a test: confusions beside their baselines, and distances between letters.
 */
#pragma once

#include "letters/networks/response.h"
#include "letters/stimuli/display.h"

typedef struct Details Details;

/* The display needs its ink sums. */
Details *details_create(const Network *network, const Display *display);
void details_destroy(Details *details);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Details, details_destroy)

/* While the network holds the trial's activations. */
void details_add(Details *details, int trial, Response response);
void details_record(const Details *details, const Run *run, Bundle *record);
