/* The listeners that hear the user's trials. Making them takes far longer than a trial does, so a
   loaded network keeps them for as long as its tests ask for the same ones. */
#pragma once

#include "cohort/listeners/listener.h"

typedef struct {
  Listener *model;
  Channel *channel; /* as the test has it; NULL unless the model has beliefs */
  Listener *ideal;  /* NULL unless it hears the test too */
} Audience;

/* Collective. `confusions` are the test's, or NULL. Destroy it even after a failure. */
Status audience_gather(CohortNetwork *network, const double *confusions, bool recorded,
                       Audience **audience);
void audience_destroy(Audience *audience);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Audience, audience_destroy)
