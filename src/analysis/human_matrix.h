/* People's judgements of pairs of items: confusions, similarities or dissimilarities. */
#pragma once

#include "base/error.h"

/* Whether a file has the letters along its header. */
bool is_item_matrix(const char *path, const char *const *labels);
/* Gives items x items symmetric dissimilarities. `kind` is dissimilarity, similarity, confusion, or
   NULL to tell a confusion matrix by its large diagonal. */
Status human_dissimilarities(const char *path, const char *kind, const char *const *labels,
                             bool common_only, double **values);
