#include "analysis/people/human.h"

#include <math.h>

#include "analysis/people/human_table.h"
#include "base/text.h"
#include "stats/correlation.h"

static const double MOST_HELD = 5e7;

typedef struct {
  int item, participant, row;
} Trial;

static int by_item_and_participant(const void *one, const void *other) {
  const Trial *a = one, *b = other;
  return a->item != b->item ? a->item - b->item : a->participant - b->participant;
}

/* Words are the same in either case, but single letters are not. */
static int number_item(TextIndex *items, const char *item) {
  g_autofree char *folded = g_utf8_strlen(item, -1) > 1 ? text_fold(item) : NULL;
  return text_index_add(items, folded ? folded : item);
}

/* Gives a trial for each row, sorted by item and participant. */
static Trial *list_trials(Human *self) {
  const Table *table = self->table;
  const bool may_repeat = human_table_has_trials(table);
  g_autoptr(TextIndex) items = text_index_create();
  g_autoptr(TextIndex) people = text_index_create();
  Trial *trials = g_new(Trial, table->rows);
  self->lines = g_new(int, table->rows);
  for (int row = 0; row < table->rows; row++) {
    const char *item = table_text(table, row, HUMAN_ITEM);
    const char *participant = table_text(table, row, HUMAN_PARTICIPANT);
    trials[row] = (Trial){number_item(items, item), text_index_add(people, participant), row};
    if (trials[row].item == self->item_count) {
      self->lines[self->item_count++] = table_line(table, row);
      g_ptr_array_add(self->items, (char *)item);
    } else if (!may_repeat && !self->repeated) {
      self->repeated = item;
      self->repeated_line = table_line(table, row);
    }
  }
  g_ptr_array_add(self->items, NULL);
  qsort(trials, table->rows, sizeof *trials, by_item_and_participant);
  self->letter_case = text_case_of((const char *const *)self->items->pdata);
  self->participants = table_has(table, HUMAN_PARTICIPANT) ? text_index_count(people) : 0;
  self->trials = table->rows;
  return trials;
}

/* Programs write 0, -1 or -999 for a timeout, and DMDX negates the time of an error. Where other
   negative values are many, or are items' means, they may instead be z-scores or differences. */
static Status drop_timeouts(Human *self, const char *rule, double *times) {
  if (!g_strcmp0(rule, "keep")) return PERCEPT_OK;
  int negative = 0, first = -1;
  for (int row = self->trials - 1; row >= 0; row--) {
    if (!(times[row] <= 0)) continue;
    const double size = -times[row];
    const bool code = size == 0 || size == 1 || size == 99 || size == 999 || size == 9999;
    negative += !code;
    if (!code) first = row;
    times[row] = NAN;
    self->timeouts++;
  }
  const bool means = self->trials == self->item_count;
  REQUIRE(rule || !negative || (!means && 3 * negative < self->trials),
          "%s:%d: times below 0 could be errors, or z-scores or differences; give "
          "--nonpositive-times drop or keep",
          self->path, table_line(self->table, first));
  return PERCEPT_OK;
}

/* A column that is just called `time` is a clock if it rises from trial to trial. */
static Status refuse_clock(const Human *self, const double *times) {
  enum { ENOUGH_TRIALS = 20 };
  const Table *table = self->table;
  const int column = table->column_of[HUMAN_TIME];
  if (table_took_choice(table, HUMAN_TIME) || !table_is_named(table, column, "time temps zeit") ||
      self->trials < ENOUGH_TRIALS || self->trials == self->item_count)
    return PERCEPT_OK;
  int rises = 0;
  for (int row = 1; row < self->trials; row++) rises += times[row] > times[row - 1];
  REQUIRE(rises < 0.9 * self->trials,
          "%s: '%s' rises from row to row like a clock; name the column of reaction times with "
          "--time-column",
          self->path, table->header[column]);
  return PERCEPT_OK;
}

/* Averages each participant's trials, then the participants. `own` may be NULL. */
static double *average(const Human *self, const Trial *trials, const double *values, double **own) {
  if (!values) return NULL;
  const size_t cells = (size_t)self->participants * self->item_count;
  if (own && cells && (double)cells <= MOST_HELD) *own = g_new(double, cells);
  for (size_t i = 0; own && *own && i < cells; i++) (*own)[i] = NAN;
  double *means = g_new0(double, self->item_count);
  g_autofree int *people = g_new0(int, self->item_count);
  for (int next = 0; next < self->trials;) {
    const Trial *first = &trials[next];
    double sum = 0, count = 0;
    for (; next < self->trials && !by_item_and_participant(first, &trials[next]); next++) {
      if (isnan(values[trials[next].row])) continue;
      sum += values[trials[next].row];
      count++;
    }
    if (count == 0) continue;
    means[first->item] += sum / count;
    people[first->item]++;
    if (own && *own)
      (*own)[(size_t)first->participant * self->item_count + first->item] = sum / count;
  }
  for (int i = 0; i < self->item_count; i++) means[i] = people[i] ? means[i] / people[i] : NAN;
  return means;
}

static Status read_times(Human *self, const HumanOptions *options, int role, double **times) {
  TRY(table_values(self->table, role, times));
  if (!*times) return PERCEPT_OK;
  self->untimed += self->trials - spread_of(*times, self->trials, 1).n;
  TRY(drop_timeouts(self, options->nonpositive, *times));
  REQUIRE(spread_of(*times, self->trials, 1).n, "%s: column %d has no values above 0", self->path,
          self->table->column_of[role] + 1);
  return PERCEPT_OK;
}

static Status parse(const HumanOptions *options, const char *text, bool with_nonwords,
                    Human **parsed) {
  Human *self = g_new(Human, 1);
  *self = (Human){.path = options->path, .items = g_ptr_array_new()};
  *parsed = self;
  REQUIRE(!options->nonpositive || text_listed("drop keep", options->nonpositive),
          "--nonpositive-times must be drop or keep, not '%s'", options->nonpositive);
  TRY(human_table_parse(options, text, with_nonwords, &self->table));
  g_autofree Trial *trials = list_trials(self);
  g_autofree double *times = NULL;
  g_autofree double *delayed = NULL;
  g_autofree double *frequencies = NULL;
  TRY(read_times(self, options, HUMAN_TIME, &times));
  TRY(refuse_clock(self, times));
  TRY(read_times(self, options, HUMAN_DELAYED, &delayed));
  TRY(table_values(self->table, HUMAN_FREQUENCY, &frequencies));
  self->times = average(self, trials, times, &self->own_times);
  self->delayed = average(self, trials, delayed, &self->own_delayed);
  self->frequencies = average(self, trials, frequencies, NULL);
  return PERCEPT_OK;
}

Status human_parse(const HumanOptions *options, const char *text, Human **human) {
  return parse(options, text, false, human);
}

Status human_parse_with_nonwords(const HumanOptions *options, const char *text, Human **human) {
  return parse(options, text, true, human);
}

TextIndex *human_folded_items(const Human *self) {
  TextIndex *index = text_index_create();
  for (int i = self->item_count - 1; i >= 0; i--) {
    g_autofree char *folded = text_fold(self->items->pdata[i]);
    text_index_set(index, folded, i);
  }
  return index;
}

void human_describe(const Human *self, FILE *out) {
  g_autofree char *reading = table_reading(self->table);
  fprintf(out, "Human data %s: %d rows on %d items", self->path, self->trials, self->item_count);
  if (self->participants) fprintf(out, " from %d participants", self->participants);
  fprintf(out, "; %s", reading);
  if (self->timeouts) fprintf(out, "; times of 0 or less left out: %d", self->timeouts);
  if (self->untimed) fprintf(out, "; times missing: %d", self->untimed);
  if (self->trials > self->item_count && !table_has(self->table, HUMAN_ACCURACY))
    fputs("; no column marks single trials as errors (--accuracy-column)", out);
  if (self->delayed) fputs("; the measure is the residual of immediate on delayed naming", out);
  fputs(".\n", out);
}

void human_destroy(Human *self) {
  if (!self) return;
  table_destroy(self->table);
  g_ptr_array_unref(self->items);
  void *arrays[] = {self->lines,     self->times,       self->delayed, self->frequencies,
                    self->own_times, self->own_delayed, self};
  for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_free(arrays[i]);
}
