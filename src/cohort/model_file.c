#include "cohort/model_file.h"

#include "base/memory.h"

enum { WORDS_AT_ONCE = 512, MODEL_TAG = 1 };

static void save(const Simulation *simulation, Block block) {
  simulation->run->host->save_model(simulation->run->host, &block);
}

/* Some words' weights, then their thresholds, then their zeros, as one message. */
typedef struct {
  Block blocks[3];
  float *weights, *thresholds, *zeros;
  int floats;
} Parcel;

static float *parcel_room(int units) { return g_new0(float, (size_t)WORDS_AT_ONCE *(units + 2)); }

static Parcel parcel_at(int words, int units, Range some, float *room) {
  float *thresholds = room + (size_t)some.count * units, *zeros = thresholds + some.count;
  const Extent rows = {"word", words, some.first, some.count};
  return (Parcel){{block_rows("output_weights", rows, extent_whole("unit", units), room,
                              "a word is active when state . output_weights > output_threshold"),
                   {"output_threshold",
                    "1",
                    "threshold of the word's unit",
                    VALUE_FLOAT,
                    1,
                    {rows},
                    thresholds},
                   {"output_zero",
                    "1",
                    "what output_threshold would be with threshold: 0",
                    VALUE_FLOAT,
                    1,
                    {rows},
                    zeros}},
                  room,
                  thresholds,
                  zeros,
                  some.count * (units + 2)};
}

static void save_labels_and_field(const Simulation *simulation) {
  const Vocabulary *v = simulation->vocabulary;
  const Field *field = simulation->field;
  save(simulation, block_vector("phone", "phone", v->phone_count, VALUE_TEXT, v->phones, "phone"));
  save(simulation,
       block_vector("word", "word", v->word_count, VALUE_TEXT, v->words, "best-known spelling"));
  save(simulation, block_vector("pronunciation", "word", v->word_count, VALUE_TEXT,
                                v->pronunciations, "phones"));
  save(simulation, block_vector("spelling", "entry", v->entry_count, VALUE_TEXT, v->spellings,
                                "every spelling"));
  save(simulation, block_vector("spelling_word", "entry", v->entry_count, VALUE_INT, v->entry_words,
                                "index of the spelling's word"));
  g_autoptr(GString) dictionary =
      vocabulary_dictionary(simulation->run->parameters, simulation->run->assets);
  save(simulation,
       block_vector("dictionary", "dictionary_byte", dictionary->len, VALUE_BYTE, dictionary->str,
                    "the whole lexicon, learnt or not: UTF-8 lines of spelling, tab, phones"));
  g_autofree float *inputs = g_new(float, (size_t)field->phones * field->units);
  copy_rows(inputs, field->units, field->input_weights, field->stride, field->phones, field->units);
  save(simulation, block_rows("input_weights", extent_whole("phone", field->phones),
                              extent_whole("unit", field->units), inputs,
                              "the equilibrium that a phone adds to the field"));
  save(simulation, block_vector("resting_state", "unit", field->units, VALUE_FLOAT, field->resting,
                                "the state before a word"));
}

static Range words_from(Range owned, int at) {
  return (Range){owned.first + at, MIN(WORDS_AT_ONCE, owned.count - at)};
}

void model_save(const Simulation *simulation) {
  MPI_Comm comm = simulation->run->comm;
  const OutputLayer *layer = simulation->layer;
  const int rank = comm_rank(comm), words = simulation->vocabulary->word_count,
            units = simulation->field->units;
  if (rank == 0) save_labels_and_field(simulation);
  g_autofree float *room = parcel_room(units);
  for (int owner = 0; owner < comm_size(comm); owner++) {
    Range owned = layer->words;
    MPI_Bcast(&owned, 2, MPI_INT, owner, comm);
    for (int at = 0; at < owned.count && (rank == 0 || rank == owner); at += WORDS_AT_ONCE) {
      const Range some = words_from(owned, at);
      const Parcel parcel = parcel_at(words, units, some, room);
      if (rank == owner)
        copy_rows(parcel.weights, units, word_weights(layer, some.first), layer->stride, some.count,
                  units);
      for (int i = 0; rank == owner && i < some.count; i++) {
        parcel.thresholds[i] = word_levels(layer, some.first + i)->threshold;
        parcel.zeros[i] = word_levels(layer, some.first + i)->zero;
      }
      if (rank > 0) MPI_Ssend(room, parcel.floats, MPI_FLOAT, 0, MODEL_TAG, comm);
      if (rank != owner)
        MPI_Recv(room, parcel.floats, MPI_FLOAT, owner, MODEL_TAG, comm, MPI_STATUS_IGNORE);
      for (size_t b = 0; rank == 0 && b < G_N_ELEMENTS(parcel.blocks); b++)
        save(simulation, parcel.blocks[b]);
    }
  }
}

/* Copies a whole variable into the bundle; `*count` as for dataset_read_all. */
static Status take(Dataset *file, const char *name, ValueType type, size_t *count, Bundle *bundle) {
  g_autofree void *data = NULL;
  TRY(dataset_read_all(file, name, type, count, &data));
  if (type != VALUE_TEXT) bundle_add(bundle, name, data, *count * value_bytes(type));
  for (size_t i = 0; type == VALUE_TEXT && i < *count; i++)
    bundle_add_text(bundle, name, ((char **)data)[i]);
  return PERCEPT_OK;
}

static Status read_labels_and_field(Dataset *file, size_t units, Bundle *bundle) {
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
  TRY(take(file, "resting_state", VALUE_FLOAT, &units, bundle));
  return take(file, "input_weights", VALUE_FLOAT, &(size_t){phones * units}, bundle);
}

static Status unpack(const Parameters *parameters, SavedModel *model) {
  const Bundle *texts = model->texts;
  size_t phones = 0, words = 0, entries = 0;
  Vocabulary *v = model->vocabulary = g_new0(Vocabulary, 1);
  v->phones = bundle_texts(texts, "phone", &phones);
  v->words = bundle_texts(texts, "word", &words);
  v->pronunciations = bundle_texts(texts, "pronunciation", NULL);
  v->spellings = bundle_texts(texts, "spelling", &entries);
  v->entry_words = g_memdup2(bundle_get(texts, "spelling_word", NULL), entries * sizeof(int));
  v->phone_count = (int)phones, v->word_count = (int)words, v->entry_count = (int)entries;
  Field *field = model->field = field_create(parameters, v->phone_count);
  copy_rows(field->input_weights, field->stride, bundle_get(texts, "input_weights", NULL),
            field->units, phones, field->units);
  copy_rows(field->resting, field->stride, bundle_get(texts, "resting_state", NULL), field->units,
            1, field->units);
  return vocabulary_spell_out(v);
}

static Status load_weights(Dataset *file, MPI_Comm comm, SavedModel *model) {
  const int rank = comm_rank(comm), words = model->vocabulary->word_count,
            units = model->field->units;
  OutputLayer *layer = model->layer =
      output_layer_create(comm_share(comm, words), model->field->stride);
  g_autofree float *room = parcel_room(units);
  Status status = PERCEPT_OK;
  for (int owner = rank; owner < (rank ? rank + 1 : comm_size(comm)); owner++) {
    const Range owned = range_part(words, owner, comm_size(comm));
    for (int at = 0; at < owned.count; at += WORDS_AT_ONCE) {
      const Range some = words_from(owned, at);
      const Parcel parcel = parcel_at(words, units, some, room);
      for (size_t b = 0; b < G_N_ELEMENTS(parcel.blocks) && rank == 0 && status == PERCEPT_OK; b++)
        status = dataset_read(file, &parcel.blocks[b], (void *)parcel.blocks[b].data);
      if (rank != owner) MPI_Send(room, parcel.floats, MPI_FLOAT, owner, MODEL_TAG, comm);
      if (rank != owner) continue;
      if (rank > 0) MPI_Recv(room, parcel.floats, MPI_FLOAT, 0, MODEL_TAG, comm, MPI_STATUS_IGNORE);
      copy_rows(word_weights(layer, some.first), layer->stride, parcel.weights, units, some.count,
                units);
      for (int i = 0; i < some.count; i++) {
        word_levels(layer, some.first + i)->threshold = parcel.thresholds[i];
        word_levels(layer, some.first + i)->zero = parcel.zeros[i];
      }
    }
  }
  return comm_agree(comm, status);
}

Status model_load(Dataset *file, const Parameters *parameters, MPI_Comm comm, SavedModel *model) {
  const size_t side = parameter_int(parameters, "field_size");
  model->texts = bundle_create();
  TRY(comm_agree(comm, comm_rank(comm) == 0 ? read_labels_and_field(file, side * side, model->texts)
                                            : PERCEPT_OK));
  comm_broadcast(comm, 0, &model->texts);
  TRY(unpack(parameters, model));
  return load_weights(file, comm, model);
}

void saved_model_clear(SavedModel *model) {
  output_layer_destroy(model->layer);
  field_destroy(model->field);
  vocabulary_destroy(model->vocabulary);
  bundle_destroy(model->texts);
}
