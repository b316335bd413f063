/* Which of some recordings an ear learnt from, and whose talkers it has heard. */
#pragma once

#include "cohort/ear/ear.h"
#include "cohort/recordings/source.h"

typedef struct {
  const Ear *ear;
  GArray *trained_on;
  GPtrArray *talkers;        /* beside it, folded */
  GHashTable *heard_talkers; /* likewise */
} Leaks;

Leaks leaks_create(const Ear *ear);
void leaks_clear(Leaks *leaks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Leaks, leaks_clear)

/* `talker` is "" if it is not known. */
void leaks_add(Leaks *leaks, const SoundFile *file, const char *talker);

/* Of a recording that was added, under whatever name the ear met it. */
bool leaks_trained_on(const Leaks *leaks, int index);
/* Once all are added: 1 if the ear knows the talker's name or any of their recordings, 0 if not,
   and NaN if the talker is not known. */
float leaks_heard_talker(const Leaks *leaks, int index);
