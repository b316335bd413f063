/* The tables of `percept correlate`. */
#pragma once

#include "analysis/fits/findings.h"
#include "stats/cross_validation.h"

typedef struct {
  const Findings *findings;
  int cell, join; /* the latter only in a topic that is by group */
} CellRow;

/* Some columns of the table `cells`. */
typedef struct {
  const char *title;
  void (*add)(CellRow row, Sheet *sheet);
  bool same_for_all; /* so that the screen shows one row */
  bool by_group;
} Topic;
static inline void add_topic(GArray *topics, Topic topic) { g_array_append_val(topics, topic); }
void list_time_topics(const Joins *joins, GArray *topics);
void list_matrix_topics(const HumanMatrices *people, bool csv, GArray *topics);

/* In CSV the cells are one table; for reading they are several, with titles, and people's data
   come first. */
void print_cells(const Findings *findings, bool csv, FILE *out);
void print_items(const Findings *findings, bool csv, FILE *out);
void print_between(const Findings *findings, bool csv, FILE *out);
void print_variance(const Findings *findings, bool csv, FILE *out);
void print_predictors(const Findings *findings, bool csv, FILE *out);
void print_matched(const Findings *findings, bool csv, FILE *out);
void print_pairs(const Findings *findings, bool csv, FILE *out);
void print_trial_fits(const Findings *findings, bool csv, FILE *out);
void print_validations(const Findings *findings, bool csv, FILE *out);

/* Finds the rows of that last table, or fails if the folds are too many. */
Status validate_fits(Findings *findings, int folds);
Status validate_matrices(const Findings *findings, int folds, GArray *validations);
Status add_contest(GArray *validations, const char *fit, Contest contest, int folds);

/* Adds a number whose column is named by `before`, the noun for the items, and `after`. */
void add_for_noun(Sheet *sheet, const Ensemble *ensemble, const char *before, const char *after,
                  double value);
void add_named(Sheet *sheet, const char *stem, const char *ending, double value, int decimals);
static inline void add_interval(Sheet *sheet, const char *column, Interval interval, int decimals) {
  sheet_estimate(sheet, column, column, interval.value, interval.low, interval.high, decimals);
}
/* STEM_correlation, with STEM_low and STEM_high. */
void add_correlation(Sheet *sheet, const char *stem, Interval r);
