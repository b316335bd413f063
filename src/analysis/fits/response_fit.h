/* How well each predictor foretells the responses to items that it was not fitted to. */
#pragma once

#include "analysis/fits/response_options.h"
#include "stats/interval.h"

enum { RESPONSE_PREDICTORS = 8 };

typedef struct {
  const char *predictor;
  Interval top_1, top_10, bits, gain;
} PredictorFit;

typedef struct {
  double responses;
  int items; /* those that share a spoken word count once. Fewer than two allow no fit */
  int count;
  PredictorFit fits[RESPONSE_PREDICTORS];
  bool has_term[MOST_TERMS]; /* whether it told any options apart */
} ResponseFit;

/* Of one group's responses. With `wrong_only`, the spoken word is no option. */
ResponseFit response_fit(const Responses *responses, const ResponseOptions *options, int group,
                         bool wrong_only);
