/* A model in words, from its tables. */
#pragma once

#include "model/model.h"

/* Its keys and variables, for a terminal or the manual. */
void describe_model(const Model *model, bool markdown, FILE *out);
/* A study that runs as it is, and lists every key with its default. */
char *describe_example(const Model *model);
