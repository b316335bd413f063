/* A study that is still running is read through a dataset in memory. The rows of its ragged outputs
   can take gigabytes, so they stay in the journal until they are asked for. */
#include "store/results.h"

static GPtrArray *unfetched_outputs(const Results *results, const char *const *names) {
  GPtrArray *outputs = g_ptr_array_new();
  for (const Output *output = results->study->model->outputs; output->name; output++)
    if (output->layout == RAGGED && results_have_named(results, output, names) &&
        text_index_find(results->fetched, output->name) < 0)
      g_ptr_array_add(outputs, (Output *)output);
  return outputs;
}

/* Moves `*first_row` past the record's rows. If it has no values for them, they stay missing. */
static Status copy_rows_of(Results *results, const Bundle *record, const Output *output,
                           size_t *first_row) {
  const Block block =
      output_rows(output, (Extent){.first = *first_row, .count = record_count(record, output)});
  *first_row += record_rows(results->study->model, record, output);
  return dataset_write_from(results->dataset, block, record);
}

Status results_fetch_rows(Results *results, const char *const *names) {
  if (!results->journal) return PERCEPT_OK;
  g_autoptr(GPtrArray) wanted = unfetched_outputs(results, names);
  if (!wanted->len) return PERCEPT_OK;
  g_autofree size_t *first_rows = g_new0(size_t, wanted->len);
  for (int job = 0; job < design_jobs(results->study); job++) {
    if (!results->finished[job]) continue;
    g_autoptr(Bundle) record = NULL;
    TRY(journal_load(results->journal, record_entry(job), &record));
    for (guint i = 0; i < wanted->len; i++)
      TRY(copy_rows_of(results, record, wanted->pdata[i], &first_rows[i]));
  }
  for (guint i = 0; i < wanted->len; i++)
    text_index_add(results->fetched, ((const Output *)wanted->pdata[i])->name);
  return PERCEPT_OK;
}
