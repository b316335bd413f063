/* Rank 0's side of the farm: hands out jobs and stores what comes back. It runs whenever rank 0's
   own run polls.

   Jobs go in waves, one for each group size. In a wave, each group's first rank is its leader. */
#pragma once

#include "farm/agenda.h"
#include "farm/mailbox.h"

/* The group of `rank`: consecutive ranks, with any left over spread among the groups. */
static inline int wave_group(int rank, int ranks, int group_size) {
  return (int)((int64_t)rank * (ranks / group_size) / ranks);
}

typedef struct Coordinator Coordinator;

/* The arguments must outlive the coordinator. */
Coordinator *coordinator_create(Agenda *agenda, Mailbox *mailbox, int ranks);
void coordinator_destroy(Coordinator *coordinator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Coordinator, coordinator_destroy)

/* The group size of the next wave, largest first; 0 when none is left or the job is stopping. */
int coordinator_next_wave(Coordinator *coordinator, bool only_coordinate);
/* The next job for rank 0's own group, or -1. */
int coordinator_take(Coordinator *coordinator);
void coordinator_handle(Coordinator *coordinator, const Message *message);
/* Handles what has arrived. `own_fraction` is how far rank 0's run is. */
void coordinator_poll(Coordinator *coordinator, double own_fraction);
/* Whether every rank has reported; coordinator_end_wave then releases them. */
bool coordinator_wave_done(const Coordinator *coordinator);
void coordinator_end_wave(Coordinator *coordinator);
Bundle *coordinator_load_piece(Coordinator *coordinator, int job, int index);

bool coordinator_stopping(const Coordinator *coordinator);
/* The first failure, which becomes the current error message. */
Status coordinator_status(const Coordinator *coordinator);
/* Rank-seconds that were spent waiting for jobs while some remained. */
double coordinator_idle_seconds(const Coordinator *coordinator);
