/* What happens to a word's phones on their way to a graded listener.

   A word of n phones has n + 1 gaps: one before each phone, and one after the last. In each gap, a
   phone that is drawn evenly from all is added with the chance `insertion`, and then another with
   the same chance, and so on. Each of the word's own phones is dropped with the chance `deletion`,
   and otherwise heard as its row of `chances` says. A token with no phones is drawn again. */
#pragma once

#include "base/random.h"

typedef struct {
  int phones;
  double *chances; /* phones x phones, the spoken one slowest */
  double *totals;  /* the running totals of each row */
  double deletion, insertion;
} Channel;

/* It copies the chances. */
Channel *channel_create(const double *chances, int phones, double deletion, double insertion);
/* A copy, with the rows of a test's confusions (as in confusions.h, or NULL) in their place. */
Channel *channel_in_test(const Channel *trained, const double *confusions);
void channel_destroy(Channel *channel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Channel, channel_destroy)

/* Replaces `heard`, an array of int, with a token of a word. Returns whether they differ. */
bool channel_transmit(const Channel *channel, const int *phones, int length, Random *random,
                      GArray *heard);
/* The log of the chance that the first draw of a token has any phones. */
double channel_log_nonempty(const Channel *channel, int length);
