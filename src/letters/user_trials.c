/* The user's own pictures, from a table of trials or from `decode --image`. */
#include "base/files.h"
#include "base/text.h"
#include "letters/letters.h"
#include "letters/stimuli/alphabet.h"
#include "letters/stimuli/picture_set.h"
#include "tables/sheet.h"

static const double MOST_PICTURE_BYTES = 512 << 20;

static bool has_ink(const uint8_t *pixels, int side) {
  int ink = 0;
  for (int i = 0; i < side * side; i++) ink |= pixels[i];
  return ink;
}

static Status add_picture(PictureSet *pictures, const char *path, const char *label,
                          Bundle *stimuli) {
  const int side = pictures->side;
  REQUIRE(bundle_count(stimuli, "pixels", 1) < MOST_PICTURE_BYTES,
          "the pictures exceed the limit of 512 MB");
  g_auto(Picture) picture = {0};
  TRY(picture_set_read(pictures, path, label, &picture, NULL));
  g_autofree uint8_t *pixels = g_malloc0((size_t)side * side);
  picture_fit(&picture, UPRIGHT, side, pixels);
  REQUIRE(picture.shape == NO_SHAPE || has_ink(pixels, side),
          "%s: its strokes are too thin to leave any ink in an image of size %d", path, side);
  bundle_add(stimuli, "pixels", pixels, (size_t)side * side);
  picture_set_review(pictures, path, pixels);
  return PERCEPT_OK;
}

typedef struct {
  const Trials *trials;
  GStrv letters;
  int item_column, image_column;
  PictureSet *pictures;
  TextIndex *numbers;        /* of the pictures, by the text that names them */
  GPtrArray *paths, *labels; /* of each */
  int pictures_read;
} TrialReader;

static void survey_row(TrialReader *reader, int row) {
  const Trials *trials = reader->trials;
  const char *image = table_cell(trials->table, row, reader->image_column);
  if (text_index_add(reader->numbers, image) < (int)reader->paths->len) return;
  g_autofree char *folder = trials_folder(trials, image);
  char *path = path_from(folder, image);
  char *label = g_build_filename(trials->label, image, NULL);
  g_ptr_array_add(reader->paths, path);
  g_ptr_array_add(reader->labels, label);
  picture_set_survey(reader->pictures, path, label);
}

static Status read_row(TrialReader *reader, int row, Bundle *stimuli) {
  const Table *table = reader->trials->table;
  const char *image = table_cell(table, row, reader->image_column);
  /* An empty item is a picture with no right answer, such as a pseudo-letter. */
  const char *name = table_cell(table, row, reader->item_column);
  const int item = *name ? text_find(name, (const char *const *)reader->letters) : -1;
  REQUIRE(item >= 0 || !*name,
          "the item '%s' is not in the alphabet; leave it empty if no answer is right", name);
  REQUIRE(*image, "the image is empty");
  const int number = text_index_find(reader->numbers, image);
  bundle_add_int(stimuli, "items", item);
  bundle_add_int(stimuli, "picture_of", number);
  if (number < reader->pictures_read) return PERCEPT_OK;
  reader->pictures_read++;
  return add_picture(reader->pictures, reader->paths->pdata[number], reader->labels->pdata[number],
                     stimuli);
}

Status letters_read_trials(const Parameters *parameters, Assets *assets, void *loaded G_GNUC_UNUSED,
                           const Trials *trials, Bundle *stimuli) {
  const Table *table = trials->table;
  g_auto(GStrv) letters = alphabet_letters(parameters);
  g_auto(PictureSet) pictures =
      picture_set_create(parameters, assets, test_picture_rules(parameters));
  g_autoptr(TextIndex) numbers = text_index_create();
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
  TrialReader reader = {.trials = trials,
                        .letters = letters,
                        .pictures = &pictures,
                        .numbers = numbers,
                        .paths = paths,
                        .labels = labels};
  TRY(table_column(table, "item", "trials", &reader.item_column));
  TRY(table_column(table, "image", "trials", &reader.image_column));
  bundle_add_int(stimuli, REPEATED_COLUMNS, reader.item_column);
  TRY(trial_storage_check(parameters, USER_PICTURES, table->rows));
  for (int row = 0; row < table->rows; row++) survey_row(&reader, row);
  for (int row = 0; row < table->rows; row++)
    TRY_AT(read_row(&reader, row, stimuli), "%s:%d: ", table->path, table_line(table, row));
  g_autofree char *subject = g_strconcat("Trials ", trials->label, NULL);
  picture_set_report(&pictures, subject);
  return PERCEPT_OK;
}

static Response *show_pictures(const Run *run, Network *network, const Bundle *stimuli,
                               TrialOutput output) {
  const TestOptions options = test_options(run, USER_PICTURES);
  g_autoptr(Display) display = display_pictures(run, options.degradation, stimuli);
  return trials_run(network, options.readout, display, output);
}

Status letters_present(const Run *run, void *network, const Bundle *stimuli, Bundle *record) {
  TRY(readout_check(run->parameters));
  if (comm_rank(run->comm) > 0) return PERCEPT_OK;
  TrialOutput output = {.storage = trial_storage(run->parameters, USER_PICTURES), .record = record};
  if (run->activations) {
    TRY(activations_check_size(network, (int)bundle_count(stimuli, "items", sizeof(int))));
    output.storage = KEEP_ACTIVATIONS;
  }
  g_free(show_pictures(run, network, stimuli, output));
  if (run->activations) activations_give_layers(run, network, record);
  return PERCEPT_OK;
}

static Status name_pictures(const Run *run, Network *network, const Request *request) {
  g_autofree const char **paths = bundle_texts(request->options, "image", NULL);
  REQUIRE(paths[0], "%s is a letter network; give it pictures with --image or --trials",
          request->path);
  REQUIRE(!request->trace, "%s is a letter network, which has no trace for -o", request->path);
  TRY(readout_check(run->parameters));
  g_autoptr(Bundle) stimuli = bundle_create();
  g_auto(PictureSet) pictures =
      picture_set_create(run->parameters, run->assets, test_picture_rules(run->parameters));
  for (const char **path = paths; *path; path++) picture_set_survey(&pictures, *path, *path);
  for (int trial = 0; paths[trial]; trial++) {
    TRY(add_picture(&pictures, paths[trial], paths[trial], stimuli));
    bundle_add_int(stimuli, "items", -1);
    bundle_add_int(stimuli, "picture_of", trial);
  }
  picture_set_report(&pictures, "--image");
  fputs(assets_notes(run->assets), stderr);
  g_autofree Response *responses = show_pictures(run, network, stimuli, (TrialOutput){0});
  g_auto(GStrv) letters = alphabet_labels(run->parameters);
  g_autoptr(Sheet) sheet = sheet_create(request->out, request->csv);
  const char *silence = request->csv ? "" : "(silent)";
  for (int trial = 0; paths[trial]; trial++) {
    const Response response = responses[trial];
    g_autofree char *name = g_utf8_make_valid(paths[trial], -1);
    sheet_text(sheet, "image", name);
    sheet_text(sheet, "response", response.letter < 0 ? silence : letters[response.letter]);
    sheet_number(sheet, "rt", response.steps, 0);
    sheet_end_row(sheet);
  }
  return PERCEPT_OK;
}

Status letters_answer(const Run *run, void *network, const Request *request) {
  const bool first = comm_rank(run->comm) == 0;
  return comm_agree(run->comm, first ? name_pictures(run, network, request) : PERCEPT_OK);
}
