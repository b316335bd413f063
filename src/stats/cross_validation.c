/* The items are dealt into folds. For each fold, the candidate with the highest r on the other
   items is scored on the fold's own; a pair counts on a side only if both its items do. A small
   fold's own r is biased, so the held-out standard scores of all folds of several deals give one r,
   with no further centring. If one candidate always wins, that is its ordinary r. */
#include "stats/cross_validation.h"

#include "base/comm.h"
#include "base/memory.h"
#include "base/random.h"
#include "stats/moments.h"

enum { DEALS = 20, MOST_GROUPS = 32 };
enum { DRAW_FOLDS, DRAW_GROUPS };

/* An item, or a pair, in standard scores. */
typedef struct {
  int first, second;
  double x, y;
} Observation;

static void standardise(GArray *list) {
  if (!list->len) return;
  Observation *all = (Observation *)list->data;
  const size_t stride = sizeof(Observation) / sizeof(double);
  const Spread x = spread_of(&all->x, (int)list->len, stride);
  const Spread y = spread_of(&all->y, (int)list->len, stride);
  for (guint i = 0; i < list->len; i++) {
    all[i].x = (all[i].x - x.mean) / x.deviation;
    all[i].y = (all[i].y - y.mean) / y.deviation;
  }
}

static GArray *observations_of(const Contest *contest, Candidate candidate) {
  GArray *list = g_array_new(FALSE, FALSE, sizeof(Observation));
  for (int a = 0; candidate.model && a < contest->items; a++) {
    const Range others = contest->of_pairs ? (Range){0, a} : (Range){a, 1};
    for (int b = others.first; b < others.first + others.count; b++) {
      const size_t at = contest->of_pairs ? (size_t)a * contest->items + b : (size_t)a;
      const Observation next = {a, b, candidate.model[at], candidate.human[at]};
      if (!isnan(next.x + next.y)) g_array_append_val(list, next);
    }
  }
  return list;
}

static Moments total_of(const GArray *list) {
  Moments total = {0};
  for (guint i = 0; i < list->len; i++) {
    const Observation *o = &g_array_index(list, Observation, i);
    moments_add(&total, 1, moments_of(o->x, o->y));
  }
  return total;
}

/* A candidate with under half the observations of another could win by luck, so it gets none. */
static GPtrArray *admit(const Contest *contest) {
  GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  guint most = 0;
  for (int c = 0; c < contest->count; c++) {
    GArray *list = observations_of(contest, contest->candidates[c]);
    if (isnan(moments_r(total_of(list)))) g_array_set_size(list, 0);
    standardise(list);
    g_ptr_array_add(lists, list);
    most = MAX(most, list->len);
  }
  for (int c = 0; c < contest->count; c++)
    if (2 * ((GArray *)lists->pdata[c])->len < most) g_array_set_size(lists->pdata[c], 0);
  return lists;
}

static GArray *items_observed(const GPtrArray *lists, int items) {
  g_autofree bool *seen = g_new0(bool, items);
  for (guint c = 0; c < lists->len; c++) {
    const GArray *list = lists->pdata[c];
    for (guint i = 0; i < list->len; i++) {
      seen[g_array_index(list, Observation, i).first] = true;
      seen[g_array_index(list, Observation, i).second] = true;
    }
  }
  GArray *observed = g_array_new(FALSE, FALSE, sizeof(int));
  for (int item = 0; item < items; item++)
    if (seen[item]) g_array_append_val(observed, item);
  return observed;
}

/* The interval repeats everything, the choice included, without each group of items in turn. The
   last group is empty, and so gives the estimate itself. */
typedef struct {
  const GPtrArray *lists;
  int folds, groups;
  int *fold_of, *group_of; /* each item */
  int *chosen;             /* folds x groups; -1 for none */
  Moments *held_out;       /* without each group */
} Deal;

/* The observations with an item in a fold, in a group, and in both. */
typedef struct {
  Moments all, *of_fold, *of_group, *of_both;
} Overlaps;

static void count_overlaps(const Deal *deal, const GArray *list, Overlaps *sums) {
  for (guint i = 0; i < list->len; i++) {
    const Observation *o = &g_array_index(list, Observation, i);
    const Moments own = moments_of(o->x, o->y);
    const int folds[] = {deal->fold_of[o->first], deal->fold_of[o->second]};
    const int groups[] = {deal->group_of[o->first], deal->group_of[o->second]};
    const int fold_count = folds[0] == folds[1] ? 1 : 2;
    const int group_count = groups[0] == groups[1] ? 1 : 2;
    moments_add(&sums->all, 1, own);
    for (int g = 0; g < group_count; g++) moments_add(&sums->of_group[groups[g]], 1, own);
    for (int f = 0; f < fold_count; f++) {
      moments_add(&sums->of_fold[folds[f]], 1, own);
      for (int g = 0; g < group_count; g++)
        moments_add(&sums->of_both[folds[f] * deal->groups + groups[g]], 1, own);
    }
  }
}

static void choose(Deal *deal) {
  const int choices = deal->folds * deal->groups;
  g_autofree double *best = g_new(double, choices);
  for (int at = 0; at < choices; at++) {
    best[at] = -INFINITY;
    deal->chosen[at] = -1;
  }
  for (guint c = 0; c < deal->lists->len; c++) {
    g_autofree Moments *room = g_new0(Moments, choices + deal->folds + deal->groups);
    Overlaps sums = {
        .of_both = room, .of_fold = room + choices, .of_group = room + choices + deal->folds};
    count_overlaps(deal, deal->lists->pdata[c], &sums);
    for (int fold = 0, at = 0; fold < deal->folds; fold++)
      for (int group = 0; group < deal->groups; group++, at++) {
        Moments rest = moments_without(sums.all, sums.of_fold[fold]);
        moments_add(&rest, -1, moments_without(sums.of_group[group], sums.of_both[at]));
        const double r = pair_r(rest.n, rest.x, rest.y, rest.xx, rest.yy, rest.xy);
        if (isnan(r) || r <= best[at]) continue;
        best[at] = r;
        deal->chosen[at] = (int)c;
      }
  }
}

static void score(Deal *deal) {
  g_autofree bool *scored = g_new0(bool, deal->lists->len);
  for (int next = 0; next < deal->folds * deal->groups; next++) {
    const int candidate = deal->chosen[next];
    if (candidate < 0 || scored[candidate]) continue;
    scored[candidate] = true;
    const GArray *list = deal->lists->pdata[candidate];
    for (guint i = 0; i < list->len; i++) {
      const Observation *o = &g_array_index(list, Observation, i);
      const int fold = deal->fold_of[o->first];
      for (int group = 0; fold == deal->fold_of[o->second] && group < deal->groups; group++)
        if (deal->chosen[fold * deal->groups + group] == candidate &&
            group != deal->group_of[o->first] && group != deal->group_of[o->second])
          moments_add(&deal->held_out[group], 1, moments_of(o->x, o->y));
    }
  }
}

/* Of sums that are already about their means. */
static double pooled_r(Moments m) {
  const double r = m.xy / sqrt(m.xx * m.yy);
  return CLAMP(r, -1, 1);
}

/* Deals the items evenly into parts. */
static void shuffle_into(const GArray *items, Random random, int parts, int *part_of) {
  g_autofree int *order = random_permutation(&random, (int)items->len);
  for (int i = 0; i < (int)items->len; i++)
    part_of[g_array_index(items, int, order[i])] = i % parts;
}

static Validation best_on_all(const GPtrArray *lists) {
  Validation result = {.best = -1, .best_r = NAN, .chosen_share = NAN, .held_out = NO_INTERVAL};
  for (guint c = 0; c < lists->len; c++) {
    const Moments total = total_of(lists->pdata[c]);
    const double r = moments_r(total);
    if (isnan(r) || r <= result.best_r) continue;
    result.best = (int)c;
    result.best_r = r;
    result.n = (int)total.n;
  }
  return result;
}

Status cross_validate(const Contest *contest, int folds, Validation *result) {
  g_autoptr(GPtrArray) lists = admit(contest);
  *result = best_on_all(lists);
  if (result->best < 0) return PERCEPT_OK;
  g_autoptr(GArray) observed = items_observed(lists, contest->items);
  const int count = (int)observed->len, smallest_fold = contest->of_pairs ? 2 : 1;
  REQUIRE(folds <= count / smallest_fold, "the %d items that are compared allow at most %d folds",
          count, count / smallest_fold);
  REQUIRE(count - divide_up(count, folds) >= FEWEST_ITEMS,
          "the %d items that are compared leave fewer than %d to choose on", count, FEWEST_ITEMS);
  const int groups = MIN(count, MOST_GROUPS);
  g_autofree int *fold_of = g_new0(int, contest->items);
  g_autofree int *group_of = g_new0(int, contest->items);
  g_autofree int *chosen = g_malloc0_n((size_t)folds * (groups + 1), sizeof *chosen);
  Moments held_out[MOST_GROUPS + 1] = {0};
  Deal deal = {.lists = lists,
               .folds = folds,
               .groups = groups + 1,
               .fold_of = fold_of,
               .group_of = group_of,
               .chosen = chosen,
               .held_out = held_out};
  shuffle_into(observed, random_stream((RunKey){0}, DRAW_GROUPS, 0), groups, group_of);
  int agreeing = 0;
  for (int d = 0; d < DEALS; d++) {
    shuffle_into(observed, random_stream((RunKey){0}, DRAW_FOLDS, d), folds, fold_of);
    choose(&deal);
    score(&deal);
    for (int fold = 0; fold < folds; fold++)
      agreeing += chosen[fold * deal.groups + groups] == result->best;
  }
  double without[MOST_GROUPS];
  for (int group = 0; group < groups; group++) without[group] = pooled_r(held_out[group]);
  result->held_out = jackknife_correlation(pooled_r(held_out[groups]), without, groups);
  result->chosen_share = agreeing / ((double)DEALS * folds);
  return PERCEPT_OK;
}
