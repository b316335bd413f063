/* The study keys that say how often each letter is shown. */
#include "letters/letters.h"
#include "lexicon/input.h"
#include "lexicon/repeats.h"

static const char *with_text(const Parameters *parameters, const Assets *assets G_GNUC_UNUSED) {
  return parameter_is(parameters, "frequency_text", "none") ? NULL : "frequency_text is given";
}

static const char *without_table(const Parameters *parameters, const Assets *assets) {
  const bool shipped = text_listed("french english", parameter_text(parameters, "frequency_table"));
  return shipped ? "frequency_table is not a file" : with_text(parameters, assets);
}

static const char *without_log(const Parameters *parameters, const Assets *assets G_GNUC_UNUSED) {
  return parameter_is(parameters, "frequency", "log") ? NULL : "frequency is not log";
}

const Key FREQUENCY_KEYS[] = {
    {"frequency", KEY_CHOICE, "none", .words = "none raw log",
     .help = "How often each letter is trained: equally, as often as it was counted, or by the "
             "logarithm of its count."},
    {"frequency_table", KEY_PATH, "french", .words = "french english",
     .help = "A table of letters and counts, or of words and counts.", .idle = with_text},
    {"frequency_text", KEY_PATH, "none", .words = "none",
     .help = "A text whose letters are counted, in place of the table."},
    {"log_unit", KEY_REAL, "1000", 1, 1e12,
     .help = "Log frequency is ln(1 + count), where the count is per this many letters.",
     .idle = without_log},
    ENCODING_KEY,
    {"word_column", KEY_TEXT, "auto",
     .help = "The name or position of frequency_table's column of letters or words.",
     .idle = without_table},
    REPEATS_KEY,
    {"frequency_column", KEY_TEXT, "auto",
     .help = "The name or position of frequency_table's column of counts.", .idle = without_table},
    {0}};
