#include "letters/testing/scores.h"

#include <math.h>

Score *scores_measure(const Run *run, Network *network, const Display *display, Witness witness) {
  g_auto(Readout) readout = readout_create(run);
  Score *scores = g_new0(Score, display->letters);
  for (int trial = 0; trial < display->count; trial++) {
    const Response response =
        network_respond(network, &readout, bit_rows_from(display->images, trial));
    if (witness.see) witness.see(trial, response, witness.context);
    const int item = display->items[trial];
    if (item < 0) continue;
    scores[item].shown++;
    scores[item].silent += response.letter < 0;
    if (response.letter != item) continue;
    scores[item].correct++;
    scores[item].steps += response.steps;
  }
  return scores;
}

double scores_accuracy(const Score *scores, int letters) {
  double correct = 0, shown = 0;
  for (int letter = 0; letter < letters; letter++) {
    correct += scores[letter].correct;
    shown += scores[letter].shown;
  }
  return correct / shown;
}

double score_mean_time(Score score) { return score.correct ? score.steps / score.correct : NAN; }
