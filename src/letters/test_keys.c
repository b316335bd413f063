/* The letter model's test keys. Cells that differ only in these share their trained networks. */
#include "letters/letters.h"

static const char *unless_test_pictures(const Parameters *parameters,
                                        const Assets *assets G_GNUC_UNUSED) {
  const bool none =
      parameter_is(parameters, "test_folder", "none") && parameter_is(parameters, "trials", "none");
  return none ? "there is no test_folder or table of trials" : NULL;
}

static const char *unless_rbm_units(const Parameters *parameters,
                                    const Assets *assets G_GNUC_UNUSED) {
  const bool sampled = ends_with_rbm_units(architecture_of(parameters));
  return sampled ? NULL : "back-propagation trains units that are not sampled";
}

static const char *unless_curve(const Parameters *parameters, const Assets *assets G_GNUC_UNUSED) {
  const bool kept =
      parameter_int(parameters, "curve_points") && parameter_int(parameters, "detail_runs");
  return kept ? NULL : "curve_points or detail_runs is 0";
}

static const char *unless_own_trials(const Parameters *parameters,
                                     const Assets *assets G_GNUC_UNUSED) {
  return parameter_is(parameters, "trials", "none") ? NULL
                                                    : "the rows are those of the table of trials";
}

const Key LETTERS_TEST_KEYS[] = {
    {"test_images", KEY_INTEGER, "300", .least = 1, .most = 1e6, .test = true,
     .help = "The most test images of each letter."},
    {"test_repeats", KEY_CHOICE, "no", .words = "no yes", .test = true,
     .help = "Whether a letter with fewer than test_images shows them again, with new draws."},
    {"test_fonts", KEY_LIST, "none", .words = "none", .test = true,
     .help = "Fonts to test on, in place of the held-out images."},
    {"test_folder", KEY_PATH, "none", .words = "none", .test = true,
     .help = "A folder or table like `images` to test on, in place of the held-out images."},
    {"trials", KEY_PATH, "none", .words = "none", .test = true,
     .help =
         "A table of further trials with the columns `item` and `image`, or a folder of pictures."},
    {"test_grey", KEY_CHOICE, "sample", .words = "sample cut value", .test = true,
     .idle = unless_test_pictures,
     .help = "Whether a grey in a test picture is the probability of ink, is cut at half as in "
             "training, or goes to the network as it is."},
    {"ink", KEY_CHOICE, "auto", .words = "auto dark light each", .test = true, .earlier = "each",
     .matters_with = "trials test_folder", .idle = unless_test_pictures,
     .help = "Whether the ink of test pictures is darker or lighter than their ground. auto "
             "follows most of a table or folder; each lets every picture's border decide."},
    {"test_mirror", KEY_CHOICE, "no", .words = "no yes upside_down", .test = true,
     .help = "Test images are mirrored left to right, or top to bottom."},
    {"test_rotation", KEY_REAL, "0", .least = -360, .most = 360, .test = true,
     .help = "Test images are turned anticlockwise by this many degrees."},
    {"test_shift", KEY_INTEGER, "0", .least = -LARGEST_IMAGE, .most = LARGEST_IMAGE, .test = true,
     .help = "Test images are moved right by this many pixels."},
    {"test_shift_down", KEY_INTEGER, "0", .least = -LARGEST_IMAGE, .most = LARGEST_IMAGE,
     .test = true, .help = "Test images are moved down by this many pixels."},
    {"test_blur", KEY_REAL, "0", .least = 0, .most = LARGEST_IMAGE, .test = true,
     .help = "Standard deviation of a Gaussian blur of test images, in pixels."},
    {"test_contrast", KEY_REAL, "1", .least = 0, .most = 1, .test = true,
     .help = "Probability that a pixel of ink is seen at test."},
    {"test_pixel_noise", KEY_REAL, "auto", .least = 0, .most = 1, .words = "auto", .test = true,
     .help =
         "Probability that a pixel is flipped at test; auto is pixel_noise, but 0 for `trials`."},
    {"lesion", KEY_REAL, "0", .least = 0, .most = 1, .test = true,
     .help = "Proportion of each hidden layer's units that are silenced."},
    {"test_sampling", KEY_CHOICE, "no", .words = "no yes", .test = true, .idle = unless_rbm_units,
     .help =
         "Whether RBM units pass on one binary sample a trial, in place of their probabilities."},
    {"deadline", KEY_INTEGER, "100", .least = 1, .most = 1e9, .words = "none", .test = true,
     .earlier = "none", .help = "Time steps after which a trial is silent."},
    {"output_bias", KEY_CHOICE, "no", .words = "no yes", .test = true,
     .help = "Whether an output unit's bias adds to its drive."},
    {"resting_potential", KEY_REAL, "-70", .least = -1e6, .most = 1e6, .test = true,
     .help = "An output unit's potential at the start of a trial, in mV."},
    {"spike_threshold", KEY_REAL, "-55", .least = -1e6, .most = 1e6, .test = true,
     .help = "The potential at which it spikes, and so responds, in mV."},
    {"input_gain", KEY_REAL, "0.2", .least = 1e-6, .most = 1e6, .test = true,
     .help = "The mV that a drive of 1 adds in each time step."},
    {"leak", KEY_REAL, "0.05", .least = 0, .most = 1e6, .test = true,
     .help = "The mV lost in each time step."},
    {"decision_noise", KEY_REAL, "0", .least = 0, .most = 1e6, .test = true,
     .help = "Standard deviation of the noise on each output's potential at each step, in mV; the "
             "paper has none."},
    {"trial_results", KEY_CHOICE, "no", .words = "no yes", .test = true, .storage = true,
     .idle = unless_own_trials,
     .help = "Whether each test image gives a row of `export trials`, where there is no table of "
             "`trials`."},
    {"store_stimuli", KEY_CHOICE, "no", .words = "no yes", .test = true, .storage = true,
     .help = "Whether each trial is kept with the pixels that the network saw."},
    {"store_activations", KEY_CHOICE, "no", .words = "no yes", .test = true, .storage = true,
     .help = "Whether each trial is kept with its pixels and each layer's outputs."},
    {"curve_by_letter", KEY_CHOICE, "no", .words = "no yes", .test = true, .storage = true,
     .idle = unless_curve, .help = "Whether learning curves are also kept for each letter."},
    {"curve_confusions", KEY_CHOICE, "no", .words = "no yes", .test = true, .storage = true,
     .idle = unless_curve,
     .help = "Whether forced confusions are kept at each point of the curve."},
    {"store_features", KEY_CHOICE, "no", .words = "no yes", .test = true, .storage = true,
     .help = "Whether each cell's first run stores its learnt features and sample stimuli."},
    {0}};
