/* A plan in words, with the request to make of Slurm. */
#pragma once

#include "percept/study.h"
#include "study/study.h"

/* On one rank, after the model's start. The options have no 0 for ranks or shards. */
Status plan_report(const Study *study, const PerceptPlanOptions *options, FILE *out);
