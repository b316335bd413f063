/* A trained network, with its earlier states for the learning curve. Each test condition scores
   those anew. */
#pragma once

#include "letters/networks/network.h"
#include "model/model.h"

typedef struct {
  Network *network;
  GArray *snapshot_times; /* int: the presentations so far */
  GPtrArray *snapshots;   /* each as network_pack gives it */
} TrainedNetwork;

/* With zero weights and no snapshots. */
TrainedNetwork *trained_create(const Parameters *parameters);
void trained_destroy(TrainedNetwork *trained);
void trained_add_snapshot(TrainedNetwork *trained, int presentations);

/* In a model file. */
void trained_save(const TrainedNetwork *trained, const Parameters *parameters, Host *host);
Status trained_load(TrainedNetwork *trained, Dataset *file);

/* Whether a run stores confusions, distances and its learning curve. */
bool is_detail_run(const Run *run);
