/* The columns of the user's table of trials that the model reads. */
#pragma once

#include "model/parameters.h"
#include "tables/table.h"

typedef struct {
  int phones, item, ask_position, ask_phones; /* -1 if there is none */
  /* Likewise. Without an ear, these are the user's own columns, and all are -1. */
  int audio, posteriors, audio_channel, talker, masker, masker_onset, snr;
  GArray *words;    /* the target's column or -1, then those that `trial_roles` lists */
  GPtrArray *roles; /* beside `words`: "target", then the names as they are listed */
} TrialColumns;

Status trial_columns_find(const Table *table, const Parameters *parameters, TrialColumns *columns);
void trial_columns_clear(TrialColumns *columns);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TrialColumns, trial_columns_clear)

static inline bool trials_are_recorded(const TrialColumns *columns) {
  return columns->audio >= 0 || columns->posteriors >= 0;
}

/* The word of a role, or "" if the row has none. R's empty cell, NA, is not the word "na". */
const char *trial_word(const Table *table, const TrialColumns *columns, int row, int role);
/* Those of every row and role, in a list that ends with NULL; g_free the list alone. */
const char **trial_words(const Table *table, const TrialColumns *columns);
