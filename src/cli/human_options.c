#include "cli/human_options.h"

HumanOptions human_options;
char *human_matrix, *matrix_kind;

Status read_human(Human **human) {
  TRY(human_read(&human_options, human));
  fprintf(stderr, "Human data %s: %d rows on %d items", human_options.path, (*human)->trials,
          (*human)->item_count);
  if ((*human)->participants) fprintf(stderr, " from %d participants", (*human)->participants);
  if ((*human)->left_out)
    fprintf(stderr, "; %d errors, nonwords or filtered rows left out", (*human)->left_out);
  fprintf(stderr, "%s.\n",
          (*human)->delayed ? "; the measure is the residual of immediate on delayed naming" : "");
  return PERCEPT_OK;
}
