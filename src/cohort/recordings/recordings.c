/* Checks what a corpus lists, looks up its words, and packs what can be used. */
#include "base/files.h"
#include "cohort/recordings/listing.h"
#include "cohort/words/dictionary.h"
#include "cohort/words/vocabulary.h"

/* A corpus is refused if more of its files than this share cannot be heard. */
static const double MOST_UNREADABLE = 0.1;
/* By so many frames, an alignment may outlast its sound. */
enum { OVERHANG = 5 };

typedef struct {
  Listing *listing;
  Bundle *product;
  Dictionary *dictionary;
  TextIndex *phones;
  GHashTable *taken; /* transcript -> GArray of the Fingerprints that all the corpora have given */
  /* Of this corpus. */
  int kept, unknown, unreadable;
  int64_t frames;
  TextIndex *talkers;
  char *first_unknown, *first_unreadable;
} Packer;

static void packer_clear(Packer *self) {
  dictionary_destroy(self->dictionary);
  text_index_destroy(self->phones);
  text_index_destroy(self->talkers);
  g_free(self->first_unknown);
  g_free(self->first_unreadable);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Packer, packer_clear)

/* In a transcript, a compound that the lexicon lacks is taken part by part. So is an elision before
   a vowel, such as "l'été", which dictionaries list as "l'" and "été". */
static void split_compounds(const Packer *self, Listed *listed) {
  static const char JOINT[] = "[- ]|(?<=')(?=[aeiouyhàâéèêìîòôœùû])";
  GPtrArray *spellings = g_ptr_array_new_with_free_func(g_free);
  for (guint w = 0; w < listed->spellings->len; w++) {
    const char *spelling = listed->spellings->pdata[w];
    const bool whole = dictionary_find(self->dictionary, spelling);
    g_auto(GStrv) parts = whole ? g_strdupv((char *[]){(char *)spelling, NULL})
                                : g_regex_split_simple(JOINT, spelling, G_REGEX_CASELESS, 0);
    for (char **part = parts; *part; part++)
      if (**part) g_ptr_array_add(spellings, g_strdup(*part));
  }
  g_ptr_array_unref(listed->spellings);
  listed->spellings = spellings;
}

/* Appends the phones whose middles lie within word `w`, unless one of them is foreign. */
static bool append_spoken_phones(const Listed *listed, guint w, GArray *sounds) {
  if (!listed->phones) return false;
  const RecordedPhone *word = &g_array_index(listed->word_times, RecordedPhone, w);
  for (guint p = 0; p < listed->phones->len; p++) {
    const RecordedPhone *phone = &g_array_index(listed->phones, RecordedPhone, p);
    const int middle = (phone->begin + phone->end) / 2;
    if (middle < word->begin || middle >= word->end) continue;
    if (phone->phone == FOREIGN_PHONE) return false;
    g_array_append_val(sounds, phone->phone);
  }
  return sounds->len;
}

static void pack_pronunciation(Bundle *words, const GArray *sounds) {
  bundle_add(words, "sounds", sounds->data, sounds->len * sizeof(int));
  bundle_add_int(words, "lengths", (int)sounds->len);
}

/* Returns how many pronunciations it has. */
static int pack_word(const Packer *self, const Listed *listed, guint w, Bundle *words) {
  const GPtrArray *forms = dictionary_find(self->dictionary, listed->spellings->pdata[w]);
  g_autoptr(GArray) sounds = g_array_new(FALSE, FALSE, sizeof(int));
  int count = forms ? (int)forms->len : 0;
  for (int f = 0; f < count; f++) {
    g_free(pronunciation_spell_out(forms->pdata[f], self->phones, g_array_set_size(sounds, 0)));
    pack_pronunciation(words, sounds);
  }
  if (!forms && self->listing->use == FOR_TRAINING && append_spoken_phones(listed, w, sounds)) {
    pack_pronunciation(words, sounds);
    count = 1;
  }
  const RecordedPhone time =
      listed->word_times ? g_array_index(listed->word_times, RecordedPhone, w) : (RecordedPhone){0};
  bundle_add_text(words, "spellings", listed->spellings->pdata[w]);
  bundle_add_int(words, "pronunciation_counts", count);
  bundle_add_int(words, "word_begins", time.begin);
  bundle_add_int(words, "word_ends", time.end);
  return count;
}

/* False if a recording for training has a word that cannot be pronounced. */
static bool pack_words(Packer *self, const Listed *listed, Bundle *words) {
  for (guint w = 0; w < listed->spellings->len; w++) {
    if (pack_word(self, listed, w, words) || self->listing->use == FOR_TESTING) continue;
    if (!self->unknown++)
      self->first_unknown =
          g_strdup_printf("'%s' in %s", (char *)listed->spellings->pdata[w], listed->origin);
    return false;
  }
  return true;
}

static Status check_alignment(const Listed *listed, const SoundFile *file) {
  const GArray *phones = listed->phones;
  const int end =
      phones && phones->len ? g_array_index(phones, RecordedPhone, phones->len - 1).end : 0;
  REQUIRE(end <= file->frames + OVERHANG,
          "%s lasts %.2f s, but its phones go on to %.2f s; is it truncated, or another recording?",
          file->path, file->frames * FRAME_MS / 1000.0, end * FRAME_MS / 1000.0);
  return PERCEPT_OK;
}

static int pack_phones(const Listed *listed, const SoundFile *file, Bundle *product) {
  int count = 0;
  for (guint p = 0; listed->phones && p < listed->phones->len; p++) {
    RecordedPhone phone = g_array_index(listed->phones, RecordedPhone, p);
    phone.end = MIN(phone.end, file->frames);
    if (phone.end <= phone.begin) continue;
    bundle_add(product, "phones", &phone, sizeof phone);
    count++;
  }
  return count;
}

/* False if a recording of these words has been taken that is this one. */
static bool take_once(Packer *self, const Listed *listed, const SoundFile *file) {
  g_autoptr(GString) transcript = g_string_new(NULL);
  for (guint w = 0; w < listed->spellings->len; w++)
    g_string_append_printf(transcript, "%s ", (char *)listed->spellings->pdata[w]);
  GArray *prints = g_hash_table_lookup(self->taken, transcript->str);
  if (!prints) {
    prints = g_array_new(FALSE, FALSE, sizeof(Fingerprint));
    g_hash_table_insert(self->taken, g_strdup(transcript->str), prints);
  }
  if (fingerprint_find(&file->fingerprint, (Fingerprint *)prints->data, (int)prints->len) >= 0)
    return false;
  g_array_append_val(prints, file->fingerprint);
  return true;
}

static Status leave_out(Packer *self, const char *reason) {
  lexicon_leave_out(self->listing->remarks, reason);
  return PERCEPT_OK;
}

/* A file that is there but cannot be heard is counted. One that is not there is a mistake. */
static Status pack_recording(Packer *self, Listed *listed) {
  if (listed->has_several_speakers) return leave_out(self, "files with several speakers");
  if (!listed->word_times) split_compounds(self, listed);
  if (!listed->spellings->len) return leave_out(self, "empty transcripts");
  g_autoptr(Bundle) words = bundle_create();
  if (!pack_words(self, listed, words))
    return leave_out(self, "transcripts with a word that the lexicon lacks");
  SoundFile file = {listed->path, listed->is_posteriors, listed->channel};
  Status status =
      sound_file_check(self->listing->assets, listed->label, self->listing->phones, &file);
  if (status == PERCEPT_OK) status = check_alignment(listed, &file);
  if (status == PERCEPT_BAD_INPUT && path_exists(file.path)) {
    if (!self->unreadable++) self->first_unreadable = g_strdup(error_message());
    return leave_out(self, "files that cannot be heard");
  }
  TRY_AT(status, "%s: ", listed->origin);
  const bool aligned = listed->phones && listed->phones->len;
  if (!aligned && file.frames > LONGEST_UTTERANCE_SECONDS * 1000 / FRAME_MS)
    return leave_out(self, "files of over a minute without phone boundaries");
  if (!take_once(self, listed, &file)) return leave_out(self, "second copies of a recording");
  bundle_add_all(self->product, words);
  sound_files_add(self->product, "files", &file);
  bundle_add_text(self->product, "talkers", listed->talker);
  bundle_add_int(self->product, "word_counts", (int)listed->spellings->len);
  bundle_add_int(self->product, "phone_counts", pack_phones(listed, &file, self->product));
  self->kept++;
  self->frames += file.frames;
  if (listed->talker[0]) text_index_add(self->talkers, listed->talker);
  return PERCEPT_OK;
}

static Status report(const Packer *self) {
  const Listing *listing = self->listing;
  g_autoptr(GString) remarks = g_string_new(NULL);
  lexicon_append_remarks(listing->remarks, remarks);
  if (self->first_unknown)
    g_string_append_printf(remarks, " The first word that the lexicon lacks is %s.",
                           self->first_unknown);
  REQUIRE(self->unreadable <= MAX(1, MOST_UNREADABLE * listing->listed->len) &&
              (self->kept || !self->unreadable),
          "%d of the %u files of %s cannot be heard, such as %s", self->unreadable,
          listing->listed->len, listing->path, self->first_unreadable);
  REQUIRE(self->kept, "%s has no recording that can be used.%s", listing->path, remarks->str);
  const int talkers = text_index_count(self->talkers);
  assets_note(listing->assets, "%s %s: %d recordings, %.1f minutes, %d named talker%s.%s",
              listing->use == FOR_TESTING ? "Test corpus" : "Recordings", listing->label,
              self->kept, (double)self->frames * FRAME_MS / 60000, talkers, talkers == 1 ? "" : "s",
              remarks->str);
  if (self->unreadable)
    assets_warn(listing->assets, "%s: files left out that cannot be heard: %d, such as %s",
                listing->label, self->unreadable, self->first_unreadable);
  if (self->unknown > self->kept)
    assets_warn(
        listing->assets,
        "%s: %d of %u transcripts are left out for a word that the lexicon lacks, such as %s.",
        listing->label, self->unknown, listing->listed->len, self->first_unknown);
  return PERCEPT_OK;
}

static Status list(Listing *listing) {
  if (!g_file_test(listing->path, G_FILE_TEST_IS_DIR)) return list_table(listing);
  g_autoptr(GPtrArray) paths = NULL;
  TRY(folder_list(listing->path, &paths));
  return corpus_is_aligned(paths) ? list_aligned(listing, paths) : list_transcribed(listing, paths);
}

static Status read_corpus(Listing listing, GHashTable *taken, Bundle *product) {
  g_autoptr(GArray) listed = g_array_new(FALSE, FALSE, sizeof(Listed));
  g_autoptr(Lexicon) remarks = lexicon_create();
  g_array_set_clear_func(listed, listed_clear);
  listing.listed = listed;
  listing.remarks = remarks;
  TRY(list(&listing));
  g_auto(Packer) packer = {&listing,
                           product,
                           dictionary_of_lexicon(listing.parameters, listing.assets),
                           text_index_of(listing.phones),
                           taken,
                           .talkers = text_index_create()};
  for (guint i = 0; i < listed->len; i++)
    TRY(pack_recording(&packer, &g_array_index(listed, Listed, i)));
  return report(&packer);
}

Status recordings_read(const Parameters *parameters, Assets *assets, const Value *value,
                       CorpusUse use, Bundle *product) {
  g_autofree const char **phones = vocabulary_phones(parameters, assets);
  g_autoptr(GHashTable) taken =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
  g_auto(GStrv) corpora =
      value->key->type == KEY_LIST ? value_items(value) : g_strdupv((char *[]){value->text, NULL});
  for (char **label = corpora; *label; label++) {
    g_autofree char *path = value_path(value, *label);
    TRY(read_corpus((Listing){parameters, assets, use, phones, path, *label}, taken, product));
  }
  int count = 0;
  g_autofree SoundFile *files = sound_files_get(product, "files", &count);
  REQUIRE(count, "the list is empty");
  for (int i = 1; i < count; i++)
    REQUIRE(files[i].is_posteriors == files[0].is_posteriors,
            "all must be sound or all posteriors, unlike %s and %s", files[0].path, files[i].path);
  return PERCEPT_OK;
}

static Status build(const Parameters *parameters, Assets *assets, Bundle *product) {
  const Value *value = parameter(parameters, "recordings");
  if (g_str_equal(value->text, "none")) return PERCEPT_OK;
  return value_blame(value, recordings_read(parameters, assets, value, FOR_TRAINING, product));
}

static const Recipe RECIPE = {"recordings", RECORDINGS_KEYS, build};

Status recordings_prepare(const Parameters *parameters, Assets *assets) {
  return assets_prepare(assets, &RECIPE, parameters);
}

Recordings recordings_get(const Parameters *parameters, const Assets *assets) {
  return recordings_of(assets_get(assets, &RECIPE, parameters));
}
