/* A toy model, which shows all that a new one needs. It estimates the size of six items from noisy
   looks at them, and answers with its estimate. */
#include <math.h>

#include "base/text.h"
#include "model/items.h"

enum { ITEMS = 6, DRAW_LOOKS = 0, DRAW_ANSWERS };
static const char *const NAMES[ITEMS + 1] = {"ant", "bee", "cat", "dog", "elk", "whale"};

static const Key KEYS[] = {
    {"looks", KEY_INTEGER, "10", 1, 1e9, .help = "Looks at each item."},
    {"haze", KEY_REAL, "0", 0, 100, .help = "Range of the noise in an answer.", .test = true},
    {"trials", KEY_PATH, "none", .words = "none", .help = "A table of items.", .test = true},
    {0}};

static const Output OUTPUTS[] = {
    {"size", VALUE_DOUBLE, PER_RUN, {"item"}, "1", "the answer", .summary_decimals = 2},
    {"error", VALUE_DOUBLE, PER_RUN, {NULL}, "1", "its mean error", .summary_decimals = 2},
    {"trial", VALUE_INT, RAGGED, {TRIAL_AXIS}, NULL, "row of the table", .column = "trial"},
    {"trial_size", VALUE_DOUBLE, RAGGED, {TRIAL_AXIS}, "1", "the answer", .column = "response"},
    {0}};

static void label_axes(const Parameters *parameters G_GNUC_UNUSED, Bundle *labels) {
  for (int item = 0; item < ITEMS; item++) bundle_add_text(labels, "item", NAMES[item]);
}

static Estimate estimate(const Parameters *parameters, const Assets *assets G_GNUC_UNUSED) {
  return (Estimate){.seconds = 1e-8 * ITEMS * parameter_real(parameters, "looks"), .most_ranks = 1};
}

static Status train(const Run *run, void **network, Bundle *record G_GNUC_UNUSED) {
  double *sizes = *network = g_new0(double, ITEMS);
  const int looks = parameter_int(run->parameters, "looks");
  Random random = random_stream(run->key, DRAW_LOOKS, 0);
  for (int look = 0; look < looks; look++) {
    for (int item = 0; item < ITEMS; item++)
      sizes[item] += (item + 10 * (random_uniform(&random) - 0.5)) / looks;
    TRY(run->host->poll(run->host, (double)look / looks));
  }
  return PERCEPT_OK;
}

static double answer_for(const Run *run, const double *sizes, int item) {
  Random random = random_stream(run->test_key, DRAW_ANSWERS, item);
  return sizes[item] + parameter_real(run->parameters, "haze") * (random_uniform(&random) - 0.5);
}

static Status test(const Run *run, void *network, Bundle *record) {
  double error = 0;
  for (int item = 0; item < ITEMS; item++) {
    const double size = answer_for(run, network, item);
    bundle_add_double(record, "size", size);
    error += fabs(size - item) / ITEMS;
  }
  bundle_add_double(record, "error", error);
  return PERCEPT_OK;
}

static Status read_trials(const Parameters *parameters G_GNUC_UNUSED, Assets *assets G_GNUC_UNUSED,
                          void *loaded G_GNUC_UNUSED, const Trials *trials, Bundle *stimuli) {
  const Table *table = trials->table;
  int column = 0;
  TRY(table_column(table, "item", "trials", &column));
  for (int row = 0; row < table->rows; row++) {
    const int item = text_find(table_cell(table, row, column), NAMES);
    REQUIRE(item >= 0, "%s:%d: unknown item", table->path, table_line(table, row));
    bundle_add_int(stimuli, "items", item);
  }
  return PERCEPT_OK;
}

static Status present(const Run *run, void *network, const Bundle *stimuli, Bundle *record) {
  const int *items = bundle_get(stimuli, "items", NULL);
  for (int row = 0; row < (int)bundle_count(stimuli, "items", sizeof(int)); row++) {
    bundle_add_int(record, "trial", row + 1);
    bundle_add_double(record, "trial_size", answer_for(run, network, items[row]));
  }
  return PERCEPT_OK;
}

static Status save(const Run *run, const void *network) {
  const Block block = block_vector("sizes", "item", ITEMS, VALUE_DOUBLE, network, "estimates");
  run->host->save_model(run->host, &block);
  return PERCEPT_OK;
}

static Status load(const Run *run, Dataset *file, void **network) {
  if (!file) *network = g_new0(double, ITEMS); /* only the first rank's answers are used */
  return comm_agree(run->comm,
                    file ? dataset_read_all(file, "sizes", VALUE_DOUBLE, &(size_t){ITEMS}, network)
                         : PERCEPT_OK);
}

const Model TALLY_MODEL = {.name = "tally",
                           .help = "Sizes from noisy looks",
                           .keys = KEY_TABLES(KEYS),
                           .outputs = OUTPUTS,
                           .items = &(const Items){.axis = "item", .measure = "size"},
                           .example = "runs: 4\n",
                           .label_axes = label_axes,
                           .estimate = estimate,
                           .train = train,
                           .test = test,
                           .read_trials = read_trials,
                           .present = present,
                           .save = save,
                           .load = load,
                           .destroy = g_free};
