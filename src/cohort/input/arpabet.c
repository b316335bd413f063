/* Features of ARPAbet's phones and TIMIT's, after their places on the IPA chart. A diphthong has
   the features of its start, and the direction of its glide. */
#include "base/text.h"
#include "cohort/input/features.h"

static const char *const FEATURES[] = {
    "syllabic", "consonantal", "sonorant",   "voiced", "continuant", "frication", "sibilant",
    "nasal",    "lateral",     "rhotic",     "labial", "dental",     "coronal",   "postalveolar",
    "dorsal",   "glottal",     "high",       "low",    "front",      "back",      "round",
    "tense",    "glide_front", "glide_back", "brief",  "silent",     NULL};

#define VOWEL "syllabic sonorant voiced continuant "
#define GLIDE "sonorant voiced continuant "
#define STOP "consonantal "
#define FRICATIVE "consonantal continuant frication "
#define AFFRICATE "consonantal frication sibilant coronal postalveolar "
#define NASAL "consonantal sonorant voiced nasal "
#define LATERAL "consonantal sonorant voiced continuant lateral coronal "

static const char *const PHONES[][2] = {{"IY", VOWEL "high front tense"},
                                        {"IH", VOWEL "high front"},
                                        {"EY", VOWEL "front tense glide_front"},
                                        {"EH", VOWEL "front"},
                                        {"AE", VOWEL "low front"},
                                        {"AH", VOWEL},
                                        {"AA", VOWEL "low back tense"},
                                        {"AO", VOWEL "back round tense"},
                                        {"OW", VOWEL "back round tense glide_back"},
                                        {"UH", VOWEL "high back round"},
                                        {"UW", VOWEL "high back round tense"},
                                        {"AY", VOWEL "low tense glide_front"},
                                        {"AW", VOWEL "low tense glide_back"},
                                        {"OY", VOWEL "back round tense glide_front"},
                                        {"ER", VOWEL "rhotic tense"},
                                        {"Y", GLIDE "high front"},
                                        {"W", GLIDE "labial high back round"},
                                        {"R", GLIDE "rhotic coronal"},
                                        {"L", LATERAL},
                                        {"M", NASAL "labial"},
                                        {"N", NASAL "coronal"},
                                        {"NG", NASAL "dorsal"},
                                        {"P", STOP "labial"},
                                        {"B", STOP "labial voiced"},
                                        {"T", STOP "coronal"},
                                        {"D", STOP "coronal voiced"},
                                        {"K", STOP "dorsal"},
                                        {"G", STOP "dorsal voiced"},
                                        {"CH", AFFRICATE},
                                        {"JH", AFFRICATE "voiced"},
                                        {"F", FRICATIVE "labial dental"},
                                        {"V", FRICATIVE "labial dental voiced"},
                                        {"TH", FRICATIVE "coronal dental"},
                                        {"DH", FRICATIVE "coronal dental voiced"},
                                        {"S", FRICATIVE "coronal sibilant"},
                                        {"Z", FRICATIVE "coronal sibilant voiced"},
                                        {"SH", FRICATIVE "coronal sibilant postalveolar"},
                                        {"ZH", FRICATIVE "coronal sibilant postalveolar voiced"},
                                        {"HH", "continuant frication glottal"},

                                        /* TIMIT's others, and the labels of its foldings. */
                                        {"AX", VOWEL "brief"},
                                        {"AX-H", "syllabic sonorant continuant brief"},
                                        {"IX", VOWEL "high brief"},
                                        {"AXR", VOWEL "rhotic brief"},
                                        {"UX", VOWEL "high round tense"},
                                        {"EL", LATERAL "syllabic"},
                                        {"EM", NASAL "labial syllabic"},
                                        {"EN", NASAL "coronal syllabic"},
                                        {"ENG", NASAL "dorsal syllabic"},
                                        {"NX", NASAL "coronal brief"},
                                        {"DX", STOP "coronal voiced sonorant brief"},
                                        {"Q", STOP "glottal"},
                                        {"HV", "continuant frication glottal voiced"},
                                        {"WH", "continuant frication labial high back round"},
                                        {"PCL", STOP "silent labial"},
                                        {"BCL", STOP "silent labial voiced"},
                                        {"TCL", STOP "silent coronal"},
                                        {"DCL", STOP "silent coronal voiced"},
                                        {"KCL", STOP "silent dorsal"},
                                        {"GCL", STOP "silent dorsal voiced"},
                                        {"CL", STOP "silent"},
                                        {"VCL", STOP "silent voiced"},
                                        {"EPI", "silent brief"},
                                        {"PAU", "silent"},
                                        {"H#", "silent"},
                                        {"SIL", "silent"}};

Table *arpabet_features(void) {
  g_autoptr(GPtrArray) cells = g_ptr_array_new();
  g_ptr_array_add(cells, "phone");
  for (const char *const *feature = FEATURES; *feature; feature++)
    g_ptr_array_add(cells, (char *)*feature);
  const int columns = (int)cells->len;
  for (size_t p = 0; p < G_N_ELEMENTS(PHONES); p++) {
    g_ptr_array_add(cells, (char *)PHONES[p][0]);
    for (const char *const *feature = FEATURES; *feature; feature++)
      g_ptr_array_add(cells, text_listed(PHONES[p][1], *feature) ? "1" : "0");
  }
  return table_from_cells("arpabet", columns, cells);
}
