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

typedef enum { SILENCE_NEVER, SILENCE_AT_END } Silences;
/* The steps on which a listener with beliefs forms them. The last sounds are those before
   the silences. Single scores can be had on all. */
typedef enum { JUDGE_ALL, JUDGE_ENDS, JUDGE_LAST_SOUNDS, JUDGE_NONE } Judged;

/* What a listener is asked to do with some sequences. */
typedef struct {
  InputNoise noise;
  bool segment;     /* as in the paper: where a word has ended, reset and hear the sound again */
  const int *parse; /* or NULL; resets the listener where each of its words starts */
  Silences silence; /* only without `segment` */
  Judged judged;
  Listed listed;
  /* Called on every rank for each sequence in turn, with the outcome of each of its steps. */
  Status (*report)(const Percept *percepts, int count, void *context);
  void *context;
} Listening;

typedef struct {
  int row, word;
  double score;
  double probability; /* of its word, if the listener has beliefs */
} Activation;

/* The sounds since the listener was last at rest. */
typedef struct {
  const Sound *sounds;
  int count;
  bool ended; /* a silence followed, which is not among them */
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
  bool *wanted; /* whether the row needs a belief */
  /* The listener fills in the rest. */
  Transition *transitions;
  Belief *beliefs;
  GArray *activations; /* of this rank's words */
} Rows;

/* The outcome of one step. */
struct Percept {
  int sequence, sound; /* among all that were given */
  double time;         /* the steps that its sequence has had, with this one */
  bool boundary;       /* a word ended before it */
  const Rows *rows;
  int row;
  const Activation *active; /* the listed words in order, on the first rank */
  int active_count;
  const Belief *belief; /* or NULL */
  /* After the silence that follows it, or NULL. A listener that hears no silence stays as it is. */
  const Percept *ended;
};

/* A word ends in a silence, which counts as a step. */
static const double SILENCE = 1;
enum { NO_TIME = -1 };
/* At most, since a sound may be heard again or followed by a silence. Each has its own noise. */
enum { ROWS_PER_SOUND = 2 };

/* What is answered at the end of a sequence. */
typedef struct {
  int word;    /* or NO_WORD */
  double time; /* from when it is recognised, or NO_TIME; courses.h finds it from beliefs */
  /* Only from beliefs: */
  double evidence;           /* that a word was heard */
  double entropy, ambiguity; /* after the last sound */
  double surprisal;          /* as in courses.h */
} Response;

struct Listener {
  CohortNetwork *network;
  double *priors; /* for each word */
  bool has_field, has_beliefs, hears_silence;
  int unsettled; /* of all the states that it has heard */
  /* Fills in some rows, whose parents have been judged. */
  Status (*judge)(Listener *listener, Rows *rows, Range range);
  /* On the word's owner alone. It has the same bits on any number of ranks. */
  double (*score)(const Listener *listener, const Percept *percept, int word);
  /* After SILENCE_AT_END. The words were listed, unless the listener has beliefs. */
  Response (*respond)(Listener *listener, const Percept *percepts, int count);
  void (*clear)(Listener *listener);
};

Status exact_listener_create(CohortNetwork *network, Listener **listener);
Listener *softmax_listener_create(CohortNetwork *network);
/* It knows how phones reach it: through the channel or, if that is NULL, as an ear's frames. */
Status ideal_listener_create(CohortNetwork *network, const Channel *channel, Listener **listener);
/* It has no field, so it cannot hear the noise on the field's input. */
static inline bool ideal_hears_the_test(const CohortNetwork *network) {
  return network->options.test.noise == 0;
}
/* Whichever of the first two reads the network's decoder. */
Status listener_create(CohortNetwork *network, Listener **listener);
void listener_destroy(Listener *listener);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listener, listener_destroy)

/* Presents each sequence from rest. Without noise, those that begin alike share their steps. */
Status listener_hear(Listener *listener, const Sequences *sequences, Listening listening);
