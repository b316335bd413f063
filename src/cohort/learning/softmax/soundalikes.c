#include "cohort/learning/softmax/soundalikes.h"

#include "base/memory.h"
#include "cohort/learning/softmax/batch.h"

enum { WORDS_AT_ONCE = 96 };
/* The share of a course that is the state after the silence. */
static const float END_SHARE = 0.5F;

/* Of all words, each scaled to a length of 1. */
typedef struct {
  int stride;
  int8_t *codes;
  ScoredWord *rows;
} Courses;

static void follow_word(const CohortNetwork *network, int word, float *course) {
  const Field *field = network->field;
  const int length = word_length(network->vocabulary, word);
  const int *phones = word_phones(network->vocabulary, word);
  g_autofree float *state = aligned_new(float, field->stride);
  memset(course, 0, field->stride * sizeof(float));
  for (int i = 0; i <= length; i++) {
    const Sound sound = i < length ? (Sound){.phone = phones[i]} : sound_of_silence();
    field_present(field, sound, i ? state : NULL, state);
    field_settle(field, state, 1);
    const float share = i < length ? (1 - END_SHARE) / (float)length : END_SHARE;
    kernels.add_scaled(course, share, state, field->stride);
  }
}

static void follow_own_words(const CohortNetwork *network, ByteWhitening *whitening, Coarse *own) {
  const Range words = network->layer->words;
  const int stride = network->field->stride;
  g_autofree float *group = aligned_new(float, (size_t)GROUP_STATES *stride);
  for (int first = 0; first < words.count; first += GROUP_STATES) {
    const int count = MIN(GROUP_STATES, words.count - first);
    for (int i = 0; i < count; i++)
      follow_word(network, words.first + first + i, group + (size_t)i * stride);
    byte_whitening_apply(whitening, group, count, coarse_row(own, first, stride));
  }
}

/* Collective: each rank has filled in the rows of its own words, and gets the others'. */
static void exchange_rows(const CohortNetwork *network, void *rows, size_t row_bytes) {
  MPI_Comm comm = network->run->comm;
  for (int rank = 0; rank < comm_size(comm); rank++) {
    const Range part = range_part(network->vocabulary->word_count, rank, comm_size(comm));
    MPI_Bcast((char *)rows + part.first * row_bytes, narrow(part.count * row_bytes), MPI_BYTE, rank,
              comm);
  }
}

/* Collective. */
static void share_courses(const CohortNetwork *network, const Coarse *own, Courses *all) {
  const Range words = network->layer->words;
  const size_t stride = all->stride;
  g_autofree float *course = aligned_new(float, stride);
  for (int word = words.first; word < words.first + words.count; word++) {
    const Coarse *row = coarse_row(own, word - words.first, all->stride);
    memset(course, 0, stride * sizeof(float));
    coarse_kernels()->add_scaled(course, 1 / sqrtf(MAX(row->scale.square, 1e-20F)), row,
                                 all->stride);
    all->rows[word].scale =
        softmax_kernels()->coarsen_weights(all->codes + word * stride, course, all->stride);
  }
  exchange_rows(network, all->codes, stride);
  exchange_rows(network, all->rows, sizeof(ScoredWord));
  for (int word = 0; word < network->vocabulary->word_count; word++)
    all->rows[word].codes = all->codes + word * stride;
}

/* Puts a word into a list that falls in likeness, in place of the last. */
static void admit(int *words, float *likenesses, int word, float likeness) {
  int place = SOUNDALIKES - 1;
  for (; place > 0 && likenesses[place - 1] < likeness; place--) {
    words[place] = words[place - 1];
    likenesses[place] = likenesses[place - 1];
  }
  words[place] = word;
  likenesses[place] = likeness;
}

/* For the words whose courses are in the batch. */
static void find_nearest(const Batch *batch, const Courses *all, int word_count, int *nearest) {
  _Alignas(64) float products[WORDS_AT_ONCE][GROUP_STATES];
  float likenesses[GROUP_STATES][SOUNDALIKES];
  for (int s = 0; s < GROUP_STATES; s++)
    for (int place = 0; place < SOUNDALIKES; place++) likenesses[s][place] = -INFINITY;
  for (int first = 0; first < word_count; first += WORDS_AT_ONCE) {
    const int count = MIN(WORDS_AT_ONCE, word_count - first);
    softmax_kernels()->multiply(batch, all->rows + first, count, all->stride, products[0]);
    for (size_t s = 0; s < (size_t)batch->count; s++)
      for (int w = 0; w < count; w++)
        if (products[w][s] > likenesses[s][SOUNDALIKES - 1])
          admit(nearest + s * SOUNDALIKES, likenesses[s], first + w, products[w][s]);
  }
}

Status soundalikes_find(CohortNetwork *network, ByteWhitening *whitening, int **soundalikes) {
  const Range words = network->layer->words;
  const int stride = network->field->stride, word_count = network->vocabulary->word_count;
  g_autofree Coarse *own =
      memory_aligned(round_up(words.count, GROUP_STATES) * coarse_bytes(stride));
  g_autofree int8_t *codes = aligned_new(int8_t, (size_t)word_count * stride);
  g_autofree ScoredWord *rows = g_new0(ScoredWord, word_count);
  Courses all = {stride, codes, rows};
  follow_own_words(network, whitening, own);
  share_courses(network, own, &all);

  g_autofree Batch *batch = batch_create(stride);
  *soundalikes = g_new0(int, (size_t)word_count *SOUNDALIKES);
  Status status = PERCEPT_OK;
  for (int first = 0; first < words.count && status == PERCEPT_OK; first += GROUP_STATES) {
    batch_load(batch, coarse_row(own, first, stride), MIN(GROUP_STATES, words.count - first));
    find_nearest(batch, &all, word_count,
                 *soundalikes + (size_t)(words.first + first) * SOUNDALIKES);
    status = stages_poll(&network->stages, -1);
  }
  TRY(stages_agree(&network->stages, status));
  exchange_rows(network, *soundalikes, SOUNDALIKES * sizeof(int));
  return PERCEPT_OK;
}
