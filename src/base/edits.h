/* How far apart two lists of numbers are. */
#pragma once

#include <glib.h>

/* Levenshtein's distance: the least cost of turning one into the other, where adding or dropping
   costs 1. `row` is room for one more than `count`. */
static inline int edit_distance(const int *list, int count, const int *other, int other_count,
                                int cost_of_change, int *row) {
  row[0] = 0;
  for (int i = 1; i <= count; i++) row[i] = i;
  for (int o = 0; o < other_count; o++) {
    int diagonal = row[0]++;
    for (int i = 0; i < count; i++) {
      const int changed = diagonal + (list[i] == other[o] ? 0 : cost_of_change);
      diagonal = row[i + 1];
      row[i + 1] = MIN(changed, MIN(diagonal, row[i]) + 1);
    }
  }
  return row[count];
}
