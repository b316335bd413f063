/* A model's outputs for pairs of items, which people's matrices are compared with. Each is on the
   item axis and on a second one with the same labels. */
#pragma once

typedef struct {
  const char *confusions; /* stimulus by forced response; the next three are its baselines */
  const char *template_confusions, *naive_template_confusions, *untrained_confusions;
  const char *hidden_distances, *input_distances;
} PairOutputs;
