/* A table of values for pairs of labels, such as a confusion matrix: square, with the labels along
   the top and down the left, or three columns of label, label and value. */
#pragma once

#include "tables/table.h"

/* Maps a label to its index, or fails saying why it cannot. -1 skips the label. */
typedef Status (*LabelFinder)(const char *label, const void *context, int *index);

/* Gives count x count values, the first label's index slowest, NaN where the table has none. */
Status matrix_table_parse(const char *path, const char *text, int count, LabelFinder find,
                          const void *context, double **values);
