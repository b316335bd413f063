/* The study keys that say how often each letter is shown. */
#include "letters/frequencies.h"
#include "lexicon/input.h"

const Key FREQUENCY_KEYS[] = {
    {"frequency", KEY_CHOICE, "none", .words = "none raw log",
     .help =
         "Each letter's share of training: equal, as counted, or by the logarithm of the count."},
    {"frequency_table", KEY_PATH, "french", .words = "french english",
     .help = "A table of letters and counts, or of words and counts."},
    {"frequency_text", KEY_PATH, "none", .words = "none",
     .help = "A text whose letters are counted, in place of the table."},
    {"log_unit", KEY_REAL, "1000", 1, 1e12,
     .help = "Log frequency is ln(1 + count), counting in this many letters."},
    ENCODING_KEY,
    {0}};
