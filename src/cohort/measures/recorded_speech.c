#include "cohort/measures/recorded_speech.h"

#include "base/edits.h"
#include "cohort/input/playlist.h"
#include "cohort/listeners/parse.h"
#include "cohort/measures/leaks.h"
#include "cohort/recordings/recordings.h"

/* Recordings that the ear learnt from are not played. */
static Status list_tests(Playlist *playlist, const Recordings *corpus, Leaks *leaks) {
  for (int r = 0; r < corpus->count; r++)
    leaks_add(leaks, &corpus->list[r].file, corpus->list[r].talker);
  for (int r = 0; r < corpus->count; r++) {
    if (leaks_trained_on(leaks, r)) continue;
    TRY(playlist_add(playlist, &corpus->list[r].file, NO_OWN_MASKER));
    bundle_add_int(playlist->list, "tested", r);
    bundle_add_float(playlist->list, "heard_talker", leaks_heard_talker(leaks, r));
  }
  return PERCEPT_OK;
}

static Status read_corpus(const Parameters *parameters, Assets *assets, Bundle *product) {
  const Value *value = parameter(parameters, "test_corpus");
  g_autoptr(Ear) ear = NULL;
  TRY(ear_preview(parameters, assets, &ear));
  TRY(recordings_read(parameters, assets, value, FOR_TESTING, product));
  g_auto(Recordings) corpus = recordings_of(product);
  g_autoptr(Bundle) list = bundle_create();
  g_auto(Playlist) playlist = {parameters, assets, ear, list};
  g_auto(Leaks) leaks = leaks_create(ear);
  TRY(value_blame(value, list_tests(&playlist, &corpus, &leaks)));
  const int tested = playlist_count(list);
  if (!tested)
    return value_blame(value, BAD_INPUT("the ear learnt from all of it, so it is no test"));
  if (tested < corpus.count)
    assets_warn(assets, "%s: recordings that the ear learnt from are left out: %d of %d.",
                value->text, corpus.count - tested, corpus.count);
  bundle_add_all(product, list);
  return PERCEPT_OK;
}

static const Recipe RECIPE = {"recorded speech", LEXICON_KEYS " test_corpus " PLAYLIST_KEYS,
                              read_corpus};

Status recorded_speech_prepare(const Parameters *parameters, Assets *assets) {
  if (!ear_wanted(parameters) || parameter_is(parameters, "test_corpus", "none")) return PERCEPT_OK;
  return assets_prepare(assets, &RECIPE, parameters);
}

static bool sounds_so(const RecordedWord *spoken, const int *phones, int length) {
  for (int p = 0; p < spoken->pronunciation_count; p++)
    if (spoken->pronunciations[p].length == length &&
        !memcmp(spoken->pronunciations[p].phones, phones, length * sizeof(int)))
      return true;
  return false;
}

/* The first place in the utterance of a word that sounds so, or -1. */
static int place_of(const Recording *recording, const int *phones, int length) {
  for (int place = 0; place < recording->word_count; place++)
    if (sounds_so(&recording->words[place], phones, length)) return place;
  return -1;
}

typedef struct {
  double words, named, errors;
} Tally;

/* `parse` has a value for each of the utterance's sounds. */
static Tally score_utterance(const Vocabulary *vocabulary, const Recording *recording,
                             const int *parse, int sounds) {
  const int count = recording->word_count;
  g_autofree int *spoken = g_new0(int, count + 1), *row = g_new(int, count + 1);
  for (int place = 0; place < count; place++) {
    const RecordedWord *word = &recording->words[place];
    const Pronunciation *first = word->pronunciations;
    spoken[place] =
        word->pronunciation_count ? place_of(recording, first->phones, first->length) : place;
  }
  g_autofree int *found = g_new0(int, sounds);
  int found_count = 0;
  for (const int *word = parse; word < parse + sounds; word++) {
    if (*word < 0) continue;
    const int place =
        place_of(recording, word_phones(vocabulary, *word), word_length(vocabulary, *word));
    found[found_count++] = place < 0 ? -1 : spoken[place];
  }
  /* Where a change costs a drop and an addition, the words that cost nothing are those in common.
   */
  const int unshared = edit_distance(spoken, count, found, found_count, 2, row);
  return (Tally){.words = count,
                 .named = (count + found_count - unshared) / 2.0,
                 .errors = edit_distance(spoken, count, found, found_count, 1, row)};
}

static void tally_add(Tally *sum, Tally more) {
  sum->words += more.words;
  sum->named += more.named;
  sum->errors += more.errors;
}

Status recorded_speech_test(CohortNetwork *network, Bundle *record) {
  const Bundle *product = assets_get(network->run->assets, &RECIPE, network->run->parameters);
  g_auto(Recordings) corpus = recordings_of(product);
  g_auto(Sequences) heard = sequences_create(network->vocabulary->phones);
  TRY(playlist_hear(product, network->wiring, &network->stages, &heard));
  g_autoptr(Listener) listener = softmax_listener_create(network);
  g_autofree int *parse = NULL;
  TRY(parse_by_listener(listener, test_noise(network, DRAW_SPEECH_NOISE), &heard, &parse));

  const int *tested = bundle_get(product, "tested", NULL);
  const float *heard_talker = bundle_get(product, "heard_talker", NULL);
  Tally all = {0}, of_heard = {0}, of_unheard = {0};
  for (int u = 0; u < sequence_count(&heard); u++) {
    const Range sounds = sequence_at(&heard, u);
    const Tally tally = score_utterance(network->vocabulary, &corpus.list[tested[u]],
                                        parse + sounds.first, sounds.count);
    tally_add(&all, tally);
    if (!isnan(heard_talker[u])) tally_add(heard_talker[u] ? &of_heard : &of_unheard, tally);
  }
  bundle_add_int(record, "speech_utterances", sequence_count(&heard));
  bundle_add_double(record, "speech_utterances_given", corpus.count);
  bundle_add_double(record, "recorded_words", all.words);
  bundle_add_double(record, "recorded_words_named", all.named / all.words);
  bundle_add_double(record, "recorded_word_errors", all.errors / all.words);
  bundle_add_double(record, "heard_talkers_words_named", of_heard.named / of_heard.words);
  bundle_add_double(record, "unheard_talkers_words_named", of_unheard.named / of_unheard.words);
  return PERCEPT_OK;
}
