/* The outputs from which a model's trials predict what people answered. Texts name outputs, unless
   stated otherwise. */
#pragma once

/* The ragged axis of the table `scores`, which has a row for each trial and word. */
#define SCORE_AXIS "score_row"

typedef struct {
  /* A score for every candidate, with the trial slowest. The candidates are the words below or,
     without those, the labels of the items' axis. */
  const char *scores, *ideal_scores;
  const char *scores_key; /* the key that stores them */
  const char *word, *homophones, *pronunciation, *log_frequency;

  const char *heard;       /* each trial's phones, with blanks between them */
  const char *spoken;      /* in its place where that is the model's own guess; "" if unknown */
  const char *role_word;   /* in `steps`: the word in each role */
  const char *spoken_role; /* no output: the role of the word that was spoken */
} ResponseOutputs;
