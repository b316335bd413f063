/* Joins the parts of a sharded study into what one job would have written. */
#pragma once

#include "model/model.h"

/* An output that holds some of the same runs is completed. */
Status merge_parts(const char *const *paths, const Model *const *models, const char *output,
                   bool overwrite);
