#include "cohort/answers/answer.h"

#include <inttypes.h>

#include "base/text.h"
#include "cohort/answers/requests.h"
#include "cohort/answers/trace.h"
#include "cohort/input/playlist.h"
#include "cohort/listeners/parse.h"
#include "tables/sheet.h"

enum { WORDS_ON_A_SCREEN = 8, MOST_NOISE = 10 };

const Option COHORT_OPTIONS[] = {
    {"word", "WORD", "A word of the lexicon, learnt or not"},
    {"phones", "\"K AE T\"", "Any phones; B+P:0.3 is a blend with 0.3 of P"},
    {"sequences", "FILE", "Phones, a sequence a line; - is standard input, which is the default"},
    {"sentence", "TEXT", "Words, heard as running speech"},
    {"sentences", "FILE", "The same, a sentence a line"},
    {"audio", "FILE", "A recording, for a model with an ear"},
    {"posteriors", "FILE", "What your own recogniser made of one"},
    {"segment", NULL, "Find word boundaries in phones or recordings too"},
    {"noise", "SD", "Gaussian noise on the field's input, fresh unless --seed is given"},
    {"threshold", "X", "In place of the model's; it counts from each word's output_zero"},
    {"top", "N", "Name this many words of a cohort; 0 is all (8, or all in CSV)"},
    {"states", NULL, "Store the field's states in the trace"},
    {0}};

typedef struct {
  bool segment, states, csv;
  int shown_words;  /* 0 for all */
  double threshold; /* NaN keeps the model's */
  InputNoise noise;
} Settings;

typedef struct {
  const Settings *settings;
  Listener *listener;
  const Vocabulary *vocabulary;
  const Sequences *sequences;
  const int *parse; /* or NULL */
  Sheet *sheet;     /* on the first rank */
  Trace *trace;
} Reporter;

static int likelier_first(const void *one, const void *other) {
  const Activation *a = one, *b = other;
  return (b->probability > a->probability) - (b->probability < a->probability);
}

/* In the lexicon's order or, from the softmax, the likeliest first. */
static char *name_cohort(const Reporter *self, const Percept *percept) {
  const int limit = self->settings->shown_words;
  const int shown = limit ? MIN(limit, percept->active_count) : percept->active_count;
  g_autoptr(GArray) active = g_array_new(FALSE, FALSE, sizeof(Activation));
  g_array_append_vals(active, percept->active, percept->active_count);
  if (percept->belief) g_array_sort(active, likelier_first);
  GString *words = g_string_new(NULL);
  for (int i = 0; i < shown; i++) {
    if (i) g_string_append_c(words, ' ');
    g_string_append(words, self->vocabulary->words[g_array_index(active, Activation, i).word]);
  }
  if (shown < percept->active_count) g_string_append(words, " ...");
  return g_string_free(words, FALSE);
}

static const char *parsed_word(const Vocabulary *vocabulary, int word) {
  if (word == WORD_GOES_ON) return "";
  return word == UNKNOWN_WORD ? "?" : vocabulary->words[word];
}

static const char *spelling(const Vocabulary *vocabulary, int word) {
  return word == NO_WORD ? "" : vocabulary->words[word];
}

static void print_step(const Reporter *self, const Percept *percept, int position, int response) {
  const char *no_boundary = self->settings->csv ? "no" : "";
  g_autofree char *cohort = name_cohort(self, percept);
  sheet_number(self->sheet, "sequence", percept->sequence + 1, 0);
  sheet_number(self->sheet, "position", position, 0);
  if (sequences_are_recorded(self->sequences))
    sheet_number(self->sheet, "time", stretches_time(self->sequences, percept->sequence, position),
                 0);
  if (self->settings->segment)
    sheet_text(self->sheet, "boundary", percept->boundary ? "yes" : no_boundary);
  if (self->parse)
    sheet_text(self->sheet, "word", parsed_word(self->vocabulary, self->parse[percept->sound]));
  sheet_text(self->sheet, "phone", self->sequences->labels->pdata[percept->sound]);
  if (percept->belief) {
    sheet_text(self->sheet, "leader", spelling(self->vocabulary, percept->belief->leader.word));
    sheet_number(self->sheet, "probability", percept->belief->probability, 3);
    sheet_number(self->sheet, "entropy", percept->belief->entropy, 2);
    if (!self->settings->segment)
      sheet_text(self->sheet, "response", spelling(self->vocabulary, response));
  }
  sheet_number(self->sheet, "cohort_size", percept->active_count, 0);
  sheet_text(self->sheet, "cohort", cohort);
  sheet_end_row(self->sheet);
}

static Status report(const Percept *percepts, int count, void *context) {
  const Reporter *self = context;
  for (int i = 0; self->sheet && i < count; i++) {
    const int response =
        percepts[i].ended ? self->listener->respond(self->listener, percepts, count).word : NO_WORD;
    print_step(self, &percepts[i], i + 1, response);
    if (self->trace) TRY(trace_add(self->trace, &percepts[i], i + 1));
  }
  return PERCEPT_OK;
}

/* Leaves `*number` alone if the option is not given; its last use counts. */
static Status read_number(const Request *request, const char *option, double *number) {
  size_t uses = 0;
  g_autofree const char **texts = bundle_texts(request->options, option, &uses);
  if (!uses) return PERCEPT_OK;
  REQUIRE(text_to_number(texts[uses - 1], number), "--%s needs a number, not '%s'", option,
          texts[uses - 1]);
  return PERCEPT_OK;
}

static Status read_settings(const CohortNetwork *network, const Request *request,
                            Settings *settings) {
  *settings =
      (Settings){.segment = request_has(request, "segment") || request_has(request, "sentence") ||
                            request_has(request, "sentences"),
                 .states = request_has(request, "states"),
                 .csv = request->csv,
                 .threshold = NAN,
                 .noise = test_noise(network, DRAW_SPEECH_NOISE)};
  double shown_words = request->csv ? 0 : WORDS_ON_A_SCREEN;
  TRY(read_number(request, "noise", &settings->noise.deviation));
  TRY(read_number(request, "threshold", &settings->threshold));
  TRY(read_number(request, "top", &shown_words));
  REQUIRE(settings->noise.deviation >= 0 && settings->noise.deviation <= MOST_NOISE,
          "--noise must be from 0 to %d", MOST_NOISE);
  REQUIRE(shown_words >= 0 && shown_words == floor(shown_words),
          "--top must be a whole number, or 0 for all");
  REQUIRE(isnan(settings->threshold) || network->options.learning.decoder != DECODER_SOFTMAX,
          "--threshold does not apply to a softmax model");
  REQUIRE(!settings->states || request->trace, "--states needs a trace file: -o TRACE.nc");
  settings->shown_words = (int)MIN(shown_words, INT_MAX);
  return PERCEPT_OK;
}

/* Collective. */
static void choose_seed(const Run *run, const Request *request, InputNoise *noise) {
  const bool first = comm_rank(run->comm) == 0;
  if (noise->deviation == 0) {
    if (first && request->seed_given) fputs("--seed has no effect without --noise.\n", stderr);
    return;
  }
  if (!request->seed_given) noise->key.seed = g_random_int_range(1, 1000000000);
  MPI_Bcast(&noise->key.seed, 1, MPI_UINT64_T, 0, run->comm);
  if (first) fprintf(stderr, "The noise is that of --seed %" PRIu64 ".\n", noise->key.seed);
}

static Status share_sequences(CohortNetwork *network, const Request *request,
                              Sequences *sequences) {
  MPI_Comm comm = network->run->comm;
  const bool first = comm_rank(comm) == 0;
  g_autoptr(Bundle) input = bundle_create();
  TRY(comm_agree(comm, first ? requests_read(request, network, input) : PERCEPT_OK));
  g_autofree const char **notes = bundle_texts(input, "notes", NULL);
  for (const char **note = notes; *note; note++) fprintf(stderr, "%s\n", *note);
  comm_broadcast(comm, 0, &input);
  g_autofree const char **texts = bundle_texts(input, "sequences", NULL);
  for (const char **text = texts; *text; text++) TRY(sequences_read(sequences, *text));
  return playlist_hear(input, network->wiring, &network->stages, sequences);
}

static Status start_trace(const CohortNetwork *network, const Request *request,
                          const Settings *settings, const Sequences *sequences, Trace **trace) {
  const double given = network->criterion.given;
  g_autofree char *study = NULL;
  TRY(dataset_read_attribute(request->file, "study", &study));
  g_autofree char *noise = text_from_number(settings->noise.deviation);
  g_autofree char *threshold = isnan(given) ? g_strdup("auto") : text_from_number(given);
  g_autofree char *seed = g_strdup_printf("%" PRIu64, settings->noise.key.seed);
  g_autofree char *model = g_filename_display_name(request->path);
  TRY(trace_create(request->trace, network->vocabulary, sequences,
                   settings->states ? network->field->units : 0, trace));
  TRY(trace_note(*trace, "model", model));
  TRY(trace_note(*trace, "study", study));
  TRY(trace_note(*trace, "noise", noise));
  if (settings->noise.deviation > 0) TRY(trace_note(*trace, "seed", seed));
  TRY(trace_note(*trace, "threshold", threshold));
  return trace_note(*trace, "segment", settings->segment ? "yes" : "no");
}

Status network_answer(CohortNetwork *network, const Request *request) {
  const Run *run = network->run;
  const bool first = comm_rank(run->comm) == 0;
  const bool tracing = first && request->trace;
  Settings settings;
  g_auto(Sequences) sequences = sequences_create(network->vocabulary->phones);
  g_autoptr(Trace) trace = NULL;
  TRY(read_settings(network, request, &settings));
  TRY(share_sequences(network, request, &sequences));
  if (!isnan(settings.threshold)) {
    network->options.test.criterion = (Criterion){.given = settings.threshold};
    network->has_thresholds = false;
  }
  g_autoptr(Listener) listener = NULL;
  TRY(listener_create(network, &listener));
  choose_seed(run, request, &settings.noise);
  TRY(comm_agree(run->comm, tracing ? start_trace(network, request, &settings, &sequences, &trace)
                                    : PERCEPT_OK));

  g_autofree int *parse = NULL;
  if (settings.segment && network->options.test.parses)
    TRY(parse_by_listener(listener, settings.noise, &sequences, &parse));

  g_autoptr(Sheet) sheet = first ? sheet_create(request->out, request->csv) : NULL;
  Reporter reporter = {&settings, listener, network->vocabulary, &sequences, parse, sheet, trace};
  const bool responds = listener->has_beliefs && !settings.segment;
  const Listening listening = {.noise = settings.noise,
                               .silence = responds ? SILENCE_AT_END : SILENCE_NEVER,
                               .segment = settings.segment && !parse,
                               .parse = parse,
                               .listed = LIST_ACTIVE,
                               .report = report,
                               .context = &reporter};
  TRY(listener_hear(listener, &sequences, listening));
  return comm_agree(run->comm, tracing ? trace_publish(trace) : PERCEPT_OK);
}
