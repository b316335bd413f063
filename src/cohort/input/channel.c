#include "cohort/input/channel.h"

#include <math.h>

#include "cohort/input/confusions.h"
#include "cohort/input/mishearing.h"

Channel *channel_create(const double *chances, int phones, double deletion, double insertion) {
  Channel *self = g_new(Channel, 1);
  *self = (Channel){.phones = phones,
                    .chances = g_memdup2(chances, (size_t)phones * phones * sizeof(double)),
                    .totals = mishearing_totals(chances, phones),
                    .deletion = deletion,
                    .insertion = insertion};
  return self;
}

Channel *channel_in_test(const Channel *trained, const double *confusions) {
  g_autofree double *chances = mishearing_in_test(trained->chances, confusions, trained->phones);
  return channel_create(chances, trained->phones, trained->deletion, trained->insertion);
}

void channel_destroy(Channel *self) {
  if (!self) return;
  g_free(self->chances);
  g_free(self->totals);
  g_free(self);
}

static void fill_gap(const Channel *self, Random *random, GArray *heard) {
  while (random_uniform(random) < self->insertion) {
    const int phone = random_below(random, self->phones);
    g_array_append_val(heard, phone);
  }
}

bool channel_transmit(const Channel *self, const int *phones, int length, Random *random,
                      GArray *heard) {
  g_array_set_size(heard, 0);
  while (heard->len == 0) {
    for (int i = 0; i < length; i++) {
      fill_gap(self, random, heard);
      if (random_uniform(random) < self->deletion) continue;
      const int phone = confusions_hear(self->totals, self->phones, phones[i], random);
      g_array_append_val(heard, phone);
    }
    fill_gap(self, random, heard);
  }
  return (int)heard->len != length || memcmp(heard->data, phones, length * sizeof(int)) != 0;
}

double channel_log_nonempty(const Channel *self, int length) {
  return log1p(-pow(1 - self->insertion, length + 1) * pow(self->deletion, length));
}
