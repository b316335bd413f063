/* People's judgements of pairs of items: confusions, similarities or dissimilarities. */
#pragma once

#include "base/error.h"

typedef struct {
  const char *kind;    /* as --matrix-kind; NULL if the file must tell */
  const char *stimuli; /* as --matrix-stimuli; likewise */
  bool common_only;
} MatrixOptions;

typedef struct {
  const char *kind;        /* "dissimilarity", "similarity" or "confusion" */
  const char *letter_case; /* of the file's labels: "upper", "lower", or NULL for neither */
  char *reading;           /* a line for the user: the kind, and what told it */
  /* Items x items. Confusions are stimulus by response, and each row sums to 1. */
  double *values;
  bool are_confusions;
  bool directed; /* they are confusions that were not made symmetric */
} HumanMatrix;

Status human_matrix_parse(const char *path, const char *text, const char *const *labels,
                          MatrixOptions options, HumanMatrix **matrix);
void human_matrix_destroy(HumanMatrix *matrix);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HumanMatrix, human_matrix_destroy)

/* Whether a file has the letters along its header and down a side. */
bool is_item_matrix(const char *path, const char *text, const char *const *labels);

#define ASK_FOR_KIND "give --matrix-kind dissimilarity, similarity or confusion"
