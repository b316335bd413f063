/* A place is a prefix of some word's chain, and place 0 is the empty one. Each moment takes two
   products:

       there = drops x arrived      drops(place, a prefix of it) = dropped ^ the phones between
       begun = paths x arrived      paths(word, a prefix of it) = 1

   A row's terms are summed from its shortest prefix on, whichever words the rank has. */
#include "cohort/listeners/forward.h"

#include <petscmat.h>

#include "cohort/prefixes/prefix_tree.h"
#include "cohort/run/stages.h"
#include "cohort/vector/arrivals.h"

/* The products and the values, for so many stimuli. Those for a few give the same bits sooner. */
typedef struct {
  int count;
  Mat drops; /* NULL if nothing is dropped */
  Mat paths;
  Vec arrived, there, begun;
} Lanes;

struct Forward {
  const Channel *channel;
  int words, places, phone_count;
  int *parents, *phones;   /* of each place */
  int *last_places;        /* of each word */
  double *offsets[2];      /* of each word, by whether the stimulus has ended */
  double *stays, *entries; /* of this moment, for SILENT_PHONE and each phone, and each lane */
  Lanes few, many;
};

/* Some neighbours among the Heards, which start at the same sound and do not get shorter. */
typedef struct {
  Range heard;
  int length; /* the moments of the last */
} Pass;

/* A row for each of `ends`, with ratio ^ the phones between it and each of its prefixes. */
static PetscErrorCode assemble(const Forward *self, const int *ends, int count, double ratio,
                               Mat *matrix) {
  PetscFunctionBeginUser;
  g_autofree PetscInt *sizes = g_new(PetscInt, count + 1);
  for (int row = 0; row < count; row++) {
    sizes[row] = 1;
    for (int place = ends[row]; place; place = self->parents[place]) sizes[row]++;
  }
  PetscCall(MatCreateSeqAIJ(PETSC_COMM_SELF, count, self->places, 0, sizes, matrix));
  for (PetscInt row = 0; row < count; row++) {
    PetscInt columns[LONGEST_CHAIN + 1];
    PetscScalar values[LONGEST_CHAIN + 1];
    double value = 1;
    for (int i = sizes[row] - 1, place = ends[row]; i >= 0; i--, place = self->parents[place]) {
      columns[i] = place;
      values[i] = value;
      value *= ratio;
    }
    PetscCall(MatSetValues(*matrix, 1, &row, sizes[row], columns, values, INSERT_VALUES));
  }
  PetscCall(MatAssemblyBegin(*matrix, MAT_FINAL_ASSEMBLY));
  PetscCall(MatAssemblyEnd(*matrix, MAT_FINAL_ASSEMBLY));
  PetscFunctionReturn(0);
}

static PetscErrorCode lanes_create(Mat drops, Mat paths, int count, Lanes *lanes) {
  PetscFunctionBeginUser;
  lanes->count = count;
  if (drops) PetscCall(MatCreateMAIJ(drops, count, &lanes->drops));
  PetscCall(MatCreateMAIJ(paths, count, &lanes->paths));
  PetscCall(MatCreateVecs(lanes->paths, &lanes->arrived, &lanes->begun));
  PetscCall(VecDuplicate(lanes->arrived, &lanes->there));
  PetscFunctionReturn(0);
}

static void lanes_clear(Lanes *lanes) {
  (void)MatDestroy(&lanes->drops);
  (void)MatDestroy(&lanes->paths);
  (void)VecDestroy(&lanes->arrived);
  (void)VecDestroy(&lanes->there);
  (void)VecDestroy(&lanes->begun);
}

static PetscErrorCode assemble_all(Forward *self) {
  Mat drops = NULL, paths = NULL;
  PetscFunctionBeginUser;
  g_autofree int *every_place = g_new(int, self->places);
  for (int place = 0; place < self->places; place++) every_place[place] = place;
  const double dropped = alignments_dropped(self->channel);
  if (dropped > 0) PetscCall(assemble(self, every_place, self->places, dropped, &drops));
  PetscCall(assemble(self, self->last_places, self->words, 1, &paths));
  PetscCall(lanes_create(drops, paths, FEW_ABREAST, &self->few));
  PetscCall(lanes_create(drops, paths, ABREAST, &self->many));
  PetscCall(MatDestroy(&drops));
  PetscCall(MatDestroy(&paths));
  PetscFunctionReturn(0);
}

Status forward_create(const Channel *channel, const Vocabulary *vocabulary, Range words,
                      Forward **created) {
  g_autofree int *starts = g_new0(int, words.count + 1);
  g_autoptr(GArray) chains = g_array_new(FALSE, FALSE, sizeof(int));
  for (int word = words.first; word < words.first + words.count; word++) {
    int chain[LONGEST_CHAIN];
    const int count = alignments_chain(channel, word_phones(vocabulary, word),
                                       word_length(vocabulary, word), chain);
    starts[word - words.first + 1] = (int)g_array_append_vals(chains, chain, count)->len;
  }
  const Vocabulary own = {
      .word_count = words.count, .starts = starts, .sounds = (int *)chains->data};
  const size_t moves = (size_t)(vocabulary->phone_count + 1) * ABREAST;
  g_autoptr(PrefixTree) tree = prefix_tree_create(&own);
  const int places = prefix_count(tree) + 1;
  Forward *self = g_new(Forward, 1);
  *self = (Forward){.channel = channel,
                    .words = words.count,
                    .places = places,
                    .phone_count = vocabulary->phone_count,
                    .parents = g_new0(int, places),
                    .phones = g_new0(int, places),
                    .last_places = g_new0(int, words.count),
                    .offsets = {g_new(double, words.count), g_new(double, words.count)},
                    .stays = g_new(double, moves),
                    .entries = g_new(double, moves)};
  *created = self;
  self->phones[0] = SILENT_PHONE;
  for (int prefix = 0; prefix < prefix_count(tree); prefix++) {
    self->parents[prefix + 1] = tree->steps[prefix].parent + 1;
    self->phones[prefix + 1] = tree->steps[prefix].sound.phone;
  }
  for (int word = 0; word < words.count; word++) {
    self->last_places[word] = tree->of_sound[own.starts[word + 1] - 1] + 1;
    for (int ended = false; ended <= true; ended++)
      self->offsets[ended][word] =
          alignments_offset(channel, word_length(vocabulary, words.first + word), ended);
  }
  return petsc_status(assemble_all(self));
}

void forward_destroy(Forward *self) {
  if (!self) return;
  void *arrays[] = {self->parents,       self->phones, self->last_places, self->offsets[false],
                    self->offsets[true], self->stays,  self->entries};
  for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_free(arrays[i]);
  lanes_clear(&self->few);
  lanes_clear(&self->many);
  g_free(self);
}

/* Passes that advance together, the longest first. */
typedef struct {
  const Heard *heard;
  float *scores;
  Pass *passes; /* each loses its Heards as they are scored */
  int count;
  Lanes *lanes;
  int powers[ABREAST];
} Batch;

/* Without drops, what has arrived is what is there, and the two vectors trade places. */
static PetscErrorCode allow_for_drops(Lanes *self) {
  if (self->drops) return MatMult(self->drops, self->arrived, self->there);
  Vec spent = self->there;
  self->there = self->arrived;
  self->arrived = spent;
  return 0;
}

static PetscErrorCode start(Batch *batch) {
  Lanes *lanes = batch->lanes;
  PetscFunctionBeginUser;
  PetscCall(VecZeroEntries(lanes->arrived));
  for (int lane = 0; lane < lanes->count; lane++) {
    batch->powers[lane] = FIRST_POWER;
    PetscCall(VecSetValue(lanes->arrived, lane, ldexp(1, FIRST_POWER), INSERT_VALUES));
  }
  PetscCall(allow_for_drops(lanes));
  PetscFunctionReturn(0);
}

/* Each lane hears its moment number `t`, from 0. One that has none left runs idle. */
static PetscErrorCode advance(Forward *self, Batch *batch, int t) {
  Lanes *lanes = batch->lanes;
  PetscScalar *there = NULL, *arrived = NULL;
  PetscFunctionBeginUser;
  for (int lane = 0; lane < lanes->count; lane++) {
    const bool idle = lane >= batch->count || t >= batch->passes[lane].length;
    const Heard *heard = idle ? NULL : &batch->heard[batch->passes[lane].heard.first];
    for (int phone = SILENT_PHONE; phone < self->phone_count; phone++) {
      const Moves moves = idle ? (Moves){0} : alignments_moves(self->channel, *heard, t, phone);
      const int at = (phone - SILENT_PHONE) * ABREAST + lane;
      self->stays[at] = moves.stay;
      self->entries[at] = moves.enter;
    }
  }
  PetscCall(VecGetArray(lanes->there, &there));
  PetscCall(VecGetArrayWrite(lanes->arrived, &arrived));
  if (t && t % RAISED_EVERY == 0) chances_raise(there, self->places, lanes->count, batch->powers);
  const Arrivals arrivals = {self->places, self->parents, self->phones, self->stays, self->entries};
  arrival_kernels()->arrive(&arrivals, lanes->count, there, arrived);
  PetscCall(VecRestoreArrayWrite(lanes->arrived, &arrived));
  PetscCall(VecRestoreArray(lanes->there, &there));
  PetscCall(allow_for_drops(lanes));
  PetscFunctionReturn(0);
}

static PetscErrorCode read_scores(const Forward *self, const Batch *batch, int lane, int index) {
  const Lanes *lanes = batch->lanes;
  const bool ended = batch->heard[index].ended;
  Vec source = ended ? lanes->there : lanes->begun;
  float *scores = batch->scores + (size_t)index * self->words;
  const PetscScalar *chances = NULL;
  PetscFunctionBeginUser;
  PetscCall(VecGetArrayRead(source, &chances));
  for (int word = 0; word < self->words; word++) {
    const size_t row = ended ? self->last_places[word] : word;
    scores[word] = (float)(chance_log(chances[row * lanes->count + lane], batch->powers[lane]) +
                           self->offsets[ended][word]);
  }
  PetscCall(VecRestoreArrayRead(source, &chances));
  PetscFunctionReturn(0);
}

/* Scores the Heards that have `count` moments. */
static PetscErrorCode read_due(Forward *self, Batch *batch, int count) {
  const Lanes *lanes = batch->lanes;
  bool has_begun = false;
  PetscFunctionBeginUser;
  for (int lane = 0; lane < batch->count; lane++)
    for (Range *left = &batch->passes[lane].heard;
         left->count && heard_moments(batch->heard[left->first]) == count;
         left->first++, left->count--) {
      if (!batch->heard[left->first].ended && !has_begun) {
        PetscCall(
            MatMult(lanes->paths, lanes->drops ? lanes->arrived : lanes->there, lanes->begun));
        has_begun = true;
      }
      PetscCall(read_scores(self, batch, lane, left->first));
    }
  PetscFunctionReturn(0);
}

static PetscErrorCode follow(Forward *self, Batch *batch) {
  PetscFunctionBeginUser;
  PetscCall(start(batch));
  for (int t = 0; t < batch->passes[0].length; t++) {
    PetscCall(advance(self, batch, t));
    PetscCall(read_due(self, batch, t + 1));
  }
  PetscFunctionReturn(0);
}

static int longest_first(const void *a, const void *b) {
  return ((const Pass *)b)->length - ((const Pass *)a)->length;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the batches write the scores */
Status forward_score(Forward *self, const Heard *heard, int count, float *scores) {
  g_autofree Pass *passes = g_new(Pass, count + 1);
  int total = 0;
  for (int i = 0; i < count; i++) {
    const bool goes_on = i && heard[i].sounds == heard[i - 1].sounds &&
                         heard_moments(heard[i]) >= heard_moments(heard[i - 1]);
    if (!goes_on) passes[total++] = (Pass){.heard.first = i};
    passes[total - 1].heard.count++;
    passes[total - 1].length = heard_moments(heard[i]);
  }
  qsort(passes, total, sizeof(Pass), longest_first);
  PetscErrorCode error = 0;
  petsc_event_begin(EVENT_ALIGN);
  for (int first = 0; first < total && !error; first += ABREAST) {
    const int abreast = MIN(ABREAST, total - first);
    Lanes *lanes = abreast > FEW_ABREAST ? &self->many : &self->few;
    error = follow(self, &(Batch){heard, scores, passes + first, abreast, lanes});
  }
  petsc_event_end(EVENT_ALIGN, 0);
  return petsc_status(error);
}
