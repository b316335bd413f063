#include "analysis/human.h"

#include <math.h>

#include "base/text.h"
#include "lexicon/counts.h"
#include "stats/correlation.h"

#define ITEM_COLUMNS "letter letters lettre buchstabe character stimulus target " WORD_COLUMNS
#define TIME_COLUMNS                                                                               \
  "immediate immediatenaming immediatert immediatems rtimmediate rt rtms rts meanrt meanrtms "     \
  "rtmean "                                                                                        \
  "time timems reactiontime responsetime latency naming namingtime mean tr temps"
#define DELAYED_COLUMNS "delayed delayednaming delayedrt delayedms rtdelayed"
#define PARTICIPANT_COLUMNS "participant subject subj sujet participantid subjectid ppt observer"

static const double MOST_HELD = 5e7;

typedef struct {
  int item, time, delayed, participant, frequency;
} Layout;

static Status optional_column(const Table *table, const char *chosen, const char *names,
                              const char *meaning, int *column) {
  *column = table_find(table, names);
  return chosen ? table_require(table, chosen, names, meaning, column) : PERCEPT_OK;
}

static Status find_layout(const Table *table, const HumanOptions *options, Layout *layout) {
  const bool pair = table->columns == 2 && !options->item && !options->time &&
                    table_find(table, FREQUENCY_COLUMNS) < 0;
  *layout =
      (Layout){0, 1, -1, -1, table_find(table, "frequency freq freqsubtlex subtlwf freqcount")};
  if (pair) {
    layout->time =
        table_find(table, ITEM_COLUMNS) == 1 || table_find(table, TIME_COLUMNS) == 0 ? 0 : 1;
    layout->item = 1 - layout->time;
    return PERCEPT_OK;
  }
  TRY(table_require(table, options->item, ITEM_COLUMNS, "letters or words (--item-column)",
                    &layout->item));
  TRY(table_require(table, options->time, TIME_COLUMNS, "times (--time-column)", &layout->time));
  TRY(optional_column(table, options->delayed, DELAYED_COLUMNS, "delayed times", &layout->delayed));
  if (layout->delayed == layout->time) layout->delayed = -1;
  return optional_column(table, options->participant, PARTICIPANT_COLUMNS, "participants",
                         &layout->participant);
}

static void drop_marked(const Table *table, const char *names, const char *marks, bool *dropped) {
  const int column = table_find(table, names);
  for (int row = 0; column >= 0 && row < table->rows; row++) {
    g_autofree char *mark = text_fold(table_cell(table, row, column));
    dropped[row] |= text_listed(marks, mark);
  }
}

static Status filter_rows(const Table *table, char **filters, bool *dropped) {
  drop_marked(table, "acc correct accuracy",
              "0 0.0 0,0 false f no n incorrect wrong error faux falsch", dropped);
  drop_marked(table, "isword lexicality", "0 false f no n nonword pseudoword faux falsch", dropped);
  for (char **filter = filters; filter && *filter; filter++) {
    g_auto(GStrv) parts = g_strsplit(*filter, "=", 2);
    int column = 0;
    REQUIRE(g_strv_length(parts) == 2, "--where takes COLUMN=VALUE, not '%s'", *filter);
    TRY(table_require(table, parts[0], "", "--where", &column));
    for (int row = 0; row < table->rows; row++)
      dropped[row] |= g_ascii_strcasecmp(table_cell(table, row, column), parts[1]) != 0;
  }
  return PERCEPT_OK;
}

typedef struct {
  int item, participant, row;
} Trial;

static int by_item_and_participant(const void *one, const void *other) {
  const Trial *a = one, *b = other;
  return a->item != b->item ? a->item - b->item : a->participant - b->participant;
}

static Status list_trials(Human *self, Layout layout, const bool *dropped, GArray *trials) {
  const Table *table = self->table;
  g_autoptr(GHashTable) items = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) people = g_hash_table_new(g_str_hash, g_str_equal);
  self->lines = g_new(int, table->rows);
  for (int row = 0; row < table->rows; row++) {
    if (dropped[row]) continue;
    const char *item = table_cell(table, row, layout.item);
    REQUIRE(item[0], "%s:%d: this row has no letter or word", table->path, table_line(table, row));
    const Trial trial = {text_number(items, item),
                         layout.participant < 0
                             ? 0
                             : text_number(people, table_cell(table, row, layout.participant)),
                         row};
    if (trial.item == self->item_count) {
      self->lines[self->item_count++] = table_line(table, row);
      g_ptr_array_add(self->items, (char *)item);
    } else if (layout.participant < 0 && !self->repeated) {
      self->repeated = item, self->repeated_line = table_line(table, row);
    }
    g_array_append_val(trials, trial);
  }
  REQUIRE(trials->len, "%s: no row is left after filtering", table->path);
  g_ptr_array_add(self->items, NULL);
  g_array_sort(trials, by_item_and_participant);
  self->participants = (int)g_hash_table_size(people);
  self->trials = (int)trials->len, self->left_out = table->rows - self->trials;
  return PERCEPT_OK;
}

/* Averages each participant's trials, then the participants. `own` may be NULL. */
static Status average(const Human *self, int column, const GArray *trials, double **means,
                      double **own) {
  if (column < 0) return PERCEPT_OK;
  g_autofree double *values = NULL;
  TRY(table_numbers(self->table, column, &values));
  REQUIRE(spread_of(values, self->table->rows, 1).n, "%s: column %d has no values", self->path,
          column + 1);
  const size_t cells = (size_t)self->participants * self->item_count;
  if (own && cells && (double)cells <= MOST_HELD) *own = g_new(double, cells);
  for (size_t i = 0; own && *own && i < cells; i++) (*own)[i] = NAN;
  *means = g_new0(double, self->item_count);
  g_autofree int *people = g_new0(int, self->item_count);
  const Trial *list = (const Trial *)trials->data;
  for (guint first = 0, end = 0; first < trials->len; first = end) {
    double sum = 0, count = 0;
    for (; end < trials->len && !by_item_and_participant(&list[first], &list[end]); end++)
      if (!isnan(values[list[end].row])) sum += values[list[end].row], count++;
    if (count == 0) continue;
    (*means)[list[first].item] += sum / count, people[list[first].item]++;
    if (own && *own)
      (*own)[(size_t)list[first].participant * self->item_count + list[first].item] = sum / count;
  }
  for (int i = 0; i < self->item_count; i++)
    (*means)[i] = people[i] ? (*means)[i] / people[i] : NAN;
  return PERCEPT_OK;
}

Status human_read(const HumanOptions *options, Human **read) {
  Human *self = *read = g_new(Human, 1);
  *self = (Human){.path = options->path, .items = g_ptr_array_new()};
  Layout layout;
  TRY(table_read(options->path, HEADER_IF_TEXT, &self->table));
  TRY(find_layout(self->table, options, &layout));
  g_autofree bool *dropped = g_new0(bool, self->table->rows);
  g_autoptr(GArray) trials = g_array_new(FALSE, FALSE, sizeof(Trial));
  TRY(filter_rows(self->table, options->filters, dropped));
  TRY(list_trials(self, layout, dropped, trials));
  TRY(average(self, layout.time, trials, &self->times, &self->own_times));
  TRY(average(self, layout.delayed, trials, &self->delayed, &self->own_delayed));
  /* In a table of letters, `frequency` may well be a condition and not a count. */
  if (layout.frequency < 0 || !table_is_number(table_cell(self->table, 0, layout.frequency)))
    return PERCEPT_OK;
  return average(self, layout.frequency, trials, &self->frequencies, NULL);
}

void human_destroy(Human *self) {
  if (!self) return;
  table_destroy(self->table);
  g_ptr_array_unref(self->items);
  void *arrays[] = {self->lines,     self->times,       self->delayed, self->frequencies,
                    self->own_times, self->own_delayed, self};
  for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_free(arrays[i]);
}
