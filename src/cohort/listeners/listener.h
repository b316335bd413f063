/* A listener takes steps in, and gives scores out. There are three: for the exact decoders, whose
   words are active or not; for the softmax, which has beliefs; and the ideal listener, which has
   beliefs and no field. Everything here is collective. */
#pragma once

#include "cohort/input/utterances.h"
#include "cohort/listeners/beliefs.h"
#include "cohort/listeners/transition.h"
#include "cohort/network/network.h"

typedef struct Listener Listener;
typedef struct Percept Percept;

typedef enum {
  LIST_NONE,
  LIST_ACTIVE,
  /* The words that the sounds so far could be, whole. A sequence is given up once none is active.
   */
  LIST_WHOLE
} Listed;

/* What a listener is asked to do with some sequences. */
typedef struct {
  InputNoise noise;
  bool segment;     /* as in the paper: where a word has ended, reset and hear the sound again */
  const int *parse; /* or NULL; resets the listener where each of its words starts */
  Listed listed;
  /* Called on every rank for each sequence in turn, with the outcome of each of its steps. */
  Status (*report)(const Percept *percepts, int count, void *context);
  void *context;
} Listening;

typedef struct {
  int row, word;
  /* Its score or, for LIST_WHOLE, the log of how likely the sounds are beside the word's own. */
  double score;
} Activation;

/* The sounds since the listener was last at rest. */
typedef struct {
  const Sound *sounds;
  int count;
} Heard;

/* The steps of sequences that are heard side by side, a row for each. */
typedef struct {
  const Listening *listening;
  States *states; /* NULL if the listener has no field */
  Step *steps;
  Heard *heard;
  /* Thresholds that were set for clean states would leave nothing active under noise or after a
     blend, so such a row is judged at each word's zero instead. */
  bool *at_zero;
  /* The listener fills in the rest. */
  Transition *transitions;
  Belief *beliefs;
  GArray *activations; /* of this rank's words */
} Rows;

/* The outcome of one step. */
struct Percept {
  int sequence, sound; /* among all that were given */
  double time;         /* at its end, from the start of its sequence */
  bool boundary;       /* a word ended before it */
  const Rows *rows;
  int row;
  const Activation *active; /* the listed words in order, on the first rank */
  int active_count;
  const Belief *belief; /* or NULL */
};

/* A word ends in a silence, which takes this long to notice. */
static const double SILENCE = 1;
enum { NO_TIME = -1 };

/* What is answered at the end of a sequence. */
typedef struct {
  int word;         /* or NO_WORD */
  double time;      /* from when it is recognised. Only one rank need know; the rest say NO_TIME. */
  double entropy;   /* of the last belief, in bits */
  double top_score; /* in it, among the whole words */
} Response;

struct Listener {
  CohortNetwork *network;
  double *priors; /* for each word */
  bool has_field, has_beliefs;
  /* Fills in some rows, whose parents have been judged. */
  Status (*judge)(Listener *listener, Rows *rows, Range range);
  /* On the word's owner alone. It has the same bits on any number of ranks. */
  double (*score)(const Listener *listener, const Percept *percept, int word);
  /* The words were listed, unless the listener has beliefs. */
  Response (*respond)(const Listener *listener, const Percept *percepts, int count);
  void (*clear)(Listener *listener);
};

Status exact_listener_create(CohortNetwork *network, Listener **listener);
Listener *softmax_listener_create(CohortNetwork *network);
/* It knows the mishearing of training, with the rows of `confusions` (or NULL) in their place. */
Status ideal_listener_create(CohortNetwork *network, const double *confusions, Listener **listener);
/* Whichever of the first two reads the network's decoder. */
Status listener_create(CohortNetwork *network, Listener **listener);
void listener_destroy(Listener *listener);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listener, listener_destroy)

/* Presents each sequence from rest. Without noise, those that begin alike share their steps. */
Status listener_hear(Listener *listener, const Sequences *sequences, Listening listening);
