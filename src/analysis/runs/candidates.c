#include "analysis/runs/candidates.h"

#include <math.h>

#include "analysis/runs/item_outputs.h"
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

static GStrv texts_of(const Bundle *bundle, const char *name) {
  g_autofree const char **texts = name ? bundle_texts(bundle, name, NULL) : NULL;
  return texts && texts[0] ? g_strdupv((char **)texts) : NULL;
}

/* What was never counted is taken to be half as frequent as the rarest that was. */
static float *log_frequencies(const Model *model, const Bundle *record, Listing listing,
                              int count) {
  int stored = 0;
  g_autofree double *values = item_output_values(model, record, listing.frequency, &stored);
  double lowest = INFINITY;
  for (int i = 0; i < stored; i++) {
    if (!listing.frequency_is_log) values[i] = log(values[i]);
    if (isfinite(values[i])) lowest = fmin(lowest, values[i]);
  }
  if (stored != count || isinf(lowest)) return NULL;
  float *logs = g_new(float, count);
  for (int i = 0; i < count; i++)
    logs[i] = (float)(isfinite(values[i]) ? values[i] : lowest - G_LN2);
  return logs;
}

static void index_spellings(Candidates *self, GStrv homophones) {
  const int listed = homophones ? (int)g_strv_length(homophones) : 0;
  self->by_spelling = spellings_create();
  self->has_homophones = g_new0(bool, self->count);
  for (int i = 0; i < self->count; i++) {
    g_auto(GStrv) others = g_strsplit(i < listed ? homophones[i] : "", "|", -1);
    spellings_add(self->by_spelling, self->spellings[i], i);
    for (char **other = others; *other; other++) spellings_add(self->by_spelling, *other, i);
    self->has_homophones[i] = others[0];
  }
}

static void number_phones(Candidates *self) {
  self->phone_of = text_index_create();
  self->phones = g_array_new(FALSE, FALSE, sizeof(int));
  self->starts = g_new0(int, self->count + 1);
  for (int i = 0; i < self->count; i++) {
    g_autofree char *text = g_strdup(self->pronunciations[i]);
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
  g_autoptr(Candidates) self = g_new0(Candidates, 1);
  self->spellings = listing.spelling ? texts_of(record, listing.spelling)
                                     : texts_of(results->labels, model->items->axis);
  self->pronunciations = texts_of(record, listing.pronunciation);
  if (!self->spellings) return NULL;
  self->count = (int)g_strv_length(self->spellings);
  if (self->pronunciations && (int)g_strv_length(self->pronunciations) != self->count) return NULL;
  self->log_frequencies = log_frequencies(model, record, listing, self->count);
  g_auto(GStrv) homophones = texts_of(record, listing.homophones);
  index_spellings(self, homophones);
  if (self->pronunciations) number_phones(self);
  return g_steal_pointer(&self);
}

void candidates_destroy(Candidates *self) {
  if (!self) return;
  spellings_destroy(self->by_spelling);
  g_strfreev(self->spellings);
  g_free(self->has_homophones);
  g_strfreev(self->pronunciations);
  g_free(self->log_frequencies);
  text_index_destroy(self->phone_of);
  g_clear_pointer(&self->phones, g_array_unref);
  g_free(self->starts);
  g_free(self);
}

static bool same_texts(GStrv one, GStrv other) {
  return one && other ? g_strv_equal((const char *const *)one, (const char *const *)other)
                      : one == other;
}

bool candidates_same(const Candidates *one, const Candidates *other) {
  if (!one || !other) return one == other;
  return same_texts(one->spellings, other->spellings) &&
         same_texts(one->pronunciations, other->pronunciations);
}

/* Levenshtein's, with `row` as room for one more than the sounds. */
static int edit_distance(const int *sounds, int sound_count, const int *phones, int phone_count,
                         int *row) {
  for (int s = 0; s <= sound_count; s++) row[s] = s;
  for (int p = 0; p < phone_count; p++) {
    int diagonal = row[0]++;
    for (int s = 0; s < sound_count; s++) {
      const int replaced = diagonal + (sounds[s] != phones[p]);
      diagonal = row[s + 1];
      row[s + 1] = MIN(replaced, MIN(diagonal, row[s]) + 1);
    }
  }
  return row[sound_count];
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
    distances[i] += weight * (float)edit_distance(sounds, sound_count, phones, length, row);
  }
}
