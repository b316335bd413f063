/* The fits to people's times: in the table `cells` for letters, in `predictors` for words, in
   `trials` for the user's trials, and their points in `matched`. */
#include "analysis/tables/tables.h"

static Interval interval_of(Correlation c) { return (Interval){c.r, c.low, c.high}; }

/* Every fit has these columns. */
static void add_evidence(const Joins *joins, Question question, Sheet *sheet) {
  const Evidence found = fit_evidence(question);
  sheet_number(sheet, "baseline_r2", found.baseline_r2, 3);
  add_interval(sheet, "held_out_r2", found.held_out_r2, 3);
  add_interval(sheet, "gain", found.gain, 4);
  add_interval(sheet, "null_gain", found.null_gain, 4);
  if (!table_has(joins->people->table, HUMAN_PARTICIPANT)) return;
  sheet_number(sheet, "participants", join_participants(question.join), 0);
  add_interval(sheet, "human_by_participant", found.linear, 3);
  add_interval(sheet, "partial_by_participant", found.partial, 3);
}

static void add_line(Sheet *sheet, const Correlations *fit) {
  sheet_number(sheet, "human_slope", fit->slope, 3);
  sheet_number(sheet, "human_intercept", fit->intercept, 3);
}

static void add_partial(Sheet *sheet, Correlation partial) {
  sheet_number(sheet, "partial_n", partial.n, 0);
  add_correlation(sheet, "partial", interval_of(partial));
  sheet_number(sheet, "partial_p", partial.p, 4);
}

/* What was fitted, and the baseline in words, such as "length, frequency and duration". */
static void add_controls(const Joins *joins, const Join *join, Sheet *sheet) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  if (join->length) g_ptr_array_add(names, "length");
  if (join->log_frequency) g_ptr_array_add(names, "frequency");
  if (join->is_word && spread_of(join->is_word, join->rows, 1).deviation > 0)
    g_ptr_array_add(names, "lexicality");
  for (char **name = joins->people->covariates; name && *name; name++)
    g_ptr_array_add(names, *name);
  g_autoptr(GString) text = g_string_new(names->len ? names->pdata[0] : "none");
  for (guint i = 1; i < names->len; i++)
    g_string_append_printf(text, "%s%s", i + 1 < names->len ? ", " : " and ",
                           (char *)names->pdata[i]);
  const char *of_times = join->delayed ? "residual time" : "time";
  sheet_text(sheet, "human_measure", joins->people->of_accuracy ? "accuracy" : of_times);
  sheet_text(sheet, "controls", text->str);
}

static void add_letter_fit(CellRow row, Sheet *sheet) {
  const LetterFit *letters = &row.findings->letter_fits[row.join];
  const Correlations *fit = &letters->correlations;
  sheet_number(sheet, "human_n", fit->linear.n, 0);
  add_correlation(sheet, "human", interval_of(fit->linear));
  sheet_number(sheet, "human_p", fit->linear.p, 4);
  sheet_number(sheet, "human_p_holm", letters->p_holm, 4);
  add_interval(sheet, "human_spearman", interval_of(fit->ranks), 3);
  sheet_number(sheet, "human_spearman_p", fit->ranks.p, 4);
  sheet_number(sheet, "human_n_common", letters->common.n, 0);
  sheet_number(sheet, "human_correlation_common", letters->common.r, 3);
  sheet_number(sheet, "noise_ceiling", noise_ceiling(&row.findings->joins->joins[row.join]), 3);
  add_line(sheet, fit);
}

static void add_letter_baseline(CellRow row, Sheet *sheet) {
  const Joins *joins = row.findings->joins;
  const LetterFit *letters = &row.findings->letter_fits[row.join];
  add_partial(sheet, letters->correlations.partial);
  if (joins->ensemble->items->frequency) {
    sheet_number(sheet, "rarity_correlation", letters->against_frequency.r_second, 3);
    sheet_number(sheet, "beats_frequency_t", letters->against_frequency.t, 2);
    sheet_number(sheet, "beats_frequency_p", letters->against_frequency.p, 4);
    sheet_number(sheet, "beats_frequency_p_holm", letters->comparison_p_holm, 4);
  }
  add_controls(joins, &joins->joins[row.join], sheet);
  add_evidence(joins, question_of(&joins->joins[row.join], 0, NULL), sheet);
}

void list_time_topics(const Joins *joins, GArray *topics) {
  add_topic(topics, (Topic){joins->people->of_accuracy ? "The mean over runs against human accuracy"
                                                       : "The mean over runs against human times",
                            add_letter_fit, .by_group = true});
  add_topic(topics, (Topic){"Beyond the baseline, and beside the model's values dealt at random",
                            add_letter_baseline, .by_group = true});
}

static void add_word_fit(const Joins *joins, const Join *join, int predictor, const bool *common,
                         Sheet *sheet) {
  const Correlations fit = fit_correlations(question_of(join, predictor, NULL));
  const Correlations on_common = fit_correlations(question_of(join, predictor, common));
  join_add_columns(joins, join, sheet);
  sheet_text(sheet, "predictor", joins->names[predictor]);
  sheet_end_labels(sheet);
  add_for_noun(sheet, joins->ensemble, "matched_", "s", join->matched);
  sheet_number(sheet, "n", fit.linear.n, 0);
  add_correlation(sheet, "human", interval_of(fit.linear));
  sheet_number(sheet, "p", fit.linear.p, 4);
  add_line(sheet, &fit);
  add_controls(joins, join, sheet);
  add_partial(sheet, fit.partial);
  sheet_number(sheet, "n_common", on_common.linear.n, 0);
  sheet_number(sheet, "human_correlation_common", on_common.linear.r, 3);
  sheet_number(sheet, "partial_correlation_common", on_common.partial.r, 3);
  add_evidence(joins, question_of(join, predictor, NULL), sheet);
  sheet_end_row(sheet);
}

void print_predictors(const Findings *findings, bool csv, FILE *out) {
  const Joins *joins = findings->joins;
  const int count = joins->predictor_count;
  g_autoptr(GPtrArray) common = g_ptr_array_new_with_free_func(g_free);
  for (int group = 0; group < joins->people->groups.rows.count; group++)
    for (int p = 0; p < count; p++) g_ptr_array_add(common, joins_common_rows(joins, group, p));
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  for (const Join *join = joins->joins; join < joins->joins + joins->count; join++)
    for (int p = 0; p < count; p++)
      add_word_fit(joins, join, p, common->pdata[join->group * count + p], sheet);
}

typedef enum { WORDS, PSEUDOWORDS, ALL_ITEMS, KINDS } Kind;

/* The rows of one join and kind of item. */
typedef struct {
  const Joins *joins;
  const Join *join;
  Kind kind;
  bool *kept;
  int n;
  Sheet *sheet;
} TrialRows;

/* The items of the kind that have every value, so that all rows rest on the same. */
static void keep_complete(TrialRows *rows) {
  const Join *join = rows->join;
  rows->n = 0;
  for (int row = 0; row < join->rows; row++) {
    bool kept = rows->kind == ALL_ITEMS || (join->is_word[row] > 0) == (rows->kind == WORDS);
    kept &= !isnan(join->measure[row]);
    for (guint b = 0; b < join->baseline->len; b++)
      kept &= !isnan(((const double *)join->baseline->pdata[b])[row]);
    for (int p = 0; p < rows->joins->predictor_count; p++)
      kept &= !join->predictors[p] || !isnan(join->predictors[p][row]);
    rows->kept[row] = kept;
    rows->n += kept;
  }
}

static void add_trial_row(const TrialRows *rows, const char *name, double *const *predictors,
                          int count, bool in_baseline) {
  static const char *const kind_names[KINDS] = {"words", "pseudowords", "all"};
  const Question question = {rows->join, (const double *const *)predictors, count, rows->kept,
                             in_baseline};
  const Correlations fit = fit_correlations(question);
  Sheet *sheet = rows->sheet;
  join_add_columns(rows->joins, rows->join, sheet);
  sheet_text(sheet, "items", kind_names[rows->kind]);
  sheet_text(sheet, "predictor", name);
  sheet_end_labels(sheet);
  sheet_number(sheet, "n", rows->n, 0);
  add_correlation(sheet, "human", interval_of(fit.linear));
  sheet_number(sheet, "p", fit.linear.p, 4);
  add_correlation(sheet, "partial", interval_of(fit.partial));
  add_evidence(rows->joins, question, sheet);
  add_controls(rows->joins, rows->join, sheet);
  sheet_end_row(sheet);
}

/* A row for each of the predictors from `first` up to `end`, and one for all of them. */
static void add_listener(const TrialRows *rows, const char *name, int first, int end) {
  double *present[MOST_SERIES];
  int count = 0;
  for (int p = first; p < end; p++) {
    if (!rows->join->predictors[p]) continue;
    present[count++] = rows->join->predictors[p];
    add_trial_row(rows, rows->joins->names[p], &rows->join->predictors[p], 1, false);
  }
  if (count > 1) add_trial_row(rows, name, present, count, false);
}

static void add_kind(const TrialRows *rows) {
  const Join *join = rows->join;
  add_trial_row(rows, "length", &join->length, 1, true);
  if (rows->kind == WORDS && join->log_frequency)
    add_trial_row(rows, "log_frequency", &join->log_frequency, 1, true);
  add_trial_row(rows, "baseline", (double *const *)join->baseline->pdata, (int)join->baseline->len,
                true);
  add_listener(rows, "model", 0, rows->joins->own_count);
  add_listener(rows, "ideal", rows->joins->own_count, rows->joins->predictor_count);
}

void print_trial_fits(const Findings *findings, bool csv, FILE *out) {
  const Joins *joins = findings->joins;
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  for (const Join *join = joins->joins; join < joins->joins + joins->count; join++) {
    g_autofree bool *kept = g_new(bool, join->rows + 1);
    TrialRows rows = {.joins = joins, .join = join, .kept = kept, .sheet = sheet};
    int kinds_present = 0;
    for (rows.kind = WORDS; join->matched && rows.kind < KINDS; rows.kind++) {
      keep_complete(&rows);
      if (!rows.n || (rows.kind == ALL_ITEMS && kinds_present < 2)) continue;
      kinds_present++;
      add_kind(&rows);
    }
  }
}

void print_matched(const Findings *findings, bool csv, FILE *out) {
  const Joins *joins = findings->joins;
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  for (const Join *join = joins->joins; join < joins->joins + joins->count; join++)
    for (int row = 0; row < join->rows; row++) {
      double values[MOST_SERIES];
      for (int p = 0; p < joins->predictor_count; p++)
        values[p] = join->predictors[p] ? join->predictors[p][row] : NAN;
      if (!spread_of(values, joins->predictor_count, 1).n) continue;
      join_add_columns(joins, join, sheet);
      sheet_text(sheet, item_noun(joins->ensemble), group_labels(join->people)[row]);
      sheet_end_labels(sheet);
      sheet_number(sheet, "human", join->measure[row], 2);
      for (int p = 0; p < joins->predictor_count; p++)
        sheet_number(sheet, joins->names[p], values[p], 2);
      sheet_end_row(sheet);
    }
}
