#include "cohort/measures/audience.h"

#include <inttypes.h>

#include "cohort/listeners/hearing.h"

static void audience_clear(void *audience) {
  Audience *self = audience;
  listener_destroy(self->ideal);
  channel_destroy(self->channel);
  listener_destroy(self->model);
}

void audience_destroy(Audience *self) {
  if (self) g_rc_box_release_full(self, audience_clear);
}

static Status create(CohortNetwork *network, const double *confusions, bool recorded,
                     Audience **created) {
  Audience *self = g_rc_box_new0(Audience);
  *created = self;
  TRY(listener_create(network, &self->model));
  if (!self->model->has_beliefs) return PERCEPT_OK;
  self->channel = channel_in_test(network->channel, confusions);
  if (!ideal_hears_the_test(network)) return PERCEPT_OK;
  return ideal_listener_create(network, recorded ? NULL : self->channel, &self->ideal);
}

/* All that the listeners depend on. The vocabulary is replaced if it rejoins its lexicon. */
static char *describe(const CohortNetwork *network, const double *confusions, bool recorded) {
  const TestOptions *test = &network->options.test;
  const size_t phones = network->vocabulary->phone_count;
  const uint64_t confused =
      confusions ? hash_bytes(confusions, phones * phones * sizeof(double)) : 0;
  return g_strdup_printf("audience %p %a %a %a %d %" PRIu64 " %" PRIu64,
                         (void *)network->vocabulary, test->frequency_weight, test->lesion,
                         test->noise, recorded, confused, network->run->steady_key.seed);
}

Status audience_gather(CohortNetwork *network, const double *confusions, bool recorded,
                       Audience **audience) {
  Assets *lasting = network->run->lasting;
  if (!lasting) return create(network, confusions, recorded, audience);
  g_autofree char *name = describe(network, confusions, recorded);
  Audience *kept = assets_cached(lasting, name);
  if (kept) {
    *audience = g_rc_box_acquire(kept);
    return kept->model->has_beliefs ? PERCEPT_OK : network_set_thresholds(network);
  }
  assets_cache(lasting, NULL, NULL, NULL);
  TRY(create(network, confusions, recorded, audience));
  assets_cache(lasting, name, g_rc_box_acquire(*audience), (GDestroyNotify)audience_destroy);
  return PERCEPT_OK;
}
