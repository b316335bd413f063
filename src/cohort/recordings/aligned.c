/* Corpora with phone boundaries, TIMIT and TextGrids, in frames and in the lexicon's phones. */
#include <math.h>

#include "base/files.h"
#include "cohort/recordings/listing.h"
#include "cohort/words/vocabulary.h"
#include "lexicon/keys.h"
#include "lexicon/utterance.h"

enum { SILENT = -2, TIMIT_RATE = 16000 };
/* Boundaries are of no use if more of the phones than this are not the lexicon's. */
static const double MOST_FOREIGN = 0.2;

typedef struct {
  Listing *listing;
  GHashTable *sounds;
  PhoneRules timit[2]; /* to 48 labels, and to 39 */
  int phones, foreign;
  char *first_foreign;
} Reader;

static void reader_clear(Reader *in) {
  g_hash_table_unref(in->sounds);
  phone_rules_clear(&in->timit[0]);
  phone_rules_clear(&in->timit[1]);
  g_free(in->first_foreign);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static int phone_under(const Reader *in, PhoneRules rules, const char *label) {
  /* Only the lexicon knows whether a final digit is a tone, which it keeps, or stress. */
  for (int keep_digits = 1; keep_digits >= 0; keep_digits--) {
    rules.keep_digits = keep_digits;
    g_autoptr(GString) folded = g_string_new(NULL);
    int phone = FOREIGN_PHONE;
    if (phone_append(&rules, label, folded) == PERCEPT_OK &&
        phone_find(folded->str, in->listing->phones, &phone) == PERCEPT_OK)
      return phone;
  }
  return FOREIGN_PHONE;
}

static bool is_closure(const char *label) { return text_listed("bcl dcl gcl pcl tcl kcl", label); }

/* A label of TIMIT's that the lexicon lacks is folded until it has it. */
static int timit_phone(const Reader *in, const char *label) {
  int phone = phone_under(in, in->listing->remarks->rules, label);
  for (size_t fold = 0; phone == FOREIGN_PHONE && fold < G_N_ELEMENTS(in->timit); fold++)
    phone = phone_under(in, in->timit[fold], label);
  return phone == FOREIGN_PHONE && text_listed("h# pau epi", label) ? SILENT : phone;
}

static bool lies_in_a_word(const Interval *phone, const GArray *words) {
  const double middle = (phone->begin + phone->end) / 2;
  for (guint w = 0; w < words->len; w++) {
    const Interval *word = &g_array_index(words, Interval, w);
    if (word->begin <= middle && middle < word->end) return true;
  }
  return false;
}

/* The phone of interval `*p` of TIMIT's. A closure that the lexicon lacks is its stop, and takes in
   the release, if one follows. */
static int next_timit_phone(const Reader *in, const GArray *words, const GArray *phones, guint *p) {
  const Interval *interval = &g_array_index(phones, Interval, *p);
  if (text_listed("h# pau epi", interval->label) && !lies_in_a_word(interval, words)) return SILENT;
  const int phone = timit_phone(in, interval->label);
  if (phone != FOREIGN_PHONE || !is_closure(interval->label)) return phone;
  const char stop[] = {interval->label[0], '\0'};
  const char *next = *p + 1 < phones->len ? interval[1].label : "";
  const char *affricate = stop[0] == 't' ? "ch" : stop[0] == 'd' ? "jh" : stop;
  const bool released = g_str_equal(next, stop) || g_str_equal(next, affricate);
  *p += released;
  return timit_phone(in, released ? next : stop);
}

static int frame_at(double time, double per_second) {
  const double frame = round(time / per_second * 1000 / FRAME_MS);
  return (int)CLAMP(frame, 0, 1e9);
}

static GArray *phones_in_frames(Reader *in, const GArray *words, const GArray *phones,
                                double per_second) {
  GArray *recorded = g_array_new(FALSE, FALSE, sizeof(RecordedPhone));
  int reached = 0;
  for (guint p = 0; p < phones->len; p++) {
    const Interval *first = &g_array_index(phones, Interval, p);
    RecordedPhone phone = {.begin = MAX(reached, frame_at(first->begin, per_second))};
    phone.phone = per_second == TIMIT_RATE
                      ? next_timit_phone(in, words, phones, &p)
                      : phone_under(in, in->listing->remarks->rules, first->label);
    phone.end = frame_at(g_array_index(phones, Interval, p).end, per_second);
    if (phone.phone == SILENT || phone.end <= phone.begin) continue;
    in->phones++;
    in->foreign += phone.phone == FOREIGN_PHONE;
    if (phone.phone == FOREIGN_PHONE && !in->first_foreign)
      in->first_foreign = g_strdup(first->label);
    reached = phone.end;
    g_array_append_val(recorded, phone);
  }
  return recorded;
}

/* A file's second utterance is another speaker's, whose speech is in the same sound. */
static bool has_second_speaker(Listing *listing, const char *path) {
  const GArray *all = listing->listed;
  Listed *last = all->len ? &g_array_index(all, Listed, all->len - 1) : NULL;
  if (!last || !g_str_equal(last->origin, path)) return false;
  last->has_several_speakers = true;
  return true;
}

static Status visit(void *context, const char *path, const GArray *words, const GArray *phones) {
  Reader *in = context;
  if (!words->len || has_second_speaker(in->listing, path)) return PERCEPT_OK;
  Listed *listed = listing_add_beside(in->listing, in->sounds, path);
  if (!listed) {
    lexicon_leave_out(in->listing->remarks, "transcripts without a sound file");
    return PERCEPT_OK;
  }
  const double per_second = path_has_extension(path, "wrd") ? TIMIT_RATE : 1;
  listed->spellings = g_ptr_array_new_with_free_func(g_free);
  listed->word_times = g_array_new(FALSE, FALSE, sizeof(RecordedPhone));
  for (guint w = 0; w < words->len; w++) {
    const Interval *word = &g_array_index(words, Interval, w);
    const RecordedPhone time = {.begin = frame_at(word->begin, per_second),
                                .end = frame_at(word->end, per_second)};
    g_ptr_array_add(listed->spellings, text_fold_trimmed(word->label));
    g_array_append_val(listed->word_times, time);
  }
  listed->phones = phones_in_frames(in, words, phones, per_second);
  return PERCEPT_OK;
}

Status list_aligned(Listing *listing, const GPtrArray *paths) {
  g_auto(Reader) in = {listing, sounds_by_stem(paths)};
  REQUIRE(g_hash_table_size(in.sounds), "%s has alignments, but no sound files beside them",
          listing->path);
  phone_rules_timit(&in.timit[0], 48);
  phone_rules_timit(&in.timit[1], 39);
  Lexicon *corpus = listing->remarks;
  corpus->options = lexicon_options(listing->parameters);
  if (listing->use == FOR_TESTING) corpus->options.timit_split = "test";
  corpus->visitor = (UtteranceVisitor){visit, &in};
  const Status status = corpus_visit(listing->assets, listing->path, listing->label, paths, corpus);
  corpus->visitor = (UtteranceVisitor){0};
  TRY(status);
  if (!in.foreign) return PERCEPT_OK;
  const bool usable = in.foreign <= MOST_FOREIGN * in.phones;
  lexicon_remark(corpus, "%d of its %d phones, such as '%s', are not the lexicon's%s", in.foreign,
                 in.phones, in.first_foreign, usable ? "" : ", so their boundaries are not used");
  for (guint i = 0; !usable && i < listing->listed->len; i++)
    g_array_set_size(g_array_index(listing->listed, Listed, i).phones, 0);
  return PERCEPT_OK;
}
