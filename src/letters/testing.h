/* Shows a network its held-out images, and records how it does. */
#pragma once

#include "base/bundle.h"
#include "letters/network.h"
#include "letters/stimuli.h"

typedef struct {
  Network *network;
  const Stimuli *stimuli;
  int images_per_letter; /* at most; a letter may have fewer held out */
} Test;

/* The share of test images that are named correctly. */
double test_accuracy(const Test *test);
/* With `detail`, also the confusions and the distances between letters. */
void test_record(const Test *test, bool detail, Bundle *record);
/* The first layer's weights, and a test image of each letter. */
void test_record_pictures(const Test *test, Bundle *record);
