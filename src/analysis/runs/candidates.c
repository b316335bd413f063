#include "analysis/runs/candidates.h"

#include <math.h>

#include "analysis/runs/item_outputs.h"
#include "base/edits.h"
#include "base/text.h"

/* The outputs that list the candidates. */
typedef struct {
  const char *spelling, *homophones, *pronunciation, *frequency;
  bool frequency_is_log;
} Listing;

static Listing scored_listing(const Items *items) {
  const ResponseOutputs *outputs = &items->responses;
  return (Listing){outputs->word, outputs->homophones, outputs->pronunciation,
                   outputs->log_frequency, true};
}

static Listing item_listing(const Items *items) {
  return (Listing){items->spelling, items->other_spellings, items->label, items->frequency, false};
}

void candidates_need(const Items *items, GPtrArray *names) {
  const Listing listings[] = {scored_listing(items), item_listing(items)};
  for (size_t i = 0; i < G_N_ELEMENTS(listings); i++) {
    const Listing *listing = &listings[i];
    const char *const all[] = {listing->spelling, listing->homophones, listing->pronunciation,
                               listing->frequency};
    for (size_t n = 0; n < G_N_ELEMENTS(all); n++)
      if (all[n]) g_ptr_array_add(names, (char *)all[n]);
  }
}

/* NULL if there are none. */
static const char **texts_of(const Bundle *bundle, const char *name, size_t *count) {
  *count = 0;
  return name && bundle_count(bundle, name, 1) ? bundle_texts(bundle, name, count) : NULL;
}

static void sort_names(Candidates *self, const char **names) {
  g_autoptr(TextIndex) place_of = text_index_of(names);
  self->names = g_strdupv((char **)names);
  qsort(self->names, self->count, sizeof *self->names, text_compare);
  self->places = g_new0(int, self->count);
  for (int i = 0; i < self->count; i++) self->places[i] = text_index_find(place_of, self->names[i]);
}

/* What was never counted is taken to be half as frequent as the rarest that was. */
static void read_frequencies(Candidates *self, const Model *model, const Bundle *record,
                             Listing listing) {
  int stored = 0;
  g_autofree double *values = item_output_values(model, record, listing.frequency, &stored);
  double lowest = INFINITY;
  for (int i = 0; i < stored; i++) {
    if (!listing.frequency_is_log) values[i] = log(values[i]);
    if (isfinite(values[i])) lowest = fmin(lowest, values[i]);
  }
  if (stored != self->count || isinf(lowest)) return;
  self->log_frequencies = g_new(float, self->count);
  for (int i = 0; i < self->count; i++) {
    const double value = values[self->places[i]];
    self->log_frequencies[i] = (float)(isfinite(value) ? value : lowest - G_LN2);
  }
}

static void index_spellings(Candidates *self, const char **spellings, const Bundle *record,
                            Listing listing) {
  size_t listed = 0;
  g_autofree const char **homophones = texts_of(record, listing.homophones, &listed);
  self->by_spelling = spellings_create();
  self->has_homophones = g_new0(bool, self->count);
  for (int i = 0; i < self->count; i++) {
    const size_t place = self->places[i];
    g_auto(GStrv) others = g_strsplit(place < listed ? homophones[place] : "", "|", -1);
    spellings_add(self->by_spelling, spellings[place], i);
    for (char **other = others; *other; other++) spellings_add(self->by_spelling, *other, i);
    self->has_homophones[i] = others[0];
  }
}

static void number_phones(Candidates *self) {
  self->phone_of = text_index_create();
  self->phones = g_array_new(FALSE, FALSE, sizeof(int));
  self->starts = g_new0(int, self->count + 1);
  for (int i = 0; i < self->count; i++) {
    g_autofree char *text = g_strdup(self->names[i]);
    for (char *rest = text, *phone = NULL; (phone = text_token(&rest));)
      g_array_append_vals(self->phones, &(int){text_index_add(self->phone_of, phone)}, 1);
    self->starts[i + 1] = (int)self->phones->len;
  }
}

Candidates *candidates_of_run(const Results *results, const Bundle *record) {
  const Model *model = results->study->model;
  Listing listing = scored_listing(model->items);
  if (!listing.spelling || !bundle_count(record, listing.spelling, 1))
    listing = item_listing(model->items);
  size_t count = 0, pronounced = 0;
  g_autofree const char **spellings = listing.spelling
                                          ? texts_of(record, listing.spelling, &count)
                                          : texts_of(results->labels, model->items->axis, &count);
  g_autofree const char **pronunciations = texts_of(record, listing.pronunciation, &pronounced);
  if (!spellings || (pronunciations && pronounced != count)) return NULL;
  Candidates *self = g_new(Candidates, 1);
  *self = (Candidates){.count = (int)count, .has_phones = pronunciations};
  sort_names(self, pronunciations ? pronunciations : spellings);
  read_frequencies(self, model, record, listing);
  index_spellings(self, spellings, record, listing);
  if (self->has_phones) number_phones(self);
  return self;
}

void candidates_destroy(Candidates *self) {
  if (!self) return;
  g_strfreev(self->names);
  g_free(self->places);
  spellings_destroy(self->by_spelling);
  g_free(self->has_homophones);
  g_free(self->log_frequencies);
  text_index_destroy(self->phone_of);
  g_clear_pointer(&self->phones, g_array_unref);
  g_free(self->starts);
  g_free(self);
}

bool candidates_same(const Candidates *one, const Candidates *other) {
  if (!one || !other) return one == other;
  return g_strv_equal((const char *const *)one->names, (const char *const *)other->names);
}

void candidates_add_distances(const Candidates *self, const char *stimulus, float weight, int first,
                              int count, float *distances) {
  g_autofree char *text = g_strdup(stimulus);
  g_autofree int *sounds = g_new0(int, strlen(text) + 1);
  g_autofree int *row = g_new0(int, strlen(text) + 1);
  int sound_count = 0;
  for (char *rest = text, *sound = NULL; (sound = text_token(&rest));)
    sounds[sound_count++] = text_index_find(self->phone_of, sound);
  for (int i = 0; i < count; i++) {
    const int start = self->starts[first + i], length = self->starts[first + i + 1] - start;
    const int *phones = &g_array_index(self->phones, int, start);
    distances[i] += weight * (float)edit_distance(sounds, sound_count, phones, length, 1, row);
  }
}
