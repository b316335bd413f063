#include "analysis/runs/grouping.h"

#include "base/text.h"

Grouping grouping_whole(int rows) { return (Grouping){rows, 1, g_new0(int, rows + 1)}; }

Grouping grouping_by_text(const char *const *texts, int rows) {
  Grouping self = grouping_whole(rows);
  g_autoptr(TextIndex) seen = text_index_create();
  g_autofree const char **sorted = g_new0(const char *, rows + 1);
  for (int row = 0; row < rows; row++) sorted[text_index_add(seen, texts[row])] = texts[row];
  self.count = text_index_count(seen);
  qsort((void *)sorted, self.count, sizeof *sorted, text_compare);
  g_autoptr(TextIndex) places = text_index_of(sorted);
  for (int row = 0; row < rows; row++) self.of_row[row] = text_index_find(places, texts[row]);
  return self;
}

void grouping_clear(Grouping *self) { g_clear_pointer(&self->of_row, g_free); }

Members grouping_members(const Grouping *self) {
  const Members members = {g_new0(int, self->count + 2), g_new0(int, self->rows + 1)};
  int *next = members.starts + 1;
  for (int row = 0; row < self->rows; row++) next[self->of_row[row] + 1]++;
  for (int group = 0; group < self->count; group++) next[group + 1] += next[group];
  for (int row = 0; row < self->rows; row++) members.rows[next[self->of_row[row]]++] = row;
  return members;
}

void members_clear(Members *members) {
  g_clear_pointer(&members->starts, g_free);
  g_clear_pointer(&members->rows, g_free);
}

Grouping grouping_cross(const Grouping *one, const Grouping *other) {
  Grouping both = {one->rows, 0, g_new0(int, one->rows + 1)};
  g_auto(Members) members = grouping_members(one);
  /* Each row first gets the earliest row with its combination. */
  g_autofree int *earliest = g_new0(int, other->count + 1);
  g_autofree int *seen_in = g_new0(int, other->count + 1);
  for (int group = 0; group < one->count; group++)
    for (int at = members.starts[group]; at < members.starts[group + 1]; at++) {
      const int row = members.rows[at], second = other->of_row[row];
      if (seen_in[second] != group + 1) earliest[second] = row;
      seen_in[second] = group + 1;
      both.of_row[row] = earliest[second];
    }
  for (int row = 0; row < both.rows; row++)
    both.of_row[row] = both.of_row[row] == row ? both.count++ : both.of_row[both.of_row[row]];
  return both;
}

void grouping_divide(Grouping *self, const Grouping *other) {
  g_auto(Grouping) before = *self;
  *self = grouping_cross(&before, other);
}

int grouping_combinations(const Grouping *one, const Grouping *other) {
  g_auto(Grouping) both = grouping_cross(one, other);
  return both.count;
}
