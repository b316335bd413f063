/* Scores a block of words against many states in eight bits, within a proven bound.

   With x a state, w a word's weights, r and v their roundings, and c the states' centre,

       x.w = r.v + c sum(w - v) + (x - r).w + (r - c).(w - v)

   The first term is an exact integer product and the second a constant. By Cauchy and Schwarz the
   other two are within |x - r| |w| + |r - c| |w - v|, the slack. Pairs within the slack of a
   threshold are scored again in full, so every verdict is exact. */
#pragma once

#include "cohort/field/states.h"
#include "cohort/network/output_layer.h"

enum { BLOCK_WORDS = 512 };

typedef struct {
  const OutputLayer *layer;
  int count;
  int words[BLOCK_WORDS]; /* the word in each slot */
  Rounding roundings[BLOCK_WORDS];
  int *cutoffs; /* only sums above a slot's cutoff are hits */
  int8_t *packed;
  bool rough;
  uint8_t *rough_states; /* room for one call's */
  Hit *hits;             /* room for one call's, made on the first */
} Screen;

Screen *screen_create(const OutputLayer *layer);
void screen_destroy(Screen *screen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Screen, screen_destroy)

/* Rough rounding has two or three times the slack, and is used only where it is faster. */
typedef enum { FINE, ROUGH } Fineness;

/* Rounds the words' present weights into the slots. */
void screen_load(Screen *screen, const int *words, int count, Fineness fineness);
/* The same, roughly if the states lie far enough under the thresholds. */
void screen_load_for(Screen *screen, const int *words, int count, const States *states);
void screen_reload(Screen *screen, int slot);

/* The true score is within the slack of the estimate. */
double screen_estimate(const Screen *screen, const States *states, int slot, int sum);
double screen_slack(const Screen *screen, const States *states, int slot);
/* The highest sum whose estimate is at most `score`. */
int screen_cutoff(const Screen *screen, const States *states, int slot, double score);
/* Lets through every pair that could be above the slot's threshold. */
void screen_aim(Screen *screen, const States *states, int slot);
/* The exact verdict on a hit of an aimed slot. */
bool screen_confirm(const Screen *screen, const States *states, const Hit *hit);

/* Hits name slots, and are valid until the next call. At most SCREEN_ROWS rows. */
int screen_rows(Screen *screen, const States *states, const int *rows, int count, const Hit **hits);
int screen_range(Screen *screen, const States *states, Range rows, const Hit **hits);

/* A state and a word, with what is proven of its score. */
typedef struct {
  int row, word;
  double least, most;
} Pair;

/* A search of some states for active words. A row's words are visited in order. */
typedef struct {
  const States *states;
  Range rows;
  void (*visit)(Pair pair, void *context);
  void *context;
  bool unconfirmed; /* also visits the pairs that the screen alone cannot rule out */
  bool (*skip)(const Thresholds *thresholds); /* optional: words that layer_search leaves out */
} Search;

/* Among the loaded words, and among all of the layer's. */
Status screen_search(Screen *screen, Search search, Stages *stages);
Status layer_search(const OutputLayer *layer, Search search, Stages *stages);
