/* Turns a study's journal into a NetCDF dataset, a section at a time. */
#pragma once

#include "store/manifest.h"

/* Without rows, ragged outputs have their variables and their index, but no values. */
typedef enum { WITH_ROWS, WITHOUT_ROWS } Rows;

Status results_write(const Study *study, const Bundle *manifest, const Journal *journal, Rows rows,
                     Dataset *dataset);
/* Its last step: computes the PER_CELL outputs from what the dataset holds. */
Status results_write_cell_outputs(const Study *study, const Bundle *labels, Dataset *dataset);
