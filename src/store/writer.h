/* Turns a study's journal into a NetCDF dataset, a section at a time. */
#pragma once

#include "store/manifest.h"

Status results_write(const Study *study, const Bundle *manifest, const Journal *journal,
                     Dataset *dataset);
