/* People's judgements of pairs of items: confusions, similarities or dissimilarities. */
#pragma once

#include "base/error.h"

typedef struct {
  const char *kind;        /* "dissimilarity", "similarity" or "confusion" */
  const char *letter_case; /* of the file's labels: "upper", "lower", or NULL for neither */
  char *reading;           /* a line for the user: the kind, and what told it */
  double *dissimilarities; /* items x items, symmetric, NaN on the diagonal */
  double *shares;          /* confusions only: stimulus x response, each row summing to 1 */
} HumanMatrix;

/* `kind` is NULL if the file must tell it. */
Status human_matrix_parse(const char *path, const char *text, const char *kind,
                          const char *const *labels, bool common_only, HumanMatrix **matrix);
void human_matrix_destroy(HumanMatrix *matrix);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HumanMatrix, human_matrix_destroy)

/* Whether a file has the letters along its header and down a side. */
bool is_item_matrix(const char *path, const char *text, const char *const *labels);
