/* The user's own pictures, from a table of trials or from `decode --image`. */
#include "base/files.h"
#include "base/text.h"
#include "letters/letters.h"
#include "letters/stimuli/alphabet.h"
#include "letters/stimuli/picture_set.h"
#include "tables/sheet.h"

static const double MOST_PICTURE_BYTES = 512 << 20;

static Status add_picture(const Parameters *parameters, const char *path, GBytes *png,
                          Bundle *stimuli, PictureSet *pictures) {
  const int side = parameter_int(parameters, "image_size");
  REQUIRE(bundle_count(stimuli, "pixels", 1) < MOST_PICTURE_BYTES,
          "the pictures exceed the limit of 512 MB");
  g_auto(Picture) picture = {0};
  TRY(picture_set_read(pictures, path, png, &picture));
  g_autofree uint8_t *pixels = g_malloc0((size_t)side * side);
  picture_fit(&picture, UPRIGHT, side, pixels);
  REQUIRE(picture.shape == NO_SHAPE || ink_shape(pixels, side, side) != NO_SHAPE,
          "%s: its strokes are too thin to leave any ink in an image of size %d", path, side);
  bundle_add(stimuli, "pixels", pixels, (size_t)side * side);
  picture_set_review(pictures, path, pixels, side);
  return PERCEPT_OK;
}

typedef struct {
  const Parameters *parameters;
  Assets *assets;
  const Trials *trials;
  GStrv letters;
  int item_column, image_column;
  PictureSet pictures;
  TextIndex *numbers; /* of the pictures, by the text that names them */
} TrialReader;

static Status read_row(TrialReader *reader, int row, Bundle *stimuli) {
  const Trials *trials = reader->trials;
  const char *image = table_cell(trials->table, row, reader->image_column);
  /* An empty item is a picture with no right answer, such as a pseudo-letter. */
  const char *name = table_cell(trials->table, row, reader->item_column);
  const int item = *name ? text_find(name, (const char *const *)reader->letters) : -1;
  REQUIRE(item >= 0 || !*name,
          "the item '%s' is not in the alphabet; leave it empty if no answer is right", name);
  REQUIRE(*image, "the image is empty");
  const int known = text_index_count(reader->numbers);
  const int number = text_index_add(reader->numbers, image);
  bundle_add_int(stimuli, "items", item);
  bundle_add_int(stimuli, "picture_of", number);
  if (number < known) return PERCEPT_OK;
  g_autofree char *path = value_path(&(Value){.folder = (char *)trials->folder}, image);
  g_autofree char *label = g_build_filename(trials->label, image, NULL);
  g_autoptr(GBytes) png = NULL;
  TRY(assets_read(reader->assets, path, label, &png));
  return add_picture(reader->parameters, path, png, stimuli, &reader->pictures);
}

static void survey_pictures(TrialReader *reader) {
  const Trials *trials = reader->trials;
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (int row = 0; row < trials->table->rows; row++) {
    const char *image = table_cell(trials->table, row, reader->image_column);
    if (!g_hash_table_add(seen, (char *)image)) continue;
    g_autofree char *path = value_path(&(Value){.folder = (char *)trials->folder}, image);
    picture_set_survey(&reader->pictures, path);
  }
}

Status letters_read_trials(const Parameters *parameters, Assets *assets,
                           Dataset *file G_GNUC_UNUSED, const Trials *trials, Bundle *stimuli) {
  const Table *table = trials->table;
  g_auto(GStrv) letters = alphabet_letters(parameters);
  g_autoptr(TextIndex) numbers = text_index_create();
  TrialReader reader = {.parameters = parameters,
                        .assets = assets,
                        .trials = trials,
                        .letters = letters,
                        .pictures.rules = test_picture_rules(parameters),
                        .numbers = numbers};
  TRY(table_column(table, "item", "trials", &reader.item_column));
  TRY(table_column(table, "image", "trials", &reader.image_column));
  bundle_add_int(stimuli, REPEATED_COLUMNS, reader.item_column);
  TRY(trial_storage_check(parameters, USER_PICTURES, table->rows));
  survey_pictures(&reader);
  for (int row = 0; row < table->rows; row++)
    TRY_AT(read_row(&reader, row, stimuli), "%s:%d: ", table->path, table_line(table, row));
  g_autofree char *subject = g_strconcat("Trials ", trials->label, NULL);
  picture_set_report(&reader.pictures, subject, assets);
  return PERCEPT_OK;
}

/* Without a record, it keeps no rows. */
static Response *show_pictures(const Run *run, Network *network, const Bundle *stimuli,
                               Bundle *record) {
  const TestOptions options = test_options(run, USER_PICTURES);
  g_autoptr(Display) display = display_pictures(run, options.degradation, stimuli);
  const TrialOutput output = {.storage = record ? options.storage : KEEP_NOTHING, .record = record};
  return trials_run(network, options.readout, display, output);
}

Status letters_present(const Run *run, void *network, const Bundle *stimuli, Bundle *record) {
  TRY(readout_check(run->parameters));
  if (comm_rank(run->comm) == 0) g_free(show_pictures(run, network, stimuli, record));
  return PERCEPT_OK;
}

static Status name_pictures(const Run *run, Network *network, const Request *request) {
  g_autofree const char **paths = bundle_texts(request->options, "image", NULL);
  REQUIRE(paths[0], "%s is a letter network; give it pictures with --image or --trials",
          request->path);
  REQUIRE(!request->trace, "%s is a letter network, which has no trace for -o", request->path);
  TRY(readout_check(run->parameters));
  g_autoptr(Bundle) stimuli = bundle_create();
  PictureSet pictures = {.rules = test_picture_rules(run->parameters)};
  for (const char **path = paths; *path; path++) picture_set_survey(&pictures, *path);
  for (int trial = 0; paths[trial]; trial++) {
    g_autoptr(GBytes) png = NULL;
    TRY(file_read(paths[trial], &png));
    TRY(add_picture(run->parameters, paths[trial], png, stimuli, &pictures));
    bundle_add_int(stimuli, "items", -1);
    bundle_add_int(stimuli, "picture_of", trial);
  }
  g_autoptr(Assets) notes = assets_create();
  picture_set_report(&pictures, "--image", notes);
  fputs(assets_notes(notes), stderr);
  g_autofree Response *responses = show_pictures(run, network, stimuli, NULL);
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
