/* The letter model's keys for the network, its stimuli and its training. */
#include "letters/letters.h"
#include "letters/stimuli/picture_listing.h"

static const char *unless_fonts(const Parameters *parameters, const Assets *assets G_GNUC_UNUSED) {
  return parameter_is(parameters, "images", "none") ? NULL : "the letters come from images";
}

static const char *unless_any_fonts(const Parameters *parameters, const Assets *assets) {
  return parameter_is(parameters, "test_fonts", "none") ? unless_fonts(parameters, assets) : NULL;
}

static const char *unless_rbm(const Parameters *parameters, const Assets *assets G_GNUC_UNUSED) {
  return architecture_of(parameters) == BP ? "the architecture is bp" : NULL;
}

static const char *unless_errors(const Parameters *parameters, const Assets *assets G_GNUC_UNUSED) {
  if (architecture_of(parameters) == HYBRID && !parameter_is(parameters, "delta_rate", "auto"))
    return "the hybrid learns at delta_rate";
  return architecture_of(parameters) == RBM ? "the architecture is rbm" : NULL;
}

static const char *unless_hybrid(const Parameters *parameters, const Assets *assets G_GNUC_UNUSED) {
  return architecture_of(parameters) == HYBRID ? NULL : "the architecture is not hybrid";
}

static const char *unless_details(const Parameters *parameters,
                                  const Assets *assets G_GNUC_UNUSED) {
  return parameter_int(parameters, "detail_runs") ? NULL : "detail_runs is 0";
}

static const char *unless_undivided(const Parameters *parameters, const Assets *assets) {
  return training_drawings(parameters, assets).divided
             ? "the images are divided into train/ and test/"
             : NULL;
}

const Key LETTERS_KEYS[] = {
    {"architecture", KEY_CHOICE, "bp", .words = "hybrid rbm rbm_bp bp",
     .help = "How the network learns: by restricted Boltzmann machines (RBMs), by "
             "back-propagation, or by a mixture."},
    {"hidden_layers", KEY_INTEGER, "1", .least = 1, .most = MOST_HIDDEN_LAYERS,
     .help = "Number of hidden layers."},
    {"hidden_units", KEY_INTEGER, "64", .least = 1, .most = MOST_HIDDEN_UNITS,
     .help = "Units in each hidden layer."},
    {"presentations", KEY_INTEGER, "400000", .least = 1, .most = 2e9,
     .help = "Training images for each network, over all of its stages."},
    {"batch_size", KEY_INTEGER, "10", .least = 1, .most = 4096,
     .help = "Images whose changes are averaged into one update."},
    {"rbm_rate", KEY_REAL, "auto", .least = 0, .most = 100, .words = "auto", .idle = unless_rbm,
     .help = "Learning rate of the RBMs; auto is 0.007 times the batch size, up to 0.07."},
    {"bp_rate", KEY_REAL, "auto", .least = 0, .most = 100, .words = "auto", .idle = unless_errors,
     .help = "Learning rate of the delta rule and back-propagation; auto is 0.12 times the batch "
             "size, up to 1.2."},
    {"delta_rate", KEY_REAL, "auto", .least = 0, .most = 100, .words = "auto",
     .idle = unless_hybrid, .help = "Learning rate of the hybrid's delta rule; auto is bp_rate."},
    {"alphabet", KEY_TEXT, "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
     .help = "The letters, in any script; with spaces, each word is a label. With `images`, the "
             "default is the names of its folders or items.",
     .fixed = true, .found = alphabet_of_images},
    {"case", KEY_CHOICE, "written", .words = "written upper lower both", .idle = unless_any_fonts,
     .help = "The case in which fonts draw the alphabet."},
    {"labels", KEY_CHOICE, "drawn", .words = "drawn written", .earlier = "written", .fixed = true,
     .storage = true, .matters_with = "case",
     .help = "Whether results name letters in the case drawn, where a study has only one, or as "
             "`alphabet` has them."},
    {"fonts", KEY_LIST, "DejaVu Sans, DejaVu Serif, DejaVu Sans Mono", .idle = unless_fonts,
     .help =
         "Font families (regular, bold and italic faces), full names of single faces, or files."},
    {"images", KEY_PATH, "none", .words = "none",
     .help = "A folder with a folder of PNG images for each letter, or with train/ and test/ of "
             "that kind, in place of fonts; or a table of `item`, `image` and perhaps `split`."},
    {"held_out", KEY_CHOICE, "auto", .words = "auto files variants none", .earlier = "variants",
     .idle = unless_undivided,
     .help = "What is kept out of training for the test: a fifth of each letter's files or faces, "
             "or a fifth of its variants in position, size and angle. auto is files for `images` "
             "and variants for fonts."},
    {"image_size", KEY_INTEGER, "24", .least = 8, .most = LARGEST_IMAGE,
     .help = "Pixels along each side of an image."},
    {"letter_size", KEY_REAL, "auto", .least = 0.02, .most = 2, .words = "auto",
     .default_in_1_0 = "0.85", .idle = unless_any_fonts,
     .help = "The font size, as a proportion of the image's side; auto is 0.85, or down to 0.5 if "
             "a glyph would not fit."},
    {"size_variation", KEY_REAL, "0.03", .least = 0, .most = 0.9,
     .help = "Letters are also drawn smaller and larger by this proportion."},
    {"shift", KEY_INTEGER, "1", .least = 0, .most = 32,
     .help = "Letters are moved by up to this many pixels each way."},
    {"rotation", KEY_REAL, "2", .least = 0, .most = 180,
     .help = "Letters are also turned by this many degrees, and by half of it, each way."},
    {"pixel_noise", KEY_REAL, "0", .least = 0, .most = 0.5,
     .help = "Probability that a pixel is flipped in training and, by default, at test."},
    {"detail_runs", KEY_INTEGER, "10", .least = 0, .most = 1e7, .storage = true,
     .help = "How many of each cell's runs also store confusions, distances and learning curves."},
    {"curve_points", KEY_INTEGER, "0", .least = 0, .most = 10000, .storage = true,
     .idle = unless_details, .help = "Points on the learning curve."},
    {0}};
