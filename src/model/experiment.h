/* The steps that a study and `decode` share, whichever the model. */
#pragma once

#include "model/model.h"

/* The value of `trials`, or NULL if the cell has none. */
const Value *experiment_trials(const Parameters *parameters);
/* On rank 0: that table, or a row for each image of that folder. */
Status experiment_read_trials_table(const Parameters *parameters, Assets *assets, Table **table);
/* On rank 0: reads the cell's trials, if it has any. `loaded` is a saved network, or NULL. */
Status experiment_prepare_trials(const Model *model, const Parameters *parameters, Assets *assets,
                                 void *loaded);
/* On rank 0: every input of a cell. */
Status experiment_prepare(const Model *model, const Parameters *parameters, Assets *assets);

/* Collective over run->comm: shows the network the cell's trials, if it has any. */
Status experiment_present(const Model *model, const Run *run, void *network, Bundle *record);
/* Likewise: the model's own test, and then those trials. */
Status experiment_test(const Model *model, const Run *run, void *network, Bundle *record);

/* A network, with the model that can destroy it. */
typedef struct {
  const Model *model;
  void *network;
} Trained;
void trained_clear(Trained *trained);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trained, trained_clear)
