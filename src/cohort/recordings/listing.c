/* Corpora that have only transcripts: tables, and folders. */
#include "cohort/recordings/listing.h"

#include "base/files.h"
#include "lexicon/input.h"
#include "tables/frame_files.h"

Listed *listing_add(Listing *listing, const char *path, const char *label, const char *talker) {
  const Listed listed = {.path = g_strdup(path),
                         .label = g_build_filename(listing->label, label, NULL),
                         .talker = g_utf8_make_valid(talker, -1)};
  g_array_append_val(listing->listed, listed);
  return &g_array_index(listing->listed, Listed, listing->listed->len - 1);
}

void listed_clear(void *element) {
  Listed *listed = element;
  g_free(listed->path);
  g_free(listed->label);
  g_free(listed->origin);
  g_free(listed->talker);
  g_clear_pointer(&listed->spellings, g_ptr_array_unref);
  g_clear_pointer(&listed->word_times, g_array_unref);
  g_clear_pointer(&listed->phones, g_array_unref);
}

/* A text that is taken for one word. */
static GPtrArray *as_one_word(const char *text) {
  GPtrArray *spellings = g_ptr_array_new_with_free_func(g_free);
  if (text[0]) g_ptr_array_add(spellings, text_fold_trimmed(text));
  return spellings;
}

/* A mark such as [laughter] keeps its brackets, so that it is not taken for a spoken word. */
static GPtrArray *words_of_transcript(const char *text) {
  const char *mark = strpbrk(text, "<[{");
  if (!mark) return text_words(text);
  g_autofree char *token = g_strndup(mark, strcspn(mark, " \t\n"));
  return as_one_word(token);
}

enum { AUDIO, POSTERIORS, TEXT, WORD, TALKER, CHANNEL, ROLE_COUNT };
static const Role ROLES[ROLE_COUNT] = {
    {"sound files", "audio | sound wav audiofile soundfile file filename path", ROLE_TEXT},
    {"posteriors", "posteriors", ROLE_TEXT},
    {"transcripts", "text | transcript transcription sentence", ROLE_LABEL},
    {"words", "word | words", ROLE_LABEL},
    {"talkers", "talker | speaker voice talkerid speakerid clientid", ROLE_LABEL},
    {"channels", "audiochannel", ROLE_LABEL}};

/* "" for a cell that R has marked as missing. */
static const char *cell_of(const Table *table, int row, int role) {
  const bool missing =
      table_has(table, role) && table_cell_is_na(table, row, table->column_of[role]);
  return missing ? "" : table_text(table, row, role);
}

static Status list_row(Listing *listing, const Table *table, int row, const char *folder) {
  const char *audio = cell_of(table, row, AUDIO), *posteriors = cell_of(table, row, POSTERIORS);
  const char *text = cell_of(table, row, TEXT), *word = cell_of(table, row, WORD);
  const char *written = posteriors[0] ? posteriors : audio;
  REQUIRE(!audio[0] || !posteriors[0], "give either audio or posteriors, not both");
  if (!written[0]) {
    lexicon_leave_out(listing->remarks, "rows without a file");
    return PERCEPT_OK;
  }
  g_autofree char *own_folder = folder_of_cell(table->path, folder, written);
  g_autofree char *path = sound_path_from(own_folder, written);
  Listed *listed = listing_add(listing, path, written, cell_of(table, row, TALKER));
  listed->origin = g_strdup_printf("%s:%d", table->path, table_line(table, row));
  listed->is_posteriors = posteriors[0];
  listed->spellings = text[0] ? words_of_transcript(text) : as_one_word(word);
  return sound_channel_from(cell_of(table, row, CHANNEL), &listed->channel);
}

static Status read_text(Listing *listing, const char *path, const char *label, char **text) {
  return assets_read_encoded(listing->assets, path, label, parameter_encoding(listing->parameters),
                             text);
}

static bool is_sound(const char *path) {
  const char *dot = strrchr(path, '.');
  g_autofree char *extension = g_ascii_strdown(dot ? dot + 1 : "", -1);
  return text_listed("wav flac ogg oga opus sph nist aif aiff au mp3", extension);
}

Status list_table(Listing *listing) {
  REQUIRE(!is_sound(listing->path), "%s is one sound file, and a folder or a table is needed",
          listing->path);
  g_autofree char *text = NULL;
  g_autoptr(Table) table = NULL;
  TRY(read_text(listing, listing->path, listing->label, &text));
  TRY(table_load(listing->path, text, HEADER_ALWAYS, ROLES, ROLE_COUNT, &table));
  g_autofree char *outline = table_outline(table);
  REQUIRE(table_has(table, AUDIO) || table_has(table, POSTERIORS),
          "%s: a table of recordings needs a column called audio or posteriors; %s", table->path,
          outline);
  REQUIRE(table_has(table, TEXT) || table_has(table, WORD),
          "%s: a table of recordings needs a column called text or word; %s", table->path, outline);
  g_autofree char *reading = table_reading(table);
  lexicon_remark(listing->remarks, "%s", reading);
  g_autofree char *folder = folder_of_paths_in(table->path);
  for (int row = 0; row < table->rows; row++)
    TRY_AT(list_row(listing, table, row, folder), "%s:%d: ", table->path, table_line(table, row));
  return PERCEPT_OK;
}

static char *stem_of(const char *path) { return g_ascii_strdown(path, strrchr(path, '.') - path); }

GHashTable *sounds_by_stem(const GPtrArray *paths) {
  GHashTable *sounds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < paths->len; i++)
    if (is_sound(paths->pdata[i]))
      g_hash_table_insert(sounds, stem_of(paths->pdata[i]), paths->pdata[i]);
  return sounds;
}

Listed *listing_add_beside(Listing *listing, GHashTable *sounds, const char *transcript) {
  g_autofree char *stem = stem_of(transcript);
  const char *path = g_hash_table_lookup(sounds, stem);
  if (!path) return NULL;
  g_hash_table_remove(sounds, stem);
  const char *below = path_below(listing->path, path);
  g_autofree char *folder = g_path_get_dirname(below);
  g_autofree char *talker = g_path_get_basename(folder);
  Listed *listed = listing_add(listing, path, below, strchr(below, '/') ? talker : "");
  listed->origin = g_strdup(transcript);
  return listed;
}

/* Where a sound has both, the .lab is its transcript, as for the Montreal Forced Aligner. */
Status list_transcribed(Listing *listing, const GPtrArray *paths) {
  g_autoptr(GHashTable) sounds = sounds_by_stem(paths);
  REQUIRE(g_hash_table_size(sounds), "%s has no sound files", listing->path);
  for (const char *const *extension = (const char *[]){"lab", "txt", NULL}; *extension; extension++)
    for (guint i = 0; i < paths->len; i++) {
      const char *path = paths->pdata[i];
      Listed *listed =
          path_has_extension(path, *extension) ? listing_add_beside(listing, sounds, path) : NULL;
      if (!listed) continue;
      g_autofree char *label =
          g_build_filename(listing->label, path_below(listing->path, path), NULL);
      g_autofree char *text = NULL;
      TRY(read_text(listing, path, label, &text));
      listed->spellings = words_of_transcript(text);
    }
  REQUIRE(listing->listed->len,
          "%s: no sound file has a .lab, a .txt or a TextGrid of its name beside it; if a table "
          "says what they hold, name that table",
          listing->path);
  for (guint i = 0; i < g_hash_table_size(sounds); i++)
    lexicon_leave_out(listing->remarks, "sound files without a transcript");
  return PERCEPT_OK;
}
