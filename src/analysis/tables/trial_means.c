#include "analysis/tables/trial_means.h"

#include <math.h>

#include "analysis/tables/row_labels.h"
#include "analysis/tables/tidy.h"
#include "model/record.h"
#include "stats/interval.h"

typedef enum { OF_ALL_ROWS, OF_CORRECT_ROWS, SHARE_MISSING } Averaging;

typedef struct {
  char *name;
  const Output *output;
  Averaging averaging;
  const Output *correct; /* for OF_CORRECT_ROWS */
  const Output *witness; /* if given, only a run with some value of it has the measure */
  double least, most;    /* of 0 and its values in the cell */
} Measure;

static void measure_clear(void *measure) { g_free(((Measure *)measure)->name); }

/* One measure's values in the run in hand, and the means of the earlier runs. */
typedef struct {
  double sum, count;
  double mean, squares;
  int runs;
} Total;

/* Welford's update. */
static void total_end_run(Total *self) {
  if (!self->count) return;
  const double value = self->sum / self->count, step = value - self->mean;
  self->mean += step / ++self->runs;
  self->squares += step * (value - self->mean);
  self->sum = self->count = 0;
}

/* The rows of a cell that have the same labels. */
typedef struct {
  GStrv labels;
  double rows;
  int runs, last_job;
  Total *totals; /* by measure */
} Point;

static void point_clear(void *point) {
  g_strfreev(((Point *)point)->labels);
  g_free(((Point *)point)->totals);
}

typedef struct {
  Results *results;
  const char *axis;
  GArray *measures;
  RowLabels *labels;
  Sheet *sheet;
  /* Of the cell in hand. */
  int cell;
  GArray *points;
  TextIndex *point_of;
} Means;

static void means_clear(Means *self) {
  g_array_unref(self->measures);
  row_labels_destroy(self->labels);
  sheet_destroy(self->sheet);
  g_array_unref(self->points);
  text_index_destroy(self->point_of);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Means, means_clear)

static Measure *measure_at(const Means *self, guint index) {
  return &g_array_index(self->measures, Measure, index);
}

static void add_measure(Means *self, Measure measure) {
  g_array_append_val(self->measures, measure);
}

/* A time is averaged in three ways. `listener` is what its columns begin with, such as "ideal_". */
static void add_time(Means *self, const Output *time, const char *listener) {
  g_autofree char *correct_name = g_strconcat(listener, "correct", NULL);
  g_autofree char *entropy_name = g_strconcat(listener, "entropy", NULL);
  const Output *correct = stored_column(self->results, self->axis, correct_name);
  /* A second listener's times may all be missing, so its entropy tells whether it was there. */
  const Output *witness =
      listener[0] ? stored_column(self->results, self->axis, entropy_name) : NULL;
  add_measure(self, (Measure){.name = g_strconcat(listener, "share_without_rt", NULL),
                              .output = time,
                              .averaging = SHARE_MISSING,
                              .witness = witness});
  add_measure(self, (Measure){.name = g_strdup(time->column), .output = time});
  if (!correct) return;
  add_measure(self, (Measure){.name = g_strconcat(listener, "correct_rt", NULL),
                              .output = time,
                              .averaging = OF_CORRECT_ROWS,
                              .correct = correct});
}

/* What stands before the last word of a column's name, if that word is `last`; otherwise NULL. */
static char *before_last_word(const char *name, const char *last) {
  const char *gap = strrchr(name, '_'), *word = gap ? gap + 1 : name;
  return g_str_equal(word, last) ? g_strndup(name, word - name) : NULL;
}

static void find_measures(Means *self) {
  for (const Output *output = self->results->study->model->outputs; output->name; output++) {
    if (!output->column || output != stored_column(self->results, self->axis, output->column))
      continue;
    if (output->type == VALUE_TEXT || output->source) continue;
    if (g_str_equal(output->column, "trial") || g_str_equal(output->column, "position")) continue;
    g_autofree char *of_time = before_last_word(output->column, "rt");
    g_autofree char *of_accuracy = before_last_word(output->column, "correct");
    if (of_time) {
      add_time(self, output, of_time);
      continue;
    }
    char *name =
        of_accuracy ? g_strconcat(of_accuracy, "accuracy", NULL) : g_strdup(output->column);
    add_measure(self, (Measure){.name = name, .output = output});
  }
}

/* The interval of a share is cut to 0 and 1, and that of an amount with units to 0. */
static Interval mean_over_runs(Total *total, const Measure *measure) {
  total_end_run(total);
  const Interval mean =
      interval_of_mean((Spread){.mean = total->runs ? total->mean : NAN,
                                .deviation = sqrt(total->squares / (total->runs - 1)),
                                .n = total->runs});
  const bool has_units =
      measure->averaging != SHARE_MISSING && g_strcmp0(measure->output->units, "1") != 0;
  if (measure->least < 0 || (!has_units && measure->most > 1)) return mean;
  return interval_within(mean, has_units ? INFINITY : 1);
}

static void print_cell(Means *self) {
  for (guint p = 0; p < self->points->len; p++) {
    const Point *point = &g_array_index(self->points, Point, p);
    design_add_columns(self->results->study, self->cell, self->sheet);
    row_labels_add_columns(self->labels, point->labels, self->sheet);
    sheet_number(self->sheet, "runs", point->runs, 0);
    sheet_number(self->sheet, "trials", point->rows / point->runs, 0);
    for (guint m = 0; m < self->measures->len; m++) {
      const Measure *measure = measure_at(self, m);
      if (row_labels_find(self->labels, measure->name) >= 0) continue;
      const Interval mean = mean_over_runs(&point->totals[m], measure);
      sheet_estimate(self->sheet, measure->name, measure->name, mean.value, mean.low, mean.high, 3);
    }
    sheet_end_row(self->sheet);
  }
}

static void start_cell(Means *self, int cell) {
  self->cell = cell;
  g_array_set_size(self->points, 0);
  text_index_destroy(self->point_of);
  self->point_of = text_index_create();
  for (guint m = 0; m < self->measures->len; m++)
    measure_at(self, m)->least = measure_at(self, m)->most = 0;
  row_labels_start_cell(self->labels, cell);
}

/* Counts the row in its point, whose place it returns. */
static int count_row(Means *self, int job, size_t row) {
  const guint place = text_index_add(self->point_of, row_labels_key(self->labels, row));
  if (place == self->points->len) {
    const Point point = {.labels = row_labels_of(self->labels, row),
                         .last_job = -1,
                         .totals = g_new0(Total, self->measures->len + 1)};
    g_array_append_val(self->points, point);
  }
  Point *point = &g_array_index(self->points, Point, place);
  point->rows++;
  if (point->last_job == job) return (int)place;
  point->runs++;
  point->last_job = job;
  for (guint m = 0; m < self->measures->len; m++) total_end_run(&point->totals[m]);
  return (int)place;
}

static void add_values(Means *self, guint index, const Bundle *record, const int *places,
                       size_t rows) {
  Measure *measure = measure_at(self, index);
  const Column values = column_of_record(record, measure->output);
  const Column witness = measure->witness ? column_of_record(record, measure->witness) : values;
  if (measure->witness && !column_has_numbers(&witness)) return;
  const Column correct = measure->correct ? column_of_record(record, measure->correct) : values;
  for (size_t row = 0; row < rows; row++) {
    double value = column_number(&values, row);
    if (measure->averaging == SHARE_MISSING) value = isnan(value) != 0;
    if (measure->averaging == OF_CORRECT_ROWS && column_number(&correct, row) != 1) continue;
    if (isnan(value)) continue;
    Total *total = &g_array_index(self->points, Point, places[row]).totals[index];
    total->sum += value;
    total->count++;
    measure->least = fmin(measure->least, value);
    measure->most = fmax(measure->most, value);
  }
}

static Status add_record(int job, const Bundle *record, void *context) {
  Means *self = context;
  const int cell = job / design_runs(self->results->study);
  const size_t rows = row_labels_read(self->labels, record);
  if (!rows) return PERCEPT_OK;
  if (cell != self->cell) {
    print_cell(self);
    start_cell(self, cell);
  }
  g_autofree int *places = g_new(int, rows);
  for (size_t row = 0; row < rows; row++) places[row] = count_row(self, job, row);
  for (guint m = 0; m < self->measures->len; m++) add_values(self, m, record, places, rows);
  return PERCEPT_OK;
}

Status trial_means_print(Results *results, const char *table, const char *by, bool csv, FILE *out) {
  g_auto(Means) self = {.results = results,
                        .axis = tidy_table_axis(table),
                        .measures = g_array_new(FALSE, FALSE, sizeof(Measure)),
                        .sheet = sheet_create(out, csv),
                        .cell = -1,
                        .points = g_array_new(FALSE, FALSE, sizeof(Point))};
  g_array_set_clear_func(self.measures, measure_clear);
  g_array_set_clear_func(self.points, point_clear);
  TRY(tidy_check_table(results, table));
  find_measures(&self);
  g_autoptr(GPtrArray) taken = g_ptr_array_new();
  g_autoptr(GPtrArray) needed = g_ptr_array_new();
  g_autoptr(GPtrArray) design = design_columns(results->study, 0);
  for (guint i = 0; i < design->len; i += 2) g_ptr_array_add(taken, design->pdata[i]);
  g_ptr_array_add(taken, "runs");
  g_ptr_array_add(taken, "trials");
  for (guint m = 0; m < self.measures->len; m++) {
    g_ptr_array_add(taken, measure_at(&self, m)->name);
    g_ptr_array_add(needed, (char *)measure_at(&self, m)->output->name);
  }
  TRY(row_labels_create(results, self.axis, by, taken, &self.labels));
  row_labels_need(self.labels, needed);
  g_ptr_array_add(needed, NULL);
  TRY(results_each_record(results, (const char *const *)needed->pdata, add_record, &self));
  print_cell(&self);
  return PERCEPT_OK;
}
