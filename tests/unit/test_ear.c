/* The ear's network, alignments and bank, against plain references. */
#include "check.h"
#include "cohort/ear/alignment.h"
#include "cohort/ear/bank.h"
#include "sound/pitch.h"

enum { PHONES = 3, STATES = PHONE_STATES * PHONES + 1, SILENT = STATES - 1 };

static EarNetwork *random_network(Random *random) {
  EarNetwork *network = ear_network_create(32, PHONES);
  g_free(network->parameters);
  network->parameters = random_floats(random, network->parameter_count, 0.12);
  for (int i = (int)network->layers[OUTPUT_LAYER].weights; i < network->parameter_count; i++)
    if (i % LANES >= STATES) network->parameters[i] = 0;
  return network;
}

static double loss_of(const EarNetwork *network, Pass *pass, const int16_t *states) {
  pass->random = seeded(9);
  ear_network_forward(network, pass);
  double loss = 0;
  for (int r = 0; r < pass->rows; r++)
    if (states[r] != NO_STATE) loss -= logf(pass->probabilities[r * LANES + states[r]]);
  return loss;
}

/* The slope along the gradient's own direction within some parameters, over the gradient's. */
static double slope_ratio(EarNetwork *network, Pass *pass, const int16_t *states,
                          const float *gradient, size_t first, int count) {
  const double step = 2e-3, length = sqrt(kernels.dot(gradient + first, gradient + first, count));
  g_autofree float *kept = g_memdup2(network->parameters + first, count * sizeof(float));
  double rise = 0;
  for (int sign = -1; sign <= 1; sign += 2) {
    kernels.add_scaled(network->parameters + first, (float)(sign * step / length), gradient + first,
                       count);
    rise += sign * loss_of(network, pass, states);
    memcpy(network->parameters + first, kept, count * sizeof(float));
  }
  return rise / (2 * step) / length;
}

TEST(the_gradient_agrees_with_finite_differences) {
  enum { ROWS = 13 };
  for (int set = 0; next_kernels(&set);) {
    Random random = seeded(set);
    g_autoptr(EarNetwork) network = random_network(&random);
    g_auto(Pass) pass = pass_create(network, ROWS);
    g_free(pass.inputs);
    pass.inputs = random_floats(&random, (size_t)ROWS * INPUTS, 1);
    pass.dropout = set % 2 ? 0.25F : 0;
    int16_t states[ROWS];
    for (int r = 0; r < ROWS; r++) states[r] = (int16_t)(random_below(&random, STATES + 1) - 1);
    g_autofree float *transposed = aligned_new(float, network->parameter_count);
    g_autofree float *gradient = aligned_new(float, network->parameter_count);
    loss_of(network, &pass, states);
    ear_network_transpose(network, transposed);
    ear_network_backward(network, transposed, &pass, states, gradient);
    for (const Layer *layer = network->layers; layer < network->layers + LAYERS; layer++) {
      const int count = layer->inputs * layer->outputs;
      for (size_t first = layer->weights; first < layer->bias; first += count)
        assert_near(slope_ratio(network, &pass, states, gradient, first, count), 1, 0.02);
      assert_near(slope_ratio(network, &pass, states, gradient, layer->bias, layer->outputs), 1,
                  0.02);
    }
  }
}

TEST(a_frame_depends_on_what_follows_only_up_to_the_delay) {
  enum { FRAMES = 800, CHANGED = 750 }; /* the second is just past the first block of rows */
  Random random = seeded(1);
  g_autoptr(EarNetwork) network = random_network(&random);
  g_auto(Frames) frames = {random_floats(&random, (size_t)FRAMES * MEL_BANDS, 1), FRAMES,
                           MEL_BANDS};
  g_auto(Frames) before = ear_network_phones(network, &frames);
  frames_row(&frames, CHANGED)[5] += 1;
  g_auto(Frames) after = ear_network_phones(network, &frames);
  int first = 0;
  while (first < FRAMES && frames_row(&before, first)[0] == frames_row(&after, first)[0]) first++;
  assert_int_equal(first, CHANGED - DELAY_FRAMES);
}

/* A silence erases the background, so what follows is heard as if the recording began there. */
TEST(a_frame_is_heard_alike_in_any_block_of_rows) {
  enum { FRAMES = 800, START = 700, SILENT_FRAMES = 80 };
  Random random = seeded(1);
  g_autoptr(EarNetwork) network = random_network(&random);
  g_auto(Frames) frames = {random_floats(&random, (size_t)FRAMES * MEL_BANDS, 1), FRAMES,
                           MEL_BANDS};
  for (int i = 0; i < FRAMES * MEL_BANDS; i++)
    frames.values[i] = MAX(frames.values[i], MEL_SILENCE);
  for (int i = -SILENT_FRAMES * MEL_BANDS; i < 5 * MEL_BANDS; i++)
    frames_row(&frames, START)[i] = MEL_SILENCE;
  const Frames later = {frames_row(&frames, START), FRAMES - START, MEL_BANDS};
  g_auto(Frames) whole = ear_network_phones(network, &frames);
  g_auto(Frames) part = ear_network_phones(network, &later);
  for (int i = 30 * part.width; i < part.count * part.width; i++)
    assert_near(part.values[i], frames_row(&whole, START)[i], 1e-4);
}

TEST(the_background_keeps_the_noise_from_before_a_word) {
  enum { FRAMES = 60, ONSET = 20 };
  g_auto(Frames) frames = {g_new(float, (size_t)FRAMES *MEL_BANDS), FRAMES, MEL_BANDS};
  for (int i = 0; i < FRAMES * MEL_BANDS; i++) frames.values[i] = i < ONSET * MEL_BANDS ? 0.5F : 2;
  g_auto(Frames) background = background_of(&frames);
  assert_near(frames_row(&background, ONSET - 1)[3], 0.5, 1e-6);
  assert_near(frames_row(&background, FRAMES - 1)[3], 0.5 + 0.004 * (FRAMES - ONSET), 1e-5);
}

/* Two words: 0 or 1 2, and then 2. */
static const Pronunciation FIRST[] = {{(const int[]){0}, 1}, {(const int[]){1, 2}, 2}};
static const Pronunciation SECOND[] = {{(const int[]){2}, 1}};
static const RecordedWord WORDS[] = {{"a", FIRST, 2}, {"b", SECOND, 1}};

/* The best score of the states in turn, each for a frame or more, by trying every division. */
static double best_division(const Frames *scores, int t, const int *states, int count) {
  if (!count) return t == scores->count ? 0 : -INFINITY;
  double best = -INFINITY, sum = 0;
  for (; t + count <= scores->count; t++) {
    sum += frames_row(scores, t)[*states];
    best = fmax(best, sum + best_division(scores, t + 1, states + 1, count - 1));
  }
  return best;
}

static int add_states(int *states, int count, const Pronunciation *spoken) {
  for (int i = 0; i < PHONE_STATES * spoken->length; i++)
    states[count++] = PHONE_STATES * spoken->phones[i / PHONE_STATES] + i % PHONE_STATES;
  return count;
}

static double best_of_all_paths(const Frames *scores) {
  double best = -INFINITY;
  for (int choices = 0; choices < 16; choices++) {
    int states[32], count = 0;
    if (choices & 1) states[count++] = SILENT;
    count = add_states(states, count, &FIRST[choices >> 1 & 1]);
    for (int i = 0; choices & 4 && i < 8; i++) states[count++] = SILENT;
    count = add_states(states, count, SECOND);
    if (choices & 8) states[count++] = SILENT;
    best = fmax(best, best_division(scores, 0, states, count));
  }
  return best;
}

TEST(the_alignment_is_the_best_of_all_paths) {
  for (int trial = 0; trial < 60; trial++) {
    Random random = seeded(trial);
    const int count = 6 + trial % 13;
    const Recording recording = {.file.frames = count, .words = WORDS, .word_count = 2};
    assert_int_equal(alignment_least_frames(&recording), 6);
    g_auto(Frames) scores = {random_floats(&random, (size_t)count * STATES, 1), count, STATES};
    for (int t = 4; trial % 2 && t < count - 4; t++) frames_row(&scores, t)[SILENT] += 2;
    int16_t states[32];
    align_best(&recording, PHONES, &scores, states);
    double score = 0;
    for (int t = 0; t < count; t++) score += frames_row(&scores, t)[states[t]];
    assert_near(score, best_of_all_paths(&scores), 1e-4);
  }
}

TEST(given_phones_are_cut_in_thirds) {
  const RecordedPhone phones[] = {{1, 1, 7}, {FOREIGN_PHONE, 7, 8}, {0, 9, 10}};
  const Recording recording = {.file.frames = 11, .phones = phones, .phone_count = 3};
  const int16_t expected[] = {SILENT, 3, 3, 4, 4, 5, 5, NO_STATE, SILENT, 1, SILENT};
  int16_t states[11];
  align_as_given(&recording, PHONES, states);
  assert_memory_equal(states, expected, sizeof expected);
}

TEST(the_bank_prefers_stretches_with_the_same_neighbours) {
  /* Phone, before, after and frames. Their lengths tell them apart. */
  static const int STRETCHES[][4] = {{0, 3, 1, 1}, {0, 2, 1, 2}, {0, 2, 2, 3}, {1, 0, 3, 10}};
  static const char *const NAMES[] = {"ear_stretch_phone", "ear_stretch_before",
                                      "ear_stretch_after", "ear_stretch_frames"};
  g_autoptr(Bundle) arrays = bundle_create();
  for (int s = 0; s < 4; s++) {
    for (int n = 0; n < 4; n++) bundle_add_int(arrays, NAMES[n], STRETCHES[s][n]);
    uint8_t frame[] = {BANK_STEPS, BANK_STEPS, BANK_STEPS, BANK_STEPS};
    frame[s] = 0;
    for (int t = 0; t < STRETCHES[s][3]; t++) bundle_add(arrays, "ear_bank", frame, sizeof frame);
  }
  Bank *bank = bank_create(arrays, PHONES + 1);
  assert_int_equal(bank_stretches(bank, 0), 3);
  Random random = seeded(2);
  double shares[3] = {0};
  for (int token = 0; token < 20000; token++) {
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(float));
    bank_splice(bank, (const int[]){0, 1}, 2, &random, frames);
    const int drawn = (int)frames->len / (PHONES + 1) - 11;
    assert_in_range(drawn, 0, 2);
    assert_near(g_array_index(frames, float, drawn), M_E / (M_E + 3), 1e-6);
    shares[drawn] += 1 / 20000.0;
  }
  assert_near(shares[0], 49 / 75.0, 0.015);
  assert_near(shares[2], 1 / 75.0, 0.004);
  bank_destroy(bank);
}

TEST(the_pitch_of_a_buzz_is_found_and_noise_has_none) {
  Random random = seeded(3);
  g_auto(Audio) audio = {random_floats(&random, AUDIO_RATE, 1), AUDIO_RATE};
  assert_true(isnan(typical_pitch(&audio)));
  for (int pitch = 90; pitch <= 250; pitch += 20) {
    for (int i = 0; i < audio.count; i++) {
      audio.samples[i] = 0;
      for (int k = 1; k <= 6; k++)
        audio.samples[i] += (float)(sin(2 * M_PI * k * pitch * i / AUDIO_RATE) / k);
    }
    assert_near(typical_pitch(&audio), pitch, 0.04 * pitch);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_gradient_agrees_with_finite_differences),
      cmocka_unit_test(a_frame_depends_on_what_follows_only_up_to_the_delay),
      cmocka_unit_test(a_frame_is_heard_alike_in_any_block_of_rows),
      cmocka_unit_test(the_background_keeps_the_noise_from_before_a_word),
      cmocka_unit_test(the_alignment_is_the_best_of_all_paths),
      cmocka_unit_test(given_phones_are_cut_in_thirds),
      cmocka_unit_test(the_bank_prefers_stretches_with_the_same_neighbours),
      cmocka_unit_test(the_pitch_of_a_buzz_is_found_and_noise_has_none)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
