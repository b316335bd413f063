#include "letters/testing/scores.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "letters/testing/matrices.h"

typedef struct {
  int shown, correct, silent, forced_correct;
  double steps; /* of the correct trials together */
} Score;

static double accuracy(Score score) { return (double)score.correct / score.shown; }
static double mean_time(Score score) { return score.correct ? score.steps / score.correct : NAN; }

static void score_add(Score *score, int item, Response response) {
  score->shown++;
  score->silent += response.letter < 0;
  score->forced_correct += response.forced == item;
  if (response.letter != item) return;
  score->correct++;
  score->steps += response.steps;
}

/* A score for each letter, and then one for all. */
static Score *score_letters(const Display *display, const Response *responses) {
  Score *scores = g_new0(Score, display->letters + 1);
  for (int trial = 0; trial < display->count; trial++) {
    const int item = display->items[trial];
    score_add(&scores[item], item, responses[trial]);
    score_add(&scores[display->letters], item, responses[trial]);
  }
  return scores;
}

static void record_quantiles(Bundle *record, const Display *display, const Response *responses,
                             bool correct) {
  g_autofree double *times = g_new0(double, display->count);
  size_t count = 0;
  for (int trial = 0; trial < display->count; trial++) {
    const Response response = responses[trial];
    if (response.letter >= 0 && (response.letter == display->items[trial]) == correct)
      times[count++] = response.steps;
  }
  gsl_sort(times, 1, count);
  for (int percent = 10; percent < 100; percent += 20) {
    g_autofree char *name = g_strdup_printf("%s_rt_%d", correct ? "correct" : "error", percent);
    const double time = gsl_stats_quantile_from_sorted_data(times, 1, count, percent / 100.0);
    bundle_add_double(record, name, count ? time : NAN);
  }
}

void record_scores(Bundle *record, const Display *display, const Response *responses) {
  g_autofree Score *scores = score_letters(display, responses);
  const Score all = scores[display->letters];
  bundle_add_double(record, "accuracy", accuracy(all));
  bundle_add_double(record, "silent_share", (double)all.silent / all.shown);
  bundle_add_double(record, "forced_accuracy", (double)all.forced_correct / all.shown);
  const int answered = all.shown - all.silent;
  bundle_add_double(record, "answered_accuracy", answered ? (double)all.correct / answered : NAN);
  for (int letter = 0; letter < display->letters; letter++) {
    const Score score = scores[letter];
    bundle_add_double(record, "rt", mean_time(score));
    bundle_add_int(record, "test_count", score.shown);
    bundle_add_int(record, "error_count", score.shown - score.correct - score.silent);
    bundle_add_int(record, "silent_count", score.silent);
  }
  record_quantiles(record, display, responses, true);
  record_quantiles(record, display, responses, false);
}

static void record_curve_confusions(Bundle *record, const Display *display,
                                    const Response *responses, int presentations) {
  for (int item = 0; item < display->letters; item++)
    for (int response = 0; response < display->letters; response++) {
      bundle_add_int(record, "confusion_curve_presentations", presentations);
      bundle_add_int(record, "confusion_curve_item", item);
      bundle_add_int(record, "confusion_curve_response", response);
    }
  record_confusion(record, "confusion_curve", display, responses, true);
}

void record_curve_point(Bundle *record, const Display *display, const Response *responses,
                        CurvePoint point) {
  g_autofree Score *scores = score_letters(display, responses);
  bundle_add_int(record, "curve_presentations", point.presentations);
  bundle_add_float(record, "curve_accuracy", (float)accuracy(scores[display->letters]));
  for (int letter = 0; point.by_letter && letter < display->letters; letter++) {
    bundle_add_int(record, "letter_curve_presentations", point.presentations);
    bundle_add_int(record, "letter_curve_item", letter);
    bundle_add_float(record, "letter_curve_accuracy", (float)accuracy(scores[letter]));
    bundle_add_float(record, "letter_curve_rt", (float)mean_time(scores[letter]));
  }
  if (point.with_confusions)
    record_curve_confusions(record, display, responses, point.presentations);
}
