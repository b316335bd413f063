#include "letters/networks/training.h"

#include "letters/networks/backprop.h"
#include "letters/networks/rbm.h"

int training_stages(TrainingOptions options, int depth, TrainingStage stages[MOST_STAGES]) {
  const Architecture architecture = options.architecture;
  const int total = options.presentations;
  const int unsupervised = architecture == RBM ? total : architecture == BP ? 0 : total / 2;
  int count = 0;
  for (int layer = 0; layer < depth && architecture != BP; layer++)
    stages[count++] =
        (TrainingStage){.is_rbm = true,
                        .with_labels = architecture != HYBRID && layer == depth - 1,
                        .layer = layer,
                        .presentations = range_part(unsupervised, layer, depth).count};
  if (architecture != RBM)
    stages[count++] = (TrainingStage){.layer = architecture == HYBRID ? depth : 0,
                                      .presentations = total - unsupervised};
  return count;
}

static int snapshots_due(TrainingOptions options, int presentations) {
  return (int)((int64_t)presentations * options.snapshots / options.presentations);
}

static void take_snapshot(Network *network, const Rbm *rbm, int presentations) {
  if (rbm) rbm_publish_labels(rbm);
  g_array_append_val(network->snapshot_times, presentations);
  g_ptr_array_add(network->snapshots, network_pack(network));
}

Status training_run(const Run *run, Network *network, TrainingOptions options,
                    TrainingImages *source) {
  const int batch = network->shape.batch;
  g_auto(BitRows) images = bit_rows_create(network->stretch, source->pool->pixels);
  g_autofree int *letters = g_new0(int, network->stretch);
  TrainingStage stages[MOST_STAGES];
  const int stage_count = training_stages(options, network->shape.depth, stages);
  int done = 0;
  for (const TrainingStage *stage = stages; stage < stages + stage_count; stage++) {
    g_autoptr(Rbm) rbm =
        stage->is_rbm ? rbm_create(network, stage->layer, stage->with_labels, run->key) : NULL;
    for (const int end = done + stage->presentations; done < end;) {
      const int count = MIN(network->stretch, end - done), due = snapshots_due(options, done);
      training_images_draw(source, count, letters, images);
      for (int at = 0; rbm && at < count; at += batch)
        rbm_step(rbm, bit_rows_from(images, at), letters + at, MIN(batch, count - at),
                 options.rbm_rate);
      if (!rbm) backprop_learn(network, images, letters, count, options.error_rate, stage->layer);
      done += count;
      if (snapshots_due(options, done) > due) take_snapshot(network, rbm, done);
      TRY(run->host->poll(run->host, (double)done / options.presentations));
    }
    if (rbm) rbm_finish(rbm);
  }
  return PERCEPT_OK;
}
