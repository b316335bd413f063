#include "cohort/ear/source.h"

#include "cohort/ear/english.h"
#include "cohort/ear/selection.h"

/* Fewer tokens than this give a phone that the ear often misses. */
enum { FEW_TOKENS = 20 };

static Status read_named(const Parameters *parameters, Assets *assets, Bundle *product) {
  const Value *value = parameter(parameters, "ear");
  g_autoptr(Dataset) file = NULL;
  g_autofree char *path = value_path(value, value->text);
  TRY(value_is_file(value) ? dataset_open(path, "model", &file) : english_ear_open(&file));
  REQUIRE(dataset_has(file, "ear_phone"), "%s is a model without an ear", path);
  TRY_AT(ear_arrays_read(file, product), "%s: ", path);
  /* The ear alone is the input, whatever else is in its file. */
  g_autoptr(GBytes) packed = bundle_pack(product);
  assets_record(assets, value->text, g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
  return PERCEPT_OK;
}

static void list_talkers(const Recordings *recordings, Bundle *product) {
  g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
  for (const Recording *r = recordings->list; r < recordings->list + recordings->count; r++) {
    if (g_hash_table_add(listed, (char *)r->talker))
      bundle_add_text(product, "ear_talker", r->talker);
    bundle_add(product, "ear_fingerprint", &r->file.fingerprint, sizeof(Fingerprint));
  }
}

static void list_phones(const char *const *phones, const Selection *selection, Assets *assets,
                        Bundle *product) {
  g_autoptr(GString) rare = g_string_new(NULL);
  for (int phone = 0; phones[phone]; phone++) {
    const int tokens = selection->tokens[phone];
    const bool enough = tokens >= LEAST_PHONE_TOKENS && selection->banked[phone] > 0;
    bundle_add_text(product, "ear_phone", phones[phone]);
    bundle_add_int(product, PLANNED_PHONES, enough);
    if (enough && tokens < FEW_TOKENS)
      g_string_append_printf(rare, "%s%s (%d)", rare->len ? ", " : "", phones[phone], tokens);
  }
  bundle_add_text(product, "ear_phone", SILENCE_LABEL);
  if (rare->len)
    assets_warn(assets, "the recordings have few tokens of %s, so the ear will hear those badly.",
                rare->str);
}

static Status plan_own(const Parameters *parameters, Assets *assets, Bundle *product) {
  g_auto(Recordings) recordings = recordings_get(parameters, assets);
  g_autofree const char **phones = vocabulary_phones(parameters, assets);
  g_auto(Selection) selection = selection_of(&recordings, (int)g_strv_length((char **)phones));
  if (selection.too_short)
    assets_note(assets,
                "The ear leaves out recordings that have less than 30 ms for each phone of their "
                "transcripts: %d, such as %s.",
                selection.too_short, selection.first_too_short->file.path);
  list_phones(phones, &selection, assets, product);
  list_talkers(&recordings, product);
  double learnt = 0;
  for (guint u = 0; u < selection.utterances->len; u++) {
    const Utterance *utterance = &g_array_index(selection.utterances, Utterance, u);
    learnt += utterance->for_bank ? 0 : utterance->frames;
  }
  bundle_add_int(product, PLANNED_SOUND, !recordings.list->file.is_posteriors);
  bundle_add_double(product, PLANNED_ALL_FRAMES, (double)recordings.frames);
  bundle_add_double(product, PLANNED_FRAMES, learnt);
  return PERCEPT_OK;
}

static const Recipe NAMED = {"ear", "ear", read_named};
static const Recipe OWN = {"own ear", RECORDINGS_KEYS, plan_own};

static bool is_named(const Parameters *parameters) {
  return !parameter_is(parameters, "ear", "none");
}

const Bundle *ear_prepared(const Parameters *parameters, const Assets *assets) {
  return assets_get(assets, is_named(parameters) ? &NAMED : &OWN, parameters);
}

Status ear_preview(const Parameters *parameters, const Assets *assets, Ear **ear) {
  *ear = NULL;
  if (!ear_wanted(parameters)) return PERCEPT_OK;
  Bundle *arrays = bundle_create();
  bundle_add_all(arrays, ear_prepared(parameters, assets));
  *ear = ear_of_arrays(arrays);
  return PERCEPT_OK;
}

static Status prepare_and_check(const Parameters *parameters, Assets *assets) {
  TRY(assets_prepare(assets, is_named(parameters) ? &NAMED : &OWN, parameters));
  g_autoptr(Ear) ear = NULL;
  g_autoptr(Vocabulary) vocabulary = vocabulary_of_run(parameters, assets, (RunKey){0, 0});
  TRY(ear_preview(parameters, assets, &ear));
  return ear_check_words(ear, vocabulary);
}

Status ear_prepare(const Parameters *parameters, Assets *assets) {
  if (!ear_wanted(parameters)) return PERCEPT_OK;
  const Value *value = parameter(parameters, is_named(parameters) ? "ear" : "recordings");
  if (is_named(parameters) && !parameter_is(parameters, "recordings", "none"))
    return value_blame(value, BAD_INPUT("this names an ear, and recordings would train another; "
                                        "give only one of the two"));
  if (!is_named(parameters)) TRY(recordings_prepare(parameters, assets));
  return value_blame(value, prepare_and_check(parameters, assets));
}
