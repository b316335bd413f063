#include "cohort/learning/margin/rivals.h"

/* Bisects on the cutoff, which has no unpredictable branches, unlike a partition. */
void rivals_trim(Rivals *rivals, int *cutoff) {
  if (rivals->count <= RIVALS) return;
  int sums[2 * RIVALS], low = rivals->best[0].sum, high = low;
  for (int i = 0; i < rivals->count; i++) {
    sums[i] = rivals->best[i].sum;
    low = sums[i] < low ? sums[i] : low;
    high = sums[i] > high ? sums[i] : high;
  }
  for (int i = rivals->count; i < 2 * RIVALS; i++) sums[i] = low;
  while (low < high) {
    const int middle = low + (high - low) / 2;
    int above = 0;
    for (int i = 0; i < 2 * RIVALS; i++) above += sums[i] > middle;
    if (above <= RIVALS) high = middle;
    if (above >= RIVALS) low = above == RIVALS ? middle : middle + 1;
  }
  int kept = 0;
  for (int i = 0; i < rivals->count; i++) {
    rivals->best[kept] = rivals->best[i];
    kept += sums[i] > high;
  }
  rivals->count = kept;
  *cutoff = high;
}

void rivals_add(Rivals *rivals, Rival rival, int *cutoff) {
  if (rival.sum <= *cutoff) return;
  rivals->best[rivals->count++] = rival;
  if (rivals->count == 2 * RIVALS) rivals_trim(rivals, cutoff);
}
