/* A run's own ear: the network, then the bank. */
#include <math.h>

#include "base/memory.h"
#include "cohort/ear/cutting.h"
#include "cohort/ear/source.h"
#include "cohort/ear/training.h"

/* Collective. The last piece of the checkpoint that is the ear's: a step of its training, or all of
   its arrays. It is empty if there is none. */
static Bundle *last_piece(const Run *run) {
  Bundle *last = bundle_create();
  for (int index = 0; comm_rank(run->comm) == 0; index++) {
    g_autoptr(Bundle) piece = run->host->load_piece(run->host, index);
    if (!piece) break;
    if (!bundle_int(piece, EAR_STEP) && !bundle_get(piece, "ear_bank", NULL)) continue;
    bundle_destroy(last);
    last = g_steal_pointer(&piece);
    if (bundle_get(last, "ear_bank", NULL)) break;
  }
  comm_broadcast(run->comm, 0, &last);
  return last;
}

static void add_priors(const Corpus *corpus, bool of_bank, Bundle *arrays) {
  g_autofree float *of_states = corpus_log_priors(corpus, of_bank);
  const int states = silent_state(corpus->phone_count) + 1;
  for (int first = 0; first < states; first += PHONE_STATES) {
    double share = 0;
    for (int s = first; s < MIN(first + PHONE_STATES, states); s++) share += expf(of_states[s]);
    bundle_add_float(arrays, "ear_log_prior", (float)log(share));
  }
}

/* Completes the planned arrays, on the first rank. */
static Status make(const Run *run, Stages *stages, const Bundle *checkpoint, Bundle *arrays) {
  g_auto(Recordings) recordings = recordings_get(run->parameters, run->assets);
  g_autofree const char **phones = vocabulary_phones(run->parameters, run->assets);
  g_auto(Corpus) corpus = {0};
  g_autoptr(EarNetwork) network = NULL;
  g_autoptr(EarNetwork) aligner = NULL;
  const EarOptions options = ear_options(run->parameters);
  TRY(corpus_read(stages, &recordings, phones, &corpus));
  if (bundle_int(arrays, PLANNED_SOUND)) {
    TRY(ear_train(&corpus, options, checkpoint, &network));
    aligner = ear_aligner(&corpus, network);
    ear_arrays_add_network(arrays, network);
  }
  TRY(corpus_align(&corpus, true, aligner));
  add_priors(&corpus, !network, arrays);
  bundle_remove(arrays, PLANNED_SOUND);
  bundle_remove(arrays, PLANNED_ALL_FRAMES);
  bundle_remove(arrays, PLANNED_FRAMES);
  bundle_remove(arrays, PLANNED_PHONES);
  return bank_cut(&corpus, network, options.adversity, arrays);
}

static Status make_or_restore(const Run *run, Stages *stages, Bundle **arrays) {
  g_autoptr(Bundle) piece = last_piece(run);
  if (bundle_get(piece, "ear_bank", NULL)) {
    bundle_destroy(*arrays);
    *arrays = g_steal_pointer(&piece);
    return PERCEPT_OK;
  }
  TRY(make(run, stages, bundle_int(piece, EAR_STEP) ? piece : NULL, *arrays));
  if (comm_rank(run->comm) == 0 && run->host->save_piece) run->host->save_piece(run->host, *arrays);
  comm_broadcast(run->comm, 0, arrays);
  return PERCEPT_OK;
}

Status ear_of_run(const Run *run, Stages *stages, const Vocabulary *vocabulary, Ear **ear) {
  TRY(ear_preview(run->parameters, run->assets, ear));
  if (!*ear) return PERCEPT_OK;
  /* Words that tie in rank differ between runs. */
  TRY(ear_check_words(*ear, vocabulary));
  if ((*ear)->bank) return PERCEPT_OK;
  g_autoptr(Bundle) arrays = g_steal_pointer(&(*ear)->arrays);
  g_clear_pointer(ear, ear_destroy);
  TRY(make_or_restore(run, stages, &arrays));
  memory_release();
  *ear = ear_of_arrays(g_steal_pointer(&arrays));
  return PERCEPT_OK;
}
