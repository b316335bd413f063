/* A trained cohort model in a file. Its weights pass through the first rank a block at a time, so
   no rank holds them all, and only that rank needs the file. */
#include "base/memory.h"
#include "base/relay.h"
#include "cohort/cohort.h"

/* The variables with a value or a row for each word. A relayed message has them end to end. */
enum { THRESHOLD, ZERO, CLEAN_THRESHOLD, WEIGHTS, WORD_VARIABLES };

typedef struct {
  const CohortNetwork *network;
  Host *host;    /* when saving */
  Dataset *file; /* when loading */
} Transfer;

static float *word_variable(void *message, Range words, int variable) {
  return (float *)message + (size_t)variable * words.count;
}

static Block word_block(const CohortNetwork *network, Range words, void *message, int variable) {
  static const char *const names[WORD_VARIABLES][2] = {
      {"output_threshold", "threshold of the word's unit"},
      {"output_zero", "what output_threshold would be with threshold: 0"},
      {"output_clean_threshold", "what it would be with threshold: auto and no noise"},
      {"output_weights", "a word's score is state . output_weights - output_threshold"}};
  const Extent rows = {"word", network->vocabulary->word_count, words.first, words.count};
  Block block = block_rows(names[variable][0], rows, extent_whole("unit", network->field->units),
                           word_variable(message, words, variable), names[variable][1]);
  if (variable != WEIGHTS) block.dimensions = 1;
  return block;
}

static Relay word_relay(MPI_Comm comm, RowHandler at_owner, RowHandler at_first_rank,
                        Transfer *transfer) {
  return (Relay){.comm = comm,
                 .own = transfer->network->layer->words,
                 .row_bytes = (WEIGHTS + transfer->network->field->units) * sizeof(float),
                 .at_owner = at_owner,
                 .at_first_rank = at_first_rank,
                 .context = transfer};
}

/* A word's value of any variable but WEIGHTS. */
static float *word_value(const OutputLayer *layer, int word, int variable) {
  if (variable == CLEAN_THRESHOLD) return &layer->clean_thresholds[word - layer->words.first];
  return variable == ZERO ? &word_thresholds(layer, word)->zero
                          : &word_thresholds(layer, word)->threshold;
}

static Status pack_words(Range words, void *message, void *context) {
  const CohortNetwork *network = ((Transfer *)context)->network;
  const OutputLayer *layer = network->layer;
  const int units = network->field->units;
  copy_rows(word_variable(message, words, WEIGHTS), units, word_weights(layer, words.first),
            layer->stride, words.count, units);
  for (int variable = 0; variable < WEIGHTS; variable++)
    for (int i = 0; i < words.count; i++)
      word_variable(message, words, variable)[i] = *word_value(layer, words.first + i, variable);
  return PERCEPT_OK;
}

static Status write_words(Range words, void *message, void *context) {
  const Transfer *transfer = context;
  for (int variable = 0; variable < WORD_VARIABLES; variable++) {
    const Block block = word_block(transfer->network, words, message, variable);
    transfer->host->save_model(transfer->host, &block);
  }
  return PERCEPT_OK;
}

static void write_labels_and_field(const Run *run, const CohortNetwork *network) {
  const Vocabulary *v = network->vocabulary;
  const Field *field = network->field;
  g_autoptr(GString) dictionary = vocabulary_dictionary(run->parameters, run->assets);
  g_autofree float *inputs = g_new(float, (size_t)field->phones * field->units);
  copy_rows(inputs, field->units, field->input_weights, field->stride, field->phones, field->units);
  const Block blocks[] = {
      block_vector("phone", "phone", v->phone_count, VALUE_TEXT, v->phones, "phone"),
      block_vector("word", "word", v->word_count, VALUE_TEXT, v->words, "best-known spelling"),
      block_vector("pronunciation", "word", v->word_count, VALUE_TEXT, v->pronunciations, "phones"),
      block_vector("spelling", "entry", v->entry_count, VALUE_TEXT, v->spellings, "every spelling"),
      block_vector("spelling_word", "entry", v->entry_count, VALUE_INT, v->entry_words,
                   "index of the spelling's word"),
      block_vector("dictionary", "dictionary_byte", dictionary->len, VALUE_BYTE, dictionary->str,
                   "the whole lexicon, learnt or not: UTF-8 lines of spelling, tab, phones"),
      block_rows("input_weights", extent_whole("phone", field->phones),
                 extent_whole("unit", field->units), inputs,
                 "the equilibrium that a phone adds to the field"),
      block_vector("resting_state", "unit", field->units, VALUE_FLOAT, field->resting,
                   "the state before a word"),
      block_vector("silence_weights", "unit", field->units, VALUE_FLOAT, field->silence,
                   "the same as input_weights, for the silence after a word"),
      {.name = "unsettled_in_training",
       .help = "training states that reached settle_steps",
       .type = VALUE_INT,
       .data = &network->unsettled_in_training},
      block_vector("word_log_prior", "word", v->word_count, VALUE_DOUBLE, network->log_priors,
                   "log of the word's share of the frequencies"),
      {.name = "phone_confusion",
       .units = "1",
       .help = "the chance, in training, that the phone is heard so",
       .type = VALUE_DOUBLE,
       .dimensions = 2,
       .extents = {extent_whole("phone", field->phones),
                   extent_whole("heard_phone", field->phones)},
       .data = network->channel ? network->channel->chances : NULL},
      block_vector("word_clean_score", "word", v->word_count, VALUE_FLOAT, network->clean_scores,
                   "the word's score at its end, when it is heard right")};
  for (size_t b = 0; b < G_N_ELEMENTS(blocks); b++)
    if (blocks[b].data) run->host->save_model(run->host, &blocks[b]);
}

Status cohort_save(const Run *run, const void *saved) {
  const CohortNetwork *network = saved;
  if (comm_rank(run->comm) == 0) write_labels_and_field(run, network);
  if (comm_rank(run->comm) == 0 && network->ear) ear_save(network->ear, run->host);
  Transfer transfer = {.network = network, .host = run->host};
  const Relay relay = word_relay(run->comm, pack_words, write_words, &transfer);
  return relay_to_first_rank(&relay);
}

/* Copies a whole variable into the bundle; `*count` as for dataset_read_all. */
static Status take(Dataset *file, const char *name, ValueType type, size_t *count, Bundle *bundle) {
  g_autofree void *data = NULL;
  TRY(dataset_read_all(file, name, type, count, &data));
  bundle_add_values(bundle, name, type, data, *count);
  return PERCEPT_OK;
}

static Status read_labels_and_field(Dataset *file, size_t units, bool graded, Bundle *bundle) {
  size_t phones = 0, words = 0, entries = 0;
  TRY(take(file, "phone", VALUE_TEXT, &phones, bundle));
  TRY(take(file, "word", VALUE_TEXT, &words, bundle));
  REQUIRE(phones && words, "the model has no words");
  TRY(take(file, "pronunciation", VALUE_TEXT, &words, bundle));
  TRY(take(file, "spelling", VALUE_TEXT, &entries, bundle));
  TRY(take(file, "spelling_word", VALUE_INT, &entries, bundle));
  const int *entry_words = bundle_get(bundle, "spelling_word", NULL);
  for (size_t e = 0; e < entries; e++)
    REQUIRE(entry_words[e] >= 0 && (size_t)entry_words[e] < words,
            "a spelling in the model has no word");
  if (dataset_has(file, "unsettled_in_training"))
    TRY(take(file, "unsettled_in_training", VALUE_INT, &(size_t){1}, bundle));
  if (dataset_has(file, "word_log_prior"))
    TRY(take(file, "word_log_prior", VALUE_DOUBLE, &words, bundle));
  if (graded) TRY(take(file, "phone_confusion", VALUE_DOUBLE, &(size_t){phones * phones}, bundle));
  if (dataset_has(file, "silence_weights"))
    TRY(take(file, "silence_weights", VALUE_FLOAT, &units, bundle));
  TRY(take(file, "resting_state", VALUE_FLOAT, &units, bundle));
  return take(file, "input_weights", VALUE_FLOAT, &(size_t){phones * units}, bundle);
}

/* NULL if the bundle lacks it. */
static void *copy_of(const Bundle *bundle, const char *name) {
  size_t bytes = 0;
  const void *data = bundle_get(bundle, name, &bytes);
  return g_memdup2(data, bytes);
}

static Status unpack_labels_and_field(CohortNetwork *network) {
  const Bundle *texts = network->texts;
  size_t phones = 0, words = 0, entries = 0;
  Vocabulary *v = g_new0(Vocabulary, 1);
  network->vocabulary = v;
  v->phones = bundle_texts(texts, "phone", &phones);
  v->words = bundle_texts(texts, "word", &words);
  v->pronunciations = bundle_texts(texts, "pronunciation", NULL);
  v->spellings = bundle_texts(texts, "spelling", &entries);
  v->entry_words = copy_of(texts, "spelling_word");
  v->phone_count = (int)phones;
  v->word_count = (int)words;
  v->entry_count = (int)entries;
  network->log_priors = copy_of(texts, "word_log_prior");

  const LearningOptions *learning = &network->options.learning;
  const double *chances = bundle_get(texts, "phone_confusion", NULL);
  if (chances)
    network->channel =
        channel_create(chances, v->phone_count, learning->deletion_rate, learning->insertion_rate);

  /* A softmax of release 1.1.0 was trained without silence. */
  const float *silence = bundle_get(texts, "silence_weights", NULL);
  FieldOptions options = network->options.field;
  options.hears_silence = silence != NULL;
  Field *field = field_create(&options, v->phone_count);
  if (silence) memcpy(field->silence, silence, field->units * sizeof(float));
  network->field = field;
  copy_rows(field->input_weights, field->stride, bundle_get(texts, "input_weights", NULL),
            field->units, phones, field->units);
  copy_rows(field->resting, field->stride, bundle_get(texts, "resting_state", NULL), field->units,
            1, field->units);

  network->criterion = network->options.test.criterion;
  network->has_thresholds = true;
  network->unsettled_in_training = bundle_int(texts, "unsettled_in_training");
  return vocabulary_spell_out(v);
}

static Status read_words(Range words, void *message, void *context) {
  const Transfer *transfer = context;
  const CohortNetwork *network = transfer->network;
  for (int variable = 0; variable < WORD_VARIABLES; variable++) {
    Block block = word_block(network, words, message, variable);
    /* Revision 1 saved no clean thresholds unless they were in use, and its other models keep
       their rivals under zero. */
    if (variable == CLEAN_THRESHOLD && !dataset_has(transfer->file, block.name))
      block.name = criterion_is_clean(network->criterion) ? "output_threshold" : "output_zero";
    TRY(dataset_read(transfer->file, &block, word_variable(message, words, variable)));
  }
  return PERCEPT_OK;
}

static Status unpack_words(Range words, void *message, void *context) {
  const CohortNetwork *network = ((Transfer *)context)->network;
  const OutputLayer *layer = network->layer;
  const int units = network->field->units;
  copy_rows(word_weights(layer, words.first), layer->stride, word_variable(message, words, WEIGHTS),
            units, words.count, units);
  for (int variable = 0; variable < WEIGHTS; variable++)
    for (int i = 0; i < words.count; i++)
      *word_value(layer, words.first + i, variable) = word_variable(message, words, variable)[i];
  return PERCEPT_OK;
}

static Status read_dictionary(Dataset *file, CohortNetwork *network) {
  g_autofree char *lines = NULL;
  if (dataset_has(file, "dictionary"))
    TRY(dataset_read_all(file, "dictionary", VALUE_BYTE, &(size_t){0}, &lines));
  REQUIRE(!lines || g_utf8_validate(lines, -1, NULL), "the model's dictionary is damaged");
  network->dictionary = dictionary_create(lines ? g_steal_pointer(&lines) : g_strdup(""));
  return PERCEPT_OK;
}

Status cohort_load(const Run *run, Dataset *file, void **loaded) {
  const CohortOptions options = cohort_options(run->parameters);
  const size_t side = options.field.side;
  CohortNetwork *network = cohort_network_create(run, options, NULL);
  *loaded = network;
  network->texts = bundle_create();
  Status status = PERCEPT_OK;
  if (comm_rank(run->comm) == 0)
    status = read_labels_and_field(file, side * side, options.learning.decoder == DECODER_SOFTMAX,
                                   network->texts);
  if (comm_rank(run->comm) == 0 && status == PERCEPT_OK) status = read_dictionary(file, network);
  TRY(comm_agree(run->comm, status));
  comm_broadcast(run->comm, 0, &network->texts);
  TRY(ear_load(run->comm, file, &network->ear));
  TRY(unpack_labels_and_field(network));
  if (network->ear) TRY(ear_check_words(network->ear, network->vocabulary));
  network->wiring = wiring_create(network->ear, network->vocabulary->phones);
  /* PETSc divides the rows of the target matrix in the same way. */
  network->layer = output_layer_create(comm_share(run->comm, network->vocabulary->word_count),
                                       network->field->stride);
  Transfer transfer = {.network = network, .file = file};
  const Relay relay = word_relay(run->comm, unpack_words, read_words, &transfer);
  return relay_from_first_rank(&relay);
}
