/* `percept decode` on a cohort model: the active words after each phone. */
#pragma once

#include "model/model.h"

extern const Option COHORT_OPTIONS[];

/* As Model's `answer`. */
Status cohort_answer(const Run *run, void *network, const Request *request);
