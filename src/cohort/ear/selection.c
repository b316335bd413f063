#include "cohort/ear/selection.h"

#include "cohort/ear/alignment.h"

enum { SLICE_FRAMES = 500 };
/* The bank gets this share of the speech up to a limit, and more to have enough of each phone. */
static const double BANK_SHARE = 0.06;
enum { MOST_BANK_FRAMES = 60000, WANTED_TOKENS = 16 };

typedef struct {
  int phone, count;
} Tally;

typedef struct {
  uint64_t place; /* in a random order that keeps the same words by other talkers together */
  Utterance *utterance;
  GArray *tallies;
} Candidate;

static void add_slices(const Recording *recording, int index, GArray *utterances) {
  Utterance slice = {.recording = index};
  for (int i = 0; i < recording->phone_count; i++) {
    const int begin = recording->phones[i].begin;
    if (begin - slice.first_frame >= SLICE_FRAMES &&
        recording->file.frames - begin >= SLICE_FRAMES / 2 && slice.phone_count) {
      slice.frames = begin - slice.first_frame;
      g_array_append_val(utterances, slice);
      slice = (Utterance){.recording = index, .first_frame = begin, .first_phone = i};
    }
    slice.phone_count++;
  }
  slice.frames = recording->file.frames - slice.first_frame;
  g_array_append_val(utterances, slice);
}

static void tally(GArray *tallies, int phone) {
  for (guint i = 0; i < tallies->len; i++) {
    Tally *known = &g_array_index(tallies, Tally, i);
    if (known->phone != phone) continue;
    known->count++;
    return;
  }
  const Tally first = {phone, 1};
  g_array_append_val(tallies, first);
}

static int occurrences(const int *phones, int length, int phone) {
  int count = 0;
  for (int i = 0; i < length; i++) count += phones[i] == phone;
  return count;
}

/* The tokens that every one of its pronunciations has. */
static void tally_word(GArray *tallies, const RecordedWord *word) {
  const Pronunciation *all = word->pronunciations;
  for (int i = 0; i < all->length; i++) {
    const int phone = all->phones[i], needed = occurrences(all->phones, i + 1, phone);
    bool certain = true;
    for (int p = 1; p < word->pronunciation_count; p++)
      certain &= occurrences(all[p].phones, all[p].length, phone) >= needed;
    if (certain) tally(tallies, phone);
  }
}

static Candidate candidate_of(const Recordings *recordings, Utterance *utterance) {
  const Recording *recording = &recordings->list[utterance->recording];
  Candidate candidate = {.utterance = utterance,
                         .tallies = g_array_new(FALSE, FALSE, sizeof(Tally))};
  for (int i = 0; i < utterance->phone_count; i++) {
    const int phone = recording->phones[utterance->first_phone + i].phone;
    if (phone != FOREIGN_PHONE) tally(candidate.tallies, phone);
  }
  candidate.place = utterance->first_frame;
  for (int w = 0; w < recording->word_count; w++) {
    candidate.place = hash_pair(candidate.place, hash_text(recording->words[w].spelling));
    if (!recording->phone_count) tally_word(candidate.tallies, &recording->words[w]);
  }
  return candidate;
}

static int by_place(const void *one, const void *other) {
  const Candidate *a = one, *b = other;
  if (a->place != b->place) return a->place < b->place ? -1 : 1;
  return (int)(a->utterance - b->utterance);
}

static void add_tallies(const GArray *tallies, int *counts) {
  for (guint i = 0; i < tallies->len; i++)
    counts[g_array_index(tallies, Tally, i).phone] += g_array_index(tallies, Tally, i).count;
}

static bool has_phone(const Candidate *candidate, int phone) {
  for (guint i = 0; i < candidate->tallies->len; i++)
    if (g_array_index(candidate->tallies, Tally, i).phone == phone) return true;
  return false;
}

/* Unless that would take more than half of some phone's tokens from the network. Returns the frames
   that it took. */
static int bank_if_spare(Selection *self, const Candidate *candidate) {
  if (candidate->utterance->for_bank) return 0;
  for (guint i = 0; i < candidate->tallies->len; i++) {
    const Tally own = g_array_index(candidate->tallies, Tally, i);
    const bool usable = self->tokens[own.phone] >= LEAST_PHONE_TOKENS;
    if (usable && 2 * (self->banked[own.phone] + own.count) > self->tokens[own.phone]) return 0;
  }
  candidate->utterance->for_bank = true;
  add_tallies(candidate->tallies, self->banked);
  return candidate->utterance->frames;
}

static int by_tokens(const void *one, const void *other, void *tokens) {
  return ((const int *)tokens)[*(const int *)one] - ((const int *)tokens)[*(const int *)other];
}

static void choose_bank(Selection *self, const Candidate *candidates, int phone_count,
                        double wanted_frames) {
  const Candidate *end = candidates + self->utterances->len;
  g_autofree int *rarest_first = g_new(int, phone_count);
  for (int phone = 0; phone < phone_count; phone++) rarest_first[phone] = phone;
  g_qsort_with_data(rarest_first, phone_count, sizeof(int), by_tokens, self->tokens);
  for (int i = 0; i < phone_count; i++) {
    const int phone = rarest_first[i];
    const int wanted = MIN(WANTED_TOKENS, self->tokens[phone] / LEAST_PHONE_TOKENS);
    for (const Candidate *next = candidates; next < end && self->banked[phone] < wanted; next++)
      if (has_phone(next, phone)) wanted_frames -= bank_if_spare(self, next);
  }
  for (const Candidate *next = candidates; next < end && wanted_frames > 0; next++)
    wanted_frames -= bank_if_spare(self, next);
}

static void list_utterances(Selection *self, const Recordings *recordings) {
  for (int r = 0; r < recordings->count; r++) {
    const Recording *recording = &recordings->list[r];
    if (recording->phone_count || recording->file.frames >= alignment_least_frames(recording))
      add_slices(recording, r, self->utterances);
    else if (self->too_short++ == 0)
      self->first_too_short = recording;
  }
}

Selection selection_of(const Recordings *recordings, int phone_count) {
  Selection self = {.utterances = g_array_new(FALSE, FALSE, sizeof(Utterance)),
                    .tokens = g_new0(int, phone_count),
                    .banked = g_new0(int, phone_count)};
  list_utterances(&self, recordings);
  const guint count = self.utterances->len;
  g_autofree Candidate *candidates = g_new(Candidate, count + 1);
  for (guint u = 0; u < count; u++) {
    candidates[u] = candidate_of(recordings, &g_array_index(self.utterances, Utterance, u));
    add_tallies(candidates[u].tallies, self.tokens);
  }
  qsort(candidates, count, sizeof *candidates, by_place);
  if (recordings->list->file.is_posteriors) {
    for (guint u = 0; u < count; u++) candidates[u].utterance->for_bank = true;
    memcpy(self.banked, self.tokens, phone_count * sizeof(int));
  } else {
    choose_bank(&self, candidates, phone_count,
                MIN(BANK_SHARE * (double)recordings->frames, MOST_BANK_FRAMES));
  }
  for (guint u = 0; u < count; u++) g_array_unref(candidates[u].tallies);
  return self;
}

void selection_clear(Selection *self) {
  g_clear_pointer(&self->utterances, g_array_unref);
  g_clear_pointer(&self->tokens, g_free);
  g_clear_pointer(&self->banked, g_free);
}
