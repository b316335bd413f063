#include "analysis/decode.h"

#include <math.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/command.h"
#include "letters/letters.h"

static DecodeOptions options = {.shown_words = -1, .threshold = NAN};
static char **images;
static gboolean states, segment, csv, overwrite;
enum { WORDS_ON_A_SCREEN = 8 };

static Status open_model(const char *path, Dataset **file, Bundle *manifest) {
  if (options.trace) {
    REQUIRE(!path_same(options.trace, path), "%s is the model itself", path);
    TRY(file_check_output(options.trace, overwrite));
  }
  TRY(dataset_open(path, "model", file));
  g_autofree char *study = dataset_attribute(*file, "study");
  bundle_add_text(manifest, "study", study);
  return PERCEPT_OK;
}

static Status run(char **arguments) {
  MPI_Comm world = MPI_COMM_WORLD;
  const bool spoken = options.words || options.phones || options.sentences ||
                      options.sequence_file || options.sentence_file;
  REQUIRE(!states || options.trace, "--states needs a trace file: -o TRACE.nc");
  REQUIRE(options.noise >= 0 && options.noise <= 10, "--noise must be from 0 to 10");
  g_autoptr(Dataset) file = NULL;
  g_autoptr(Bundle) manifest = bundle_create();
  g_autoptr(Study) study = NULL;
  TRY(comm_agree(world, is_first_rank() ? open_model(arguments[0], &file, manifest) : PERCEPT_OK));
  comm_broadcast(world, 0, &manifest);
  TRY(manifest_study(manifest, arguments[0], MODELS, &study));
  const Parameters parameters = design_parameters(study, 0);
  if (study->model == &LETTERS_MODEL) {
    REQUIRE(images && !spoken && !options.trace,
            "%s is a letter network; give it pictures with --image", arguments[0]);
    return is_first_rank() ? decode_images(file, &parameters, images, csv, stdout) : PERCEPT_OK;
  }
  const bool waiting = !spoken && is_first_rank() && isatty(STDIN_FILENO);
  TRY(comm_agree(
      world,
      images || waiting
          ? BAD_INPUT("%s is a cohort model; give it --word, --phones or --sequences", arguments[0])
          : PERCEPT_OK));
  if (!spoken) options.sequence_file = "-";
  if (options.shown_words < 0) options.shown_words = csv ? 0 : WORDS_ON_A_SCREEN;
  options.states = states, options.csv = csv;
  options.segment = segment || options.sentences || options.sentence_file;
  return decode_sequences(file, &parameters, &options, world, stdout);
}

static const GOptionEntry OPTIONS[] = {
    LIST_OPTION("word", &options.words, "WORD", "A word that the model has learnt"),
    LIST_OPTION("phones", &options.phones, "\"K AE T\"",
                "Any phones; B+P:0.3 is a blend with 0.3 of P"),
    TEXT_OPTION("sequences", 0, &options.sequence_file, "FILE",
                "Phones, a sequence a line; - is standard input"),
    LIST_OPTION("sentence", &options.sentences, "TEXT", "Words, heard as running speech"),
    TEXT_OPTION("sentences", 0, &options.sentence_file, "FILE", "The same, a sentence a line"),
    FLAG_OPTION("segment", &segment, "Find word boundaries in phones too"),
    REAL_OPTION("noise", &options.noise, "SD", "Gaussian noise on the field's input"),
    REAL_OPTION("threshold", &options.threshold, "X",
                "In place of the model's; 0 suits noise and blends"),
    INT_OPTION("top", &options.shown_words,
               "Name this many words of a cohort; 0 is all (8, or all in CSV)"),
    LIST_OPTION("image", &images, "FILE.png", "For a letter network: a picture to name"),
    TEXT_OPTION("output", 'o', &options.trace, "TRACE.nc", "Also store each step"),
    FLAG_OPTION("states", &states, "Store the field's states in the trace"),
    FLAG_OPTION("csv", &csv, "Print CSV"),
    FLAG_OPTION("overwrite", &overwrite, "Replace the trace"),
    {0}};

const Command DECODE_COMMAND = {
    "decode",
    "MODEL.nc",
    "Try a saved model on words, phones, sentences or pictures",
    "A cohort model shows its active words after each phone. With no input option, it reads\n"
    "sequences from standard input.",
    OPTIONS,
    1,
    1,
    EVERY_RANK,
    run};
