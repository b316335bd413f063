/* What the responses to the model's own test come to. */
#pragma once

#include "letters/testing/trials.h"

/* Accuracy, silence and times, for each letter and for all together. */
void record_scores(Bundle *record, const Display *display, const Response *responses);

typedef struct {
  int presentations;
  bool by_letter, with_confusions;
} CurvePoint;

void record_curve_point(Bundle *record, const Display *display, const Response *responses,
                        CurvePoint point);
