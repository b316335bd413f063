#include "cli/human_options.h"

HumanOptions human_options;
char *human_matrix, *matrix_kind;

Status read_human(Human **human) {
  TRY(human_read(&human_options, human));
  human_describe(*human, stderr);
  return PERCEPT_OK;
}
