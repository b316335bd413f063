/* Keeps the highest-scoring rows that a word should not answer to, as they stream past. */
#pragma once

enum { RIVALS = 40 };

typedef struct {
  int row, sum;
} Rival;

typedef struct {
  int count;
  Rival best[2 * RIVALS];
} Rivals;

/* When it is full, drops the lower half and raises `*cutoff` to the highest sum dropped. */
void rivals_add(Rivals *rivals, Rival rival, int *cutoff);
/* Cuts it to RIVALS in the same way. */
void rivals_trim(Rivals *rivals, int *cutoff);
