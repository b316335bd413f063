#include "cohort/input/sequences.h"

#include <math.h>

#include "base/text.h"
#include "cohort/words/vocabulary.h"

/* Lets 0.33 three times over stand for the whole. */
static const double SHARE_TOLERANCE = 0.011;
/* In place of a phone, while a sound is being read. */
enum { NOISE = INT_MIN };

Sequences sequences_create(const char *const *phones) {
  return (Sequences){.phones = phones,
                     .sounds = g_array_new(FALSE, FALSE, sizeof(Sound)),
                     .ends = g_array_new(FALSE, FALSE, sizeof(int)),
                     .labels = g_ptr_array_new(),
                     .recorded = g_ptr_array_new_with_free_func(g_free),
                     .written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
}

void sequences_clear(Sequences *self) {
  g_clear_pointer(&self->sounds, g_array_unref);
  g_clear_pointer(&self->recorded, g_ptr_array_unref);
  g_clear_pointer(&self->ends, g_array_unref);
  g_clear_pointer(&self->labels, g_ptr_array_unref);
  g_clear_pointer(&self->written, g_hash_table_unref);
}

bool sequence_has_blend(const Sequences *self, int index) {
  const Range sounds = sequence_at(self, index);
  for (int at = sounds.first; at < sounds.first + sounds.count; at++)
    if (sound_at(self, at).mixture) return true;
  return false;
}

static void add_sound(Sequences *self, Sound sound, const char *blend) {
  g_array_append_val(self->sounds, sound);
  g_ptr_array_add(self->labels, (char *)(sound.mixture ? blend : self->phones[sound.phone]));
}

void sequences_add_phone(Sequences *self, int phone) {
  add_sound(self, (Sound){.phone = phone}, NULL);
}

void sequences_add_stretch(Sequences *self, Mixture *mixture) {
  g_ptr_array_add(self->recorded, mixture);
  add_sound(self, (Sound){.mixture = mixture}, self->phones[mixture->placement.phone]);
}

void sequences_replace(Sequences *self, int at, int phone) {
  g_array_index(self->sounds, Sound, at) = (Sound){.phone = phone};
  self->labels->pdata[at] = (char *)self->phones[phone];
}

void sequences_end(Sequences *self) {
  const int end = (int)self->sounds->len;
  g_array_append_val(self->ends, end);
}

Status sequences_find_phone(const Sequences *self, const char *label, int *phone) {
  *phone = text_find(label, self->phones);
  if (*phone >= 0) return PERCEPT_OK;
  g_autoptr(GString) unstressed = g_string_new(NULL);
  TRY(phone_append(&(PhoneRules){0}, label, unstressed));
  return phone_find(unstressed->len ? unstressed->str : label, self->phones, phone);
}

/* Where "?" is a phone, as in SAMPA, noise is "??". */
static Status read_phone(const Sequences *self, const char *label, int *phone) {
  *phone = NOISE;
  const char *noise = g_strv_contains(self->phones, "?") ? "??" : "?";
  return g_str_equal(label, noise) ? PERCEPT_OK : sequences_find_phone(self, label, phone);
}

/* Gives each phone an equal part of any noise, and frees the mixture as it was written. */
static Mixture *spread_noise(const Sequences *self, Mixture *written) {
  bool noisy = false;
  for (int i = 0; i < written->count; i++) noisy |= written->parts[i].phone == NOISE;
  if (!noisy) return written;
  const int phones = (int)g_strv_length((char **)self->phones);
  Mixture *spread = mixture_create(phones);
  for (int phone = 0; phone < phones; phone++) {
    spread->parts[phone].phone = phone;
    for (const PhoneShare *part = written->parts; part < written->parts + written->count; part++) {
      if (part->phone == NOISE) spread->parts[phone].share += part->share / (float)phones;
      if (part->phone == phone) spread->parts[phone].share += part->share;
    }
  }
  g_free(written);
  return spread;
}

/* Cuts ":0.3" from the end of a blend's part. NaN if there is no share. */
static double cut_share(char *part) {
  char *colon = strrchr(part, ':');
  double share = NAN;
  if (!colon || !text_to_number(g_strdelimit(colon + 1, ",", '.'), &share)) return NAN;
  *colon = '\0';
  return share;
}

static Status read_blend(const Sequences *self, const char *text, char **parts, Mixture *mixture) {
  const int count = mixture->count;
  float rest = 1;
  int without_share = 0;
  for (int i = 0; i < count; i++) {
    const double share = cut_share(parts[i]);
    REQUIRE(isnan(share) || (share >= 0 && share <= 1),
            "the share in the blend '%s' must be from 0 to 1", text);
    REQUIRE(parts[i][0], "the blend '%s' lacks a phone", text);
    TRY(read_phone(self, parts[i], &mixture->parts[i].phone));
    mixture->parts[i].share = (float)share;
    without_share += isnan(share) != 0;
    rest -= isnan(share) ? 0 : (float)share;
  }
  REQUIRE(rest > -SHARE_TOLERANCE && (without_share || rest < SHARE_TOLERANCE),
          "the shares in the blend '%s' add up to %.3g instead of 1", text, 1 - rest);
  for (int i = 0; i < count; i++)
    if (isnan(mixture->parts[i].share))
      mixture->parts[i].share = MAX(rest, 0) / (float)without_share;
  return PERCEPT_OK;
}

static Status read_sound(Sequences *self, const char *text) {
  if (!g_hash_table_contains(self->written, text)) {
    const bool blend = strchr(text + 1, '+') && !g_strv_contains(self->phones, text);
    g_auto(GStrv) parts = g_strsplit(text, "+", blend ? -1 : 1);
    g_autofree Mixture *read = mixture_create((int)g_strv_length(parts));
    read->parts[0].share = 1;
    TRY(blend ? read_blend(self, text, parts, read)
              : read_phone(self, text, &read->parts[0].phone));
    g_hash_table_insert(self->written, g_strdup(text), spread_noise(self, g_steal_pointer(&read)));
  }
  const char *label = NULL;
  const Mixture *known = NULL;
  g_hash_table_lookup_extended(self->written, text, (void **)&label, (void **)&known);
  add_sound(self, known->count > 1 ? (Sound){.mixture = known} : (Sound){known->parts[0].phone},
            label);
  return PERCEPT_OK;
}

Status sequences_read(Sequences *self, const char *text) {
  g_autofree char *copy = g_strdup(text);
  char *rest = copy;
  const guint first = self->sounds->len;
  for (const char *token = text_token(&rest); token; token = text_token(&rest))
    TRY(read_sound(self, token));
  const guint length = self->sounds->len - first;
  REQUIRE(length, "there is nothing to hear");
  REQUIRE(length <= LONGEST_SEQUENCE, "a sequence of %u phones is over the limit of %d", length,
          LONGEST_SEQUENCE);
  sequences_end(self);
  return PERCEPT_OK;
}

void sequences_add_part(Sequences *self, const Sequences *other, Range sounds) {
  for (int at = sounds.first; at < sounds.first + sounds.count; at++)
    add_sound(self, sound_at(other, at), other->labels->pdata[at]);
  sequences_end(self);
}

static int by_phones(const void *one, const void *other, void *sequences) {
  const Range a = sequence_at(sequences, *(const int *)one),
              b = sequence_at(sequences, *(const int *)other);
  for (int i = 0; i < MIN(a.count, b.count); i++) {
    const int difference =
        sound_at(sequences, a.first + i).phone - sound_at(sequences, b.first + i).phone;
    if (difference) return difference;
  }
  return a.count - b.count;
}

Sequences sequences_sorted(const Sequences *self, int *places) {
  g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(int));
  for (int s = 0; s < sequence_count(self); s++) g_array_append_val(order, s);
  g_array_sort_with_data(order, by_phones, (void *)self);
  Sequences sorted = sequences_create(self->phones);
  for (int place = 0; place < sequence_count(self); place++) {
    places[g_array_index(order, int, place)] = place;
    sequences_add_part(&sorted, self, sequence_at(self, g_array_index(order, int, place)));
  }
  return sorted;
}

Range sequences_next(const Sequences *self, int first, int most_sounds, Range *sounds) {
  Range taken = {first, 1};
  *sounds = sequence_at(self, first);
  for (int s = first + 1; s < sequence_count(self); s++) {
    const int length = sequence_at(self, s).count;
    if (sounds->count + length > most_sounds) break;
    sounds->count += length;
    taken.count++;
  }
  return taken;
}

char *sequence_text(const Sequences *self, int index) {
  const Range sounds = sequence_at(self, index);
  GString *text = g_string_new(NULL);
  for (int i = 0; i < sounds.count; i++)
    g_string_append_printf(text, "%s%s", i ? " " : "",
                           (char *)self->labels->pdata[sounds.first + i]);
  return g_string_free(text, FALSE);
}
