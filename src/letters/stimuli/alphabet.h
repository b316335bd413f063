/* The letters of a study, and the forms in which they are drawn. */
#pragma once

#include "model/parameters.h"

enum { MOST_LETTERS = 1024 };

/* One label for each character with its accents or, if the text has spaces, for each word. */
GStrv alphabet_letters(const Parameters *parameters);
int alphabet_size(const Parameters *parameters);
/* What is drawn for a letter under the study's `case`: one form, or two. */
GStrv alphabet_forms(const Parameters *parameters, const char *letter);
/* The letters as results name them: under `labels: drawn`, in their one drawn form. */
GStrv alphabet_labels(const Parameters *parameters);
Status alphabet_check(const Parameters *parameters);
