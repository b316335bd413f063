/* The ear's network: residual layers of rectified units, each of which looks a little way back.

       s_0[r] = x[r] W_0 + b_0
       s_l[r] = s_l-1[r] + b_l + sum over taps j of relu(s_l-1[r - 2 + j]) W_lj
       p[r]   = softmax(relu(s_last[r]) W + b)

   x[r] is a stack of log-mel frames and their background (inputs.h), and rows are ROW_FRAMES frames
   apart. Training therefore needs only every third frame, while hearing runs three such sequences
   to have them all. p has three states for each phone, and then one for silence. */
#pragma once

#include "base/random.h"
#include "cohort/ear/inputs.h"

enum { ROW_FRAMES = 3, TAPS = 3 };
enum { HIDDEN_LAYERS = 4, LAYERS = HIDDEN_LAYERS + 2, OUTPUT_LAYER = LAYERS - 1 };
enum { PHONE_STATES = 3, NO_STATE = -1 };

static inline int silent_state(int phone_count) { return PHONE_STATES * phone_count; }

typedef struct {
  int taps, inputs, outputs;
  size_t weights, bias; /* places among the parameters; weights are taps x inputs x outputs */
} Layer;

typedef struct EarNetwork {
  int units, states;
  Layer layers[LAYERS]; /* the last has its outputs padded, with parameters of 0 */
  float *parameters;
  int parameter_count;
} EarNetwork;

/* With parameters of 0. `units` is a multiple of LANES. */
EarNetwork *ear_network_create(int units, int phone_count);
void ear_network_destroy(EarNetwork *network);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EarNetwork, ear_network_destroy)
int ear_network_size(int units, int phone_count);
void ear_network_draw(EarNetwork *network, Random random);

/* The values of some rows, on their way through the network and back. */
typedef struct {
  int rows;
  float dropout; /* the share of units that are silenced at random */
  Random random;
  float *inputs;         /* rows x INPUTS, which the caller fills */
  float *sums;           /* s, and then the loss's slope in it */
  float *active[LAYERS]; /* relu(s) as each layer gets it, after TAPS - 1 rows of zeros */
  float *slopes;         /* of the loss in one of those */
  float *probabilities;  /* rows x the last layer's outputs */
} Pass;

Pass pass_create(const EarNetwork *network, int rows);
void pass_clear(Pass *pass);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pass, pass_clear)

void ear_network_forward(const EarNetwork *network, Pass *pass);
/* Writes each tap's weights as outputs x inputs, in an array like the parameters. */
void ear_network_transpose(const EarNetwork *network, float *transposed);
/* After a forward pass: adds the gradient of the summed -log p of each row's state, which may be
   NO_STATE. */
void ear_network_backward(const EarNetwork *network, const float *transposed, Pass *pass,
                          const int16_t *states, float *gradient);

/* Each state's probability in each log-mel frame. */
Frames ear_network_states(const EarNetwork *network, const Frames *frames);
/* The same summed over each phone's states. */
Frames ear_network_phones(const EarNetwork *network, const Frames *frames);
