#include <math.h>

#include "analysis/decode_input.h"
#include "analysis/trace.h"
#include "base/sheet.h"
#include "cohort/draws.h"
#include "cohort/model_file.h"
#include "cohort/regime.h"

typedef struct {
  const DecodeOptions *options;
  const Vocabulary *vocabulary;
  const char **labels; /* of the sounds still to be reported */
  Sheet *sheet;
  Trace *trace;
} Reporter;

static Status report(const Percept *percept, void *context) {
  Reporter *self = context;
  const int limit = self->options->shown_words;
  const int shown = limit ? MIN(limit, percept->active_count) : percept->active_count;
  g_autoptr(GString) words = g_string_new(NULL);
  for (int i = 0; i < shown; i++)
    g_string_append(g_string_append(words, i ? " " : ""),
                    self->vocabulary->words[percept->active[i].word]);
  if (shown < percept->active_count) g_string_append(words, " ...");
  sheet_number(self->sheet, "sequence", percept->sequence + 1, 0);
  sheet_number(self->sheet, "position", percept->position + 1, 0);
  if (self->options->segment)
    sheet_text(self->sheet, "boundary", percept->boundary ? "yes" : self->options->csv ? "no" : "");
  sheet_text(self->sheet, "phone", *self->labels++);
  sheet_number(self->sheet, "cohort_size", percept->active_count, 0);
  sheet_text(self->sheet, "cohort", words->str);
  sheet_end_row(self->sheet);
  return self->trace ? trace_add(self->trace, percept) : PERCEPT_OK;
}

static Status share_input(const DecodeOptions *options, Dataset *file, const Vocabulary *vocabulary,
                          MPI_Comm comm, Bundle **input, Sequences *sequences) {
  TRY(comm_agree(comm, comm_rank(comm) == 0 ? decode_read_input(options, file, vocabulary, *input)
                                            : PERCEPT_OK));
  g_autofree const char **notes = bundle_texts(*input, "notes", NULL);
  for (const char **note = notes; *note; note++) fprintf(stderr, "%s\n", *note);
  comm_broadcast(comm, 0, input);
  g_array_append_vals(sequences->sounds, bundle_get(*input, "sounds", NULL),
                      bundle_count(*input, "sounds", sizeof(Sound)));
  g_array_append_vals(sequences->ends, bundle_get(*input, "ends", NULL),
                      bundle_count(*input, "ends", sizeof(int)));
  return PERCEPT_OK;
}

static void advise_on_threshold(const Parameters *parameters, const DecodeOptions *options,
                                const Sequences *sequences) {
  bool uncertain = options->noise > 0;
  for (guint i = 0; i < sequences->sounds->len; i++)
    uncertain |= g_array_index(sequences->sounds, Sound, i).blend > 0;
  if (uncertain && isnan(options->threshold) && has_tight_thresholds(parameters))
    fputs("This model's thresholds were set for clean input; --threshold 0 shows its graded "
          "answers.\n",
          stderr);
}

Status decode_sequences(Dataset *file, const Parameters *parameters, const DecodeOptions *options,
                        MPI_Comm comm, FILE *out) {
  const bool tracing = options->trace && comm_rank(comm) == 0;
  g_auto(SavedModel) model = {0};
  g_autoptr(Bundle) input = bundle_create();
  g_auto(Sequences) sequences = sequences_create();
  g_autoptr(Trace) trace = NULL;
  TRY(model_load(file, parameters, comm, &model));
  if (!isnan(options->threshold))
    output_layer_set_threshold(model.layer, (float)options->threshold);
  TRY(share_input(options, file, model.vocabulary, comm, &input, &sequences));
  if (comm_rank(comm) == 0) advise_on_threshold(parameters, options, &sequences);
  g_autofree const char **labels = bundle_texts(input, "labels", NULL);
  TRY(comm_agree(comm, tracing ? trace_create(options->trace, model.vocabulary, labels,
                                              (int)sequences.sounds->len,
                                              options->states ? model.field->units : 0, &trace)
                               : PERCEPT_OK));

  const Run run = {
      parameters, NULL, {(uint64_t)parameter_real(parameters, "seed"), 0}, comm, host_alone()};
  Stages stages = stages_start(&run, NULL);
  g_autoptr(Topology) topology = topology_create(comm);
  g_autoptr(Sheet) sheet = sheet_create(out, options->csv);
  Reporter reporter = {options, model.vocabulary, labels, sheet, trace};
  const Listener listener = {topology,
                             model.field,
                             model.layer,
                             &stages,
                             {options->noise, run.key, DRAW_SPEECH_NOISE, 0},
                             options->segment,
                             true,
                             report,
                             &reporter};
  TRY(listener_hear(&listener, &sequences));
  return comm_agree(comm, tracing ? trace_publish(trace) : PERCEPT_OK);
}
