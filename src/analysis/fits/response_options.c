#include "analysis/fits/response_options.h"

#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "kernels/kernels.h"

G_STATIC_ASSERT(TERM_FIRST_ROLE + MOST_CHOICE_ROLES <= MOST_TERMS);

typedef struct {
  const Responses *responses;
  const CellScores *scores;
  const Candidates *candidates;
  const GPtrArray *roles;
  const Items *items;
  ResponseOptions *options;
  const ItemOptions *shared; /* the rows that items have unless they need their own */
} Joiner;

static float *new_row(const Joiner *self) {
  float *row = aligned_new(float, self->options->width);
  g_ptr_array_add(self->options->rows, row);
  return row;
}

static const ItemScores *scores_of(const Joiner *self, const ItemOptions *item) {
  return self->scores->items->pdata[item - self->options->items];
}

/* The candidates of that spelling, or NULL. */
static const GArray *spelt(const Joiner *self, const char *word) {
  return self->candidates ? spellings_find(self->candidates->by_spelling, word) : NULL;
}

/* A row's response, without any punctuation that was typed around a word. */
static char *answer_of(const Joiner *self, int row) {
  const char *typed = responses_answer(self->responses, row);
  g_autoptr(GPtrArray) words = spelt(self, typed) ? NULL : text_words(typed);
  return g_strdup(words && words->len == 1 && spelt(self, words->pdata[0]) ? words->pdata[0]
                                                                           : typed);
}

static int number_at(const GArray *numbers, guint index) {
  return g_array_index(numbers, int, index);
}

static void find_items(const Joiner *self) {
  g_autoptr(Spellings) labels = spellings_create();
  for (guint i = 0; i < self->scores->items->len; i++)
    spellings_add(labels, ((ItemScores *)self->scores->items->pdata[i])->label, (int)i);
  for (int row = 0; row < self->responses->rows; row++) {
    const GArray *found = spellings_find(labels, responses_item(self->responses, row));
    Match *match = &self->options->matches[row];
    if (found && found->len == 1) match->item = &self->options->items[number_at(found, 0)];
    if (!responses_answer(self->responses, row)[0]) match->fate = BLANK;
    if (!match->item) match->fate = WITHOUT_TRIAL;
  }
}

static bool sound_alike(const Joiner *self, const char *one, const char *other) {
  const GArray *ones = spelt(self, one), *others = spelt(self, other);
  for (guint i = 0; ones && i < ones->len; i++)
    for (guint j = 0; others && j < others->len; j++)
      if (number_at(ones, i) == number_at(others, j)) return true;
  return false;
}

/* The roles that an answer names: by their word or else by a homophone of it, or by their name. */
static GArray *roles_named(const Joiner *self, const ItemScores *item, const char *answer) {
  enum { BY_WORD, BY_SOUND, BY_ROLE, WAYS };
  GArray *roles = g_array_new(FALSE, FALSE, sizeof(int));
  for (int way = 0; way < WAYS && !roles->len; way++)
    for (int role = 0; role < (int)self->roles->len; role++) {
      const char *word = item->role_words[role];
      if (!word) continue;
      const bool named =
          way == BY_SOUND
              ? sound_alike(self, answer, word)
              : text_same_folded(answer, way == BY_WORD ? word : self->roles->pdata[role]);
      if (named) g_array_append_val(roles, role);
    }
  return roles;
}

/* Returns the first row whose response is none of its item's roles, or -1. */
static int match_roles(const Joiner *self) {
  for (int row = 0; row < self->responses->rows; row++) {
    Match *match = &self->options->matches[row];
    if (match->fate != FITTED) continue;
    g_autofree char *answer = answer_of(self, row);
    GArray *roles = roles_named(self, scores_of(self, match->item), answer);
    g_ptr_array_add(self->options->lists, roles);
    match->options = roles;
    if (!roles->len) return row;
  }
  return -1;
}

static Status match_candidates(const Joiner *self, int stray_row) {
  const Responses *responses = self->responses;
  const char *key = self->items->responses.scores_key;
  REQUIRE(!self->scores->lacks_scores || stray_row < 0,
          "%s:%d: '%s' is none of the words of the item '%s', so the responses are open. Those "
          "need every word's score: run the study with %s: yes",
          responses->table->path, table_line(responses->table, stray_row),
          responses_answer(responses, stray_row), responses_item(responses, stray_row), key);
  REQUIRE(!self->scores->lacks_scores,
          "responses need the score of every %s on each trial: run the study with %s: yes",
          items_noun(self->items), key);
  REQUIRE(self->candidates, "the runs of one cell learnt different words, so their scores cannot "
                            "be averaged; for open responses, give all runs the same lexicon");
  for (int row = 0; row < responses->rows; row++) {
    g_autofree char *answer = answer_of(self, row);
    self->options->matches[row].options = spelt(self, answer);
  }
  return PERCEPT_OK;
}

/* The mean over the item's trials, for the `count` candidates from `first`. */
static void add_distances(const Joiner *self, const ItemScores *item, int first, int count,
                          float *distances) {
  GHashTableIter stimuli;
  g_hash_table_iter_init(&stimuli, item->stimuli);
  for (void *stimulus = NULL, *trials = NULL; g_hash_table_iter_next(&stimuli, &stimulus, &trials);)
    candidates_add_distances(self->candidates, stimulus, (float)GPOINTER_TO_INT(trials), first,
                             count, distances);
  for (int i = 0; i < count; i++) distances[i] /= (float)item->trials;
}

/* Of a spelling's pronunciations, the nearest to the stimulus. */
static int nearest(const Joiner *self, const ItemScores *item, const GArray *forms, float *least) {
  int best = number_at(forms, 0);
  *least = self->candidates->has_phones ? INFINITY : 0;
  for (guint i = 0; self->candidates->has_phones && i < forms->len; i++) {
    float distance = 0;
    add_distances(self, item, number_at(forms, i), 1, &distance);
    if (distance >= *least) continue;
    *least = distance;
    best = number_at(forms, i);
  }
  return best;
}

/* The spoken word is the pronunciation that was presented, and its others too. But another that has
   a homophone stays a way of being wrong: "red" for "read", if that was said as "reed". */
static void offer_candidates(const Joiner *self, const ItemScores *scores, ItemOptions *item) {
  if (self->candidates->has_phones) {
    float *distances = new_row(self);
    add_distances(self, scores, 0, self->candidates->count, distances);
    item->terms[TERM_DISTANCE] = distances;
  }
  const GArray *forms = spelt(self, scores->spoken);
  if (!forms) return;
  float *right = memcpy(new_row(self), item->barred, self->options->width * sizeof(float));
  right[nearest(self, scores, forms, &(float){0})] = 1;
  for (guint i = 0; i < forms->len; i++)
    if (!self->candidates->has_homophones[number_at(forms, i)]) right[number_at(forms, i)] = 1;
  item->terms[TERM_SPOKEN] = item->right = right;
}

/* The spoken word has a role, and so needs no other term. */
static void offer_roles(const Joiner *self, const ItemScores *scores, ItemOptions *item) {
  float *barred = new_row(self), *right = new_row(self);
  float *distances = new_row(self), *frequencies = new_row(self);
  for (int role = 0; role < MOST_CHOICE_ROLES; role++) {
    const char *word = scores->role_words[role];
    barred[role] = !word || scores->unlearnt[role] ? 1 : 0;
    right[role] = word && g_str_equal(word, scores->spoken) ? 1 : barred[role];
    if (right[role] > barred[role]) item->right = right;
    const GArray *forms = word ? spelt(self, word) : NULL;
    if (!forms) continue;
    const int candidate = nearest(self, scores, forms, &distances[role]);
    if (self->candidates->log_frequencies)
      frequencies[role] = self->candidates->log_frequencies[candidate];
  }
  item->barred = barred;
  item->terms[TERM_DISTANCE] = distances;
  item->terms[TERM_FREQUENCY] = frequencies;
}

static ItemOptions shared_rows(const Joiner *self) {
  const ResponseOptions *options = self->options;
  float *zeros = new_row(self), *barred = new_row(self), *frequencies = new_row(self);
  ItemOptions shared = {.barred = barred};
  for (int term = 0; term < MOST_TERMS; term++) shared.terms[term] = zeros;
  for (int term = TERM_FIRST_ROLE; term < options->term_count; term++) {
    float *marked = new_row(self);
    marked[term - TERM_FIRST_ROLE] = 1;
    shared.terms[term] = marked;
  }
  if (options->among_roles) return shared;
  for (int i = self->candidates->count; i < options->width; i++) barred[i] = 1;
  if (self->candidates->log_frequencies)
    memcpy(frequencies, self->candidates->log_frequencies, self->candidates->count * sizeof(float));
  shared.terms[TERM_FREQUENCY] = frequencies;
  return shared;
}

static void describe_item(const Joiner *self, ItemOptions *item) {
  const ItemScores *scores = scores_of(self, item);
  const bool among_roles = self->options->among_roles;
  const ScoreRows *rows = among_roles ? &scores->of_roles : &scores->of_candidates;
  const GArray *forms = spelt(self, scores->spoken);
  *item = *self->shared;
  item->label = scores->label;
  item->held_out_with = forms ? g_strdup(self->candidates->names[number_at(forms, 0)])
                              : text_fold(scores->spoken[0] ? scores->spoken : scores->label);
  for (int r = 0; r < SCORE_ROWS; r++)
    if (rows->rows[r]) item->terms[r] = rows->rows[r];
  (among_roles ? offer_roles : offer_candidates)(self, scores, item);
}

static bool offers_several(const float *barred, int width) {
  int options = 0;
  for (int i = 0; i < width && options < 2; i++) options += barred[i] == 0;
  return options > 1;
}

static void judge(const ResponseOptions *options, Match *match) {
  const ItemOptions *item = match->item;
  bool is_offered = false, is_right = false;
  for (guint i = 0; match->options && i < match->options->len; i++) {
    const int option = number_at(match->options, i);
    if (item->barred[option] != 0) continue;
    is_offered = true;
    is_right |= item->right && item->right[option] != 0;
  }
  if (!offers_several(item->barred, options->width)) match->fate = WITHOUT_CHOICE;
  if (!is_offered) match->fate = NOT_LEARNT;
  match->is_wrong = item->right && !is_right && offers_several(item->right, options->width);
}

Status response_options_find(const Responses *responses, const CellScores *scores,
                             const GPtrArray *roles, const Items *items, ResponseOptions *options) {
  *options =
      (ResponseOptions){.has_ideal = !scores->lacks_ideal,
                        .items = g_new0(ItemOptions, scores->items->len + 1),
                        .item_count = (int)scores->items->len,
                        .matches = g_new0(Match, responses->rows),
                        .rows = g_ptr_array_new_with_free_func(g_free),
                        .lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
  Joiner self = {responses, scores, scores->candidates, roles, items, options, NULL};
  find_items(&self);
  bool has_competitors = false;
  for (guint i = 0; i < scores->items->len; i++) {
    const ItemScores *item = scores->items->pdata[i];
    for (guint role = 0, words = 0; role < roles->len; role++)
      has_competitors |= item->role_words[role] && ++words > 1;
  }
  const int stray_row = has_competitors ? match_roles(&self) : -1;
  options->among_roles = (has_competitors && stray_row < 0) || !scores->items->len;
  if (!options->among_roles) TRY(match_candidates(&self, stray_row));
  options->width =
      options->among_roles ? MOST_CHOICE_ROLES : round_up(scores->candidates->count, LANES);
  options->term_count = TERM_FIRST_ROLE + (options->among_roles ? (int)roles->len : 0);
  const ItemOptions shared = shared_rows(&self);
  self.shared = &shared;
  for (int i = 0; i < options->item_count; i++) describe_item(&self, &options->items[i]);
  for (int row = 0; row < responses->rows; row++)
    if (options->matches[row].fate == FITTED) judge(options, &options->matches[row]);
  return PERCEPT_OK;
}

void response_options_clear(ResponseOptions *self) {
  for (int i = 0; i < self->item_count; i++) g_free(self->items[i].held_out_with);
  g_free(self->items);
  g_free(self->matches);
  g_clear_pointer(&self->rows, g_ptr_array_unref);
  g_clear_pointer(&self->lists, g_ptr_array_unref);
}
