#include "cohort/words/vocabulary.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "base/text.h"
#include "cohort/run/draws.h"
#include "cohort/words/extra_words.h"
#include "cohort/words/priors.h"
#include "lexicon/ranking.h"

/* What decides a word's place, and its best-known spelling. */
typedef struct {
  double score, frequency;
  uint64_t hash;
  int entry;
} Standing;

static Status build(const Parameters *parameters, Assets *assets, Bundle *product) {
  g_autoptr(Lexicon) lexicon = lexicon_create();
  g_autofree double *scores = NULL;
  TRY(lexicon_read(parameters, assets, lexicon));
  TRY(ranking_score(parameters, assets, lexicon, &scores));
  const guint words = lexicon->pronunciations->len;
  g_autofree Standing *standings = g_new0(Standing, words);
  for (guint w = 0; w < words; w++) {
    standings[w] = (Standing){-INFINITY, NAN, hash_text(lexicon->pronunciations->pdata[w]), -1};
    bundle_add_text(product, "pronunciations", lexicon->pronunciations->pdata[w]);
  }
  for (guint e = 0; e < lexicon->entries->len; e++) {
    const Entry *entry = &g_array_index(lexicon->entries, Entry, e);
    Standing *standing = &standings[entry->word];
    if (standing->entry < 0 || scores[e] > standing->score)
      *standing = (Standing){scores[e], entry->frequency, standing->hash, (int)e};
    bundle_add_text(product, "spellings", entry->spelling);
    bundle_add_int(product, "entry_words", entry->word);
  }
  g_autofree const char **phones = lexicon_phone_list(lexicon);
  for (const char **phone = phones; *phone; phone++) bundle_add_text(product, "phones", *phone);
  bundle_add(product, "standings", standings, words * sizeof *standings);
  g_autofree double *counts = counts_of_pronunciations(
      lexicon, !text_listed("none scowl lexicon", parameter_text(parameters, "word_ranking")));
  bundle_add(product, "counts", counts, words * sizeof *counts);
  bundle_add(product, "tokens", lexicon->tokens->data, lexicon->tokens->len * sizeof(int));
  return PERCEPT_OK;
}

static const Recipe RECIPE = {"lexicon", LEXICON_KEYS, build};

Status vocabulary_prepare(const Parameters *parameters, Assets *assets) {
  TRY(assets_prepare(assets, &RECIPE, parameters));
  const size_t words =
      bundle_count(assets_get(assets, &RECIPE, parameters), "standings", sizeof(Standing));
  const Value *size = parameter(parameters, "lexicon_size");
  if (size->number > (double)words)
    return value_blame(size, BAD_INPUT("%s is more than the %zu distinct pronunciations in %s",
                                       size->text, words, parameter_text(parameters, "lexicon")));
  return extra_words_prepare(parameters, assets);
}

const char **vocabulary_phones(const Parameters *parameters, const Assets *assets) {
  return bundle_texts(assets_get(assets, &RECIPE, parameters), "phones", NULL);
}

GString *vocabulary_dictionary(const Parameters *parameters, const Assets *assets) {
  const Bundle *lexicon = assets_get(assets, &RECIPE, parameters);
  const int *words = bundle_get(lexicon, "entry_words", NULL);
  g_autofree const char **pronunciations = bundle_texts(lexicon, "pronunciations", NULL);
  g_autofree const char **spellings = bundle_texts(lexicon, "spellings", NULL);
  GString *lines = g_string_new(NULL);
  for (size_t e = 0; spellings[e]; e++) {
    g_string_append_c(g_string_append(lines, spellings[e]), '\t');
    g_string_append_c(g_string_append(lines, pronunciations[words[e]]), '\n');
  }
  return lines;
}

typedef struct {
  double score;
  uint64_t tie_breaker;
  int word;
  bool is_extra;
} Candidate;

static int better_first(const void *one, const void *other) {
  const Candidate *a = one, *b = other;
  if (a->score != b->score) return a->score > b->score ? -1 : 1;
  return (a->tie_breaker > b->tie_breaker) - (a->tie_breaker < b->tie_breaker);
}

/* The score of the word that comes `size`th. */
static double lowest_score_taken(const Standing *standings, size_t all, size_t size) {
  g_autofree double *scores = g_new(double, all);
  for (size_t w = 0; w < all; w++) scores[w] = standings[w].score;
  return gsl_stats_select(scores, 1, all, all - size);
}

/* The first `size` words of the lexicon in rank order, then those with a pronunciation in the
   NULL-ended list `also`. A word's tie_breaker depends on its pronunciation, so the order of the
   file's rows does not matter. */
static int *choose_words(const Bundle *lexicon, double size, const char *const *also, RunKey key,
                         int *count) {
  const Standing *standings = bundle_get(lexicon, "standings", NULL);
  size_t all = 0, candidates = 0;
  g_autofree const char **pronunciations = bundle_texts(lexicon, "pronunciations", &all);
  const size_t ranked_count = isnan(size) ? all : MIN((size_t)size, all);
  const double lowest = lowest_score_taken(standings, all, ranked_count);
  g_autoptr(TextIndex) extra = also && also[0] ? text_index_of(also) : NULL;
  g_autofree Candidate *ranked = g_new(Candidate, all);
  for (size_t w = 0; w < all; w++) {
    const bool is_extra = extra && text_index_find(extra, pronunciations[w]) >= 0;
    if (standings[w].score < lowest && !is_extra) continue;
    ranked[candidates++] =
        (Candidate){.score = standings[w].score,
                    .tie_breaker = random_stream(key, DRAW_LEXICON, standings[w].hash).state,
                    .word = (int)w,
                    .is_extra = is_extra};
  }
  qsort(ranked, candidates, sizeof *ranked, better_first);
  int *chosen = g_new0(int, candidates + 1);
  *count = 0;
  for (size_t c = 0; c < candidates; c++)
    if (c < ranked_count || ranked[c].is_extra) chosen[(*count)++] = ranked[c].word;
  return chosen;
}

static void select_tokens(Vocabulary *self, const Bundle *lexicon, const int *number_of) {
  const int *tokens = bundle_get(lexicon, "tokens", NULL);
  const size_t count = bundle_count(lexicon, "tokens", sizeof(int));
  bool after_left_out = false;
  for (size_t t = 0; t < count; t++) {
    const int word = tokens[t] == UTTERANCE_END ? UTTERANCE_END : number_of[tokens[t]];
    const bool left_out = word != tokens[t] && word == UTTERANCE_END;
    self->stretches_left_out += left_out && !after_left_out;
    after_left_out = left_out;
    g_array_append_val(self->tokens, word);
  }
}

static bool is_among(const TextIndex *folded_spellings, const char *spelling) {
  g_autofree char *folded = text_fold(spelling);
  return text_index_find(folded_spellings, folded) >= 0;
}

/* Of homophones, one that the study names stands for all. */
static void prefer_named_spellings(Vocabulary *self, const Parameters *parameters,
                                   const Assets *assets) {
  g_autoptr(TextIndex) named = extra_spellings(parameters, assets);
  for (int e = 0; named && e < self->entry_count; e++) {
    const char **word = &self->words[self->entry_words[e]];
    if (is_among(named, self->spellings[e]) && !is_among(named, *word)) *word = self->spellings[e];
  }
}

/* Points at the texts of the chosen words, which each process has at addresses of its own. Returns
   the number of each word of the lexicon, or UTTERANCE_END. */
static int *attach_texts(Vocabulary *self, const Bundle *lexicon) {
  const Standing *standings = bundle_get(lexicon, "standings", NULL);
  const int *entry_words = bundle_get(lexicon, "entry_words", NULL);
  size_t all = 0, entries = 0, phones = 0;
  g_autofree const char **pronunciations = bundle_texts(lexicon, "pronunciations", &all);
  g_autofree const char **spellings = bundle_texts(lexicon, "spellings", &entries);
  int *number_of = g_new0(int, all);
  for (size_t w = 0; w < all; w++) number_of[w] = UTTERANCE_END;

  self->phones = bundle_texts(lexicon, "phones", &phones);
  self->phone_count = (int)phones;
  self->words = g_new(const char *, self->word_count);
  self->pronunciations = g_new(const char *, self->word_count);
  self->spellings = g_new(const char *, entries);
  self->tokens = g_array_new(FALSE, FALSE, sizeof(int));
  for (int w = 0; w < self->word_count; w++) {
    const int index = self->lexicon_indexes[w];
    self->words[w] = spellings[standings[index].entry];
    self->pronunciations[w] = pronunciations[index];
    number_of[index] = w;
  }
  for (size_t e = 0; e < entries; e++)
    if (number_of[entry_words[e]] != UTTERANCE_END)
      self->spellings[self->entry_count++] = spellings[e];
  select_tokens(self, lexicon, number_of);
  return number_of;
}

static Vocabulary *select_words(const Parameters *parameters, const Assets *assets, double size,
                                const char *const *also, RunKey key) {
  const Bundle *lexicon = assets_get(assets, &RECIPE, parameters);
  const Standing *standings = bundle_get(lexicon, "standings", NULL);
  const int *entry_words = bundle_get(lexicon, "entry_words", NULL);
  Vocabulary *self = g_new0(Vocabulary, 1);
  self->lexicon_indexes = choose_words(lexicon, size, also, key, &self->word_count);
  g_autofree int *number_of = attach_texts(self, lexicon);
  self->frequencies = g_new(double, self->word_count);
  self->counts = g_new(double, self->word_count);
  const double *counts = bundle_get(lexicon, "counts", NULL);
  for (int w = 0; w < self->word_count; w++) {
    self->frequencies[w] = standings[self->lexicon_indexes[w]].frequency;
    self->counts[w] = counts[self->lexicon_indexes[w]];
  }
  self->entry_words = g_new(int, self->entry_count);
  for (int e = 0, kept = 0; kept < self->entry_count; e++)
    if (number_of[entry_words[e]] != UTTERANCE_END)
      self->entry_words[kept++] = number_of[entry_words[e]];
  (void)vocabulary_spell_out(self); /* the lexicon listed these very phones */
  return self;
}

Vocabulary *vocabulary_whole(const Parameters *parameters, const Assets *assets) {
  return select_words(parameters, assets, NAN, NULL, (RunKey){0, 0});
}

Vocabulary *vocabulary_of_run(const Parameters *parameters, const Assets *assets, RunKey key) {
  g_autofree const char **extra = extra_pronunciations(parameters, assets);
  Vocabulary *self =
      select_words(parameters, assets, parameter_real(parameters, "lexicon_size"), extra, key);
  prefer_named_spellings(self, parameters, assets);
  return self;
}

Status vocabulary_share(Topology *topology, const Parameters *parameters, const Assets *assets,
                        RunKey key, Vocabulary **shared) {
  const bool leads = topology_leads(topology);
  Vocabulary *self = leads ? vocabulary_of_run(parameters, assets, key) : g_new0(Vocabulary, 1);
  *shared = self;
  MPI_Bcast(&self->word_count, 1, MPI_INT, 0, topology->node);
  const size_t words = self->word_count, sounds = leads ? self->starts[words] : 0;
  const NodeArray arrays[] = {{&self->starts, (words + 1) * sizeof(int)},
                              {&self->sounds, sounds * sizeof(int)},
                              {&self->frequencies, words * sizeof(double)},
                              {&self->counts, words * sizeof(double)},
                              {&self->lexicon_indexes, words * sizeof(int)},
                              {&self->entry_words, self->entry_count * sizeof(int)}};
  TRY(shared_arrays_create(topology, arrays, G_N_ELEMENTS(arrays), &self->held));
  if (leads) return PERCEPT_OK;
  g_free(attach_texts(self, assets_get(assets, &RECIPE, parameters)));
  prefer_named_spellings(self, parameters, assets);
  return PERCEPT_OK;
}

Vocabulary *vocabulary_like(const Vocabulary *saved, const Parameters *parameters,
                            const Assets *assets, RunKey key) {
  Vocabulary *self = select_words(parameters, assets, parameter_real(parameters, "lexicon_size"),
                                  saved->pronunciations, key);
  for (int e = 0; e < self->entry_count; e++) {
    const int word = self->entry_words[e];
    if (word < saved->word_count && g_str_equal(self->spellings[e], saved->words[word]))
      self->words[word] = self->spellings[e];
  }
  return self;
}

char *pronunciation_spell_out(const char *pronunciation, const TextIndex *phones, GArray *sounds) {
  g_autofree char *copy = g_strdup(pronunciation);
  char *rest = copy;
  for (const char *label = text_token(&rest); label; label = text_token(&rest)) {
    const int phone = text_index_find(phones, label);
    if (phone < 0) return g_strdup(label);
    g_array_append_val(sounds, phone);
  }
  return NULL;
}

Status vocabulary_spell_out(Vocabulary *self) {
  g_autoptr(TextIndex) numbers = text_index_of(self->phones);
  g_autoptr(GArray) sounds = g_array_new(FALSE, FALSE, sizeof(int));
  self->starts = g_new0(int, self->word_count + 1);
  for (int w = 0; w < self->word_count; w++) {
    g_autofree char *lacking = pronunciation_spell_out(self->pronunciations[w], numbers, sounds);
    REQUIRE(!lacking, "unknown phone '%s' in '%s'", lacking, self->words[w]);
    self->starts[w + 1] = (int)sounds->len;
    REQUIRE(word_length(self, w) >= 1 && word_length(self, w) <= LONGEST_WORD, "'%s' has %d phones",
            self->words[w], word_length(self, w));
  }
  self->sounds = g_array_steal(sounds, NULL);
  return PERCEPT_OK;
}

void vocabulary_destroy(Vocabulary *self) {
  if (!self) return;
  if (self->tokens) g_array_unref(self->tokens);
  text_index_destroy(self->word_of);
  void *numbers[] = {self->starts, self->sounds,          self->frequencies,
                     self->counts, self->lexicon_indexes, self->entry_words};
  for (size_t i = 0; i < G_N_ELEMENTS(numbers) && !self->held; i++) g_free(numbers[i]);
  shared_rows_destroy(self->held);
  void *own[] = {self->phones, self->words, self->pronunciations, self->spellings, self};
  for (size_t i = 0; i < G_N_ELEMENTS(own); i++) g_free(own[i]);
}

bool word_begins_with(const Vocabulary *self, int word, int start) {
  return word_length(self, word) >= word_length(self, start) &&
         memcmp(self->sounds + self->starts[word], self->sounds + self->starts[start],
                word_length(self, start) * sizeof(int)) == 0;
}

bool vocabulary_sounds_alike(const Vocabulary *one, const Vocabulary *other) {
  if (one->word_count != other->word_count || !g_strv_equal(one->phones, other->phones))
    return false;
  for (int w = 0; w < one->word_count; w++)
    if (!g_str_equal(one->pronunciations[w], other->pronunciations[w])) return false;
  return true;
}

GPtrArray *vocabulary_homophones(const Vocabulary *self) {
  GPtrArray *joined = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_set_size(joined, self->word_count);
  for (int e = 0; e < self->entry_count; e++) {
    const int word = self->entry_words[e];
    if (g_str_equal(self->spellings[e], self->words[word])) continue;
    g_autofree char *before = joined->pdata[word];
    joined->pdata[word] =
        g_strconcat(before ? before : "", before ? "|" : "", self->spellings[e], NULL);
  }
  return joined;
}

TextIndex *vocabulary_by_pronunciation(const Vocabulary *self) {
  TextIndex *word_of = text_index_create();
  for (int word = 0; word < self->word_count; word++)
    text_index_set(word_of, self->pronunciations[word], word);
  return word_of;
}

int vocabulary_find(const char *spelling, const void *vocabulary) {
  Vocabulary *self = (Vocabulary *)vocabulary;
  if (!self->word_of) {
    self->word_of = text_index_create();
    for (int e = self->entry_count - 1; e >= 0; e--) {
      g_autofree char *folded = text_fold(self->spellings[e]);
      text_index_set(self->word_of, folded, self->entry_words[e]);
    }
  }
  return text_index_find(self->word_of, spelling);
}

/* The only phone that is this one in another of the IPA's spellings, or -1. */
static int find_respelt(const char *label, const char *const *phones) {
  g_autofree char *wanted = phone_plain(label);
  int found = -1;
  for (int p = 0; phones[p]; p++) {
    g_autofree char *plain = phone_plain(phones[p]);
    if (!g_str_equal(plain, wanted)) continue;
    if (found >= 0) return -1;
    found = p;
  }
  return found;
}

Status phone_find(const char *label, const void *phones, int *index) {
  *index = text_find(label, phones);
  if (*index < 0) *index = find_respelt(label, phones);
  if (*index >= 0) return PERCEPT_OK;
  g_autofree char *known = g_strjoinv(" ", (char **)phones);
  return BAD_INPUT("unknown phone '%s'; the lexicon has: %s", label, known);
}

int vocabulary_longest(const Vocabulary *vocabulary) {
  int longest = 0;
  for (int word = 0; word < vocabulary->word_count; word++)
    longest = MAX(longest, word_length(vocabulary, word));
  return longest;
}
