/* Each format of lexicon is recognised, and gives the right words. The entries are made up. */
#include <glib/gstdio.h>

#include "check.h"
#include "letters/stimuli/frequencies.h"
#include "lexicon/counts.h"
#include "lexicon/source.h"

static Status parse(const char *text, const char **format, char **entries) {
  g_autoptr(Lexicon) lexicon = lexicon_create();
  g_autofree char *copy = g_strdup(text);
  TRY(lexicon_parse(lexicon, "words", copy, format));
  TRY(lexicon_finish(lexicon));
  GString *list = g_string_new(NULL);
  for (guint e = 0; e < lexicon->entries->len; e++) {
    const Entry *entry = &g_array_index(lexicon->entries, Entry, e);
    g_string_append_printf(list, "%s=%s;", entry->spelling,
                           (char *)lexicon->pronunciations->pdata[entry->word]);
  }
  *entries = g_string_free(list, FALSE);
  return PERCEPT_OK;
}

TEST(formats_are_recognised) {
  const char *cases[][3] = {
      {";;; a comment, with commas\nread R IY1 D\nread(2) R EH1 D # past\n;SEMI S EH1 M IY0\n",
       "dictionary", "read=R IY D;read=R EH D;;SEMI=S EH M IY;"},
      {"<unk>\tspn\nchat\t0.99\t0.2\t1.0\t1.0\tʃ a\nun\t1\tœ̃\n", "dictionary", "chat=ʃ a;un=œ̃;"},
      {"peu\tp ø\nice cream\taɪ s . k ɹ iː m\n", "dictionary", "peu=p ø;ice cream=aɪ s k ɹ iː m;"},
      {"cheese\t/ˈt͡ʃiːz/\nthe\t/ðə/, /ði/\n", "dictionary", "cheese=t͡ʃ iː z;the=ð ə;the=ð i;"},
      {"; notes\n;\nlive~v  /l ih1 v/\na  /ax/\n", "dictionary", "live=l ih v;a=ax;"},
      {"Pronouncing dictionary\ncat K AE T\ndog D AO G\n", "dictionary", "cat=K AE T;dog=D AO G;"},
      {"My words\nFreq;Word;Phones\n1,5;cat;K AE T\n2;dog;D AO G\n", "csv",
       "cat=K AE T;dog=D AO G;"},
      {"ortho\tphon\tfreq\nchat\tSa\t3\nchien\tSj5\t4\n", "csv", "chat=S a;chien=S j 5;"},
      {"\"cat\"\t\"k a t\"\tchecked\na\tə\tnew\n", "dictionary", "cat=k a t;a=ə;"},
      {"cat\tk\tae\tt\nat\tae\tt\n", "dictionary", "cat=k ae t;at=ae t;"},
      {"cat 0.9 1.0 K AE T\n", "dictionary", "cat=K AE T;"},
      {"cat,K AE T\ndog,D AO G\n", "csv", "cat=K AE T;dog=D AO G;"},
      {"tap 1 T AE1 P\ntap 2 T AA1 P\n", "dictionary", "tap=T AE P;tap=T AA P;"},
      {"eux 2\npeu p 2\nbon b o~\n", "dictionary", "eux=2;peu=p 2;bon=b o~;"},
      {"eux 1 2\npeu 1 p 2\n", "dictionary", "eux=2;peu=p 2;"},
      {"tap 2e-04 T AE P\nup 1 AH P\nit IH T\n", "dictionary", "tap=T AE P;up=AH P;it=IH T;"},
      {"END [] sil\nUP [up] 0.5 ah p sp\n++UM++ +UM+\n", "dictionary", "UP=ah p;"},
      {"it  IH1 T\nice tea  AY1 S - T IY2\nup  AH1 P\n", "dictionary",
       "it=IH T;ice tea=AY S T IY;up=AH P;"},
      {"the DH AH0, DH IY0\na AH0, EY1\n", "dictionary", "the=DH AH;the=DH IY;a=AH;a=EY;"},
      {"tak\t/²t'a:k/, //\nto\t/,tu/\n", "dictionary", "tak=t a: k;to=t u;"},
      {"tie\t[tʰa\u200dɪ]\nmba\t[ᵐba]\n", "dictionary", "tie=tʰ aɪ;mba=ᵐb a;"},
      {"see\ts i ː\npa\tp ʰ a\n", "dictionary", "see=s iː;pa=pʰ a;"},
      {"一\t/ta˥ li˧˥/\n二\t/li˧˥/\n", "dictionary", "一=t a˥ l i˧˥;二=l i˧˥;"},
      {"tao t ao1\ntao t ao2\nta t a4\n", "dictionary", "tao=t ao1;tao=t ao2;ta=t a4;"},
      {"Eintrag\tKlang\nTal\ttaːl\nMal\tmaːl\n", "dictionary", "Tal=t aː l;Mal=m aː l;"},
      {"word\tW ER D\nup\tAH P\n", "dictionary", "word=W ER D;up=AH P;"},
      {"Word\tPhono\tN\nchoose\ttS.u.z\t3\n", "csv", "choose=tS u z;"},
      {"word,phones\nup,\"['AH1', 'P']\"\n", "csv", "up=AH P;"},
      {"\"word\" \"phones\"\n\"1\" \"up\" \"a p\"\n", "csv", "up=a p;"},
      {"UP(1), a p\nUP(2), u p\n", "csv", "UP=a p;UP=u p;"},
      {"B B IY\nD D IY\nF EH F\nG JH IY\n", "dictionary", "B=B IY;D=D IY;F=EH F;G=JH IY;"},
      {"or ɔ ɹ / ɚ\nto t u ~ t ə\n", "dictionary", "or=ɔ ɹ;or=ɚ;to=t u;to=t ə;"},
      {"!SIL SIL_S\n<eps> sil\ncat K_B AE1_I T_E\na AH0_S\n", "dictionary", "cat=K AE T;a=AH;"},
      {"chop t_S Q p\nlot l Q t_S\n", "dictionary", "chop=t_S Q p;lot=l Q t_S;"},
      {"ice tea\t/aɪs_tiː/\nup\t/ʌp/\nit\t/ɪt/\n", "dictionary",
       "ice tea=a ɪ s t iː;up=ʌ p;it=ɪ t;"},
      {"at { t\nyou j }\n", "dictionary", "at={ t;you=j };"},
      {"k^t\nbébé\n", "tisk", "k^t=k ^ t;bébé=b é b é;"},
      {"<?xml version='1.0'?><lexicon><lexeme><phonology>-</phonology></lexeme><lexeme>"
       "<phonology>b^s</phonology><frequency>35</frequency></lexeme></lexicon>",
       "jtrace", "b^s=b ^ s;"}};
  for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
    const char *format = "auto";
    g_autofree char *entries = NULL;
    assert_ok(parse(cases[c][0], &format, &entries));
    assert_string_equal(entries, cases[c][2]);
    assert_string_equal(format, cases[c][1]);
  }
}

TEST(faults_name_their_line) {
  const char *faults[][2] = {
      {"cat K AE T\nhat HH AE T\ndog\n", "words:3: 'dog' has no phones"},
      {"k a t\tcat\nd o g\tdog\n", "words:1: the phones seem to come before"},
      {"cat\ndog\nhat\nup\tAH P\n", "words:4: 'up' seems to have phones"},
      {"the 1500\nof 900\n", "words:2: 'of' has a number"},
      {"a  /ax/\nable  /ey1 b", "words:2: the transcription of 'able'"},
      {"<lexicon>\n<lexeme><phonology>ab</phon", "words:2:"},
      {"word,ipa,sampa\nup,ʌp,Vp\n", "'ipa', 'sampa'; name the column with phones_column"},
      {"Wort\tKlang\tN\nTal\ttal\t3\n", "the header has: Wort, Klang, N"},
      {"1\\up\\9\\P\\'Vp\n2\\it\\7\\P\\'It\n", "the first row has: 1, up, 9"},
      {"up\tADV\ta p\nit\tPRON\ti t\n", "words:1: more than one column"},
      {"up ADV AH P\nit PRP IH T\n", "a part of speech"},
      {"up AH1 P\nup 2 UH1 P\n", "words:2: 'up' would have the phone '2', which is a number"},
      {"up\t/ʌp/\noften\t/ɒf(t)ən/\n", "words:2: 'often' would have the phone '('"},
      {"一\tta1 li2\n二\tli2 ta1\n", "could part phones or syllables"},
      {"K AE1 T\nD AO1 G\nAH1 P\n", "words: most words would be single phones"},
      {"k a t\nt a k\na k t\nk i t\n", "words: most words would be single phones"},
      {"up::RB: { * uh p } :{up}:9\nit::PRP: { * i t } :{it}:7\n", "words: braces"},
      {"{ab} {{a WB} {p WB}}\n{da} {{d WB} {a WB}}\n", "words: braces"},
      {"Tal\t'tal\nKatze\t'k&-=@\n", "words:2: the punctuation of ''k&-=@' could be phones"},
      {"up\tVp\ntop\tt_hQp\nit\tIt\n", "words:2: the underscore in 't_hQp' could be"},
      {"word,count,notes\ncat,3,x\n", "no column of phones"}};
  for (size_t f = 0; f < G_N_ELEMENTS(faults); f++) {
    const char *format = "auto";
    g_autofree char *entries = NULL;
    const Status status = parse(faults[f][0], &format, &entries);
    EXPECT(status != PERCEPT_OK, "%s was read as %s", faults[f][0], entries);
    assert_refused(status, faults[f][1]);
  }
}

typedef struct {
  const char *header, *before, *between, *separator, *after;
} Layout;

static const char *pick(Random *random, const char *const *list) {
  return list[(size_t)(random_uniform(random) * g_strv_length((char **)list))];
}

/* Writes words of one to three syllables, and gives the entries that they must read back as. */
static char *write_lexicon(Random *random, Layout layout, bool ipa, GString *text) {
  static const char *const CONSONANTS[][6] = {{"B", "SH", "K", "NG", "T"},
                                              {"b", "t͡ʃ", "kʰ", "ŋ", "t"}};
  static const char *const VOWELS[][6] = {{"AA", "IY", "ER", "OW", "UH"},
                                          {"ɑː", "i", "ə", "ɔ̃", "u"}};
  GString *entries = g_string_new(NULL);
  g_string_assign(text, layout.header);
  const int words = 10 + (int)(200 * random_uniform(random));
  for (int w = 0; w < words; w++) {
    g_string_append_printf(text, "%sw%d%s", layout.before, w, layout.between);
    g_string_append_printf(entries, "w%d=", w);
    const int syllables = 1 + (int)(3 * random_uniform(random));
    for (int s = 0; s < syllables; s++) {
      const char *consonant = pick(random, CONSONANTS[ipa]), *vowel = pick(random, VOWELS[ipa]);
      g_string_append_printf(text, "%s%s%s%s%s%s", s ? layout.separator : "", ipa && !s ? "ˈ" : "",
                             consonant, layout.separator, vowel,
                             ipa ? ""
                             : s ? "0"
                                 : "1");
      g_string_append_printf(entries, "%s%s %s", s ? " " : "", consonant, vowel);
    }
    g_string_append_printf(text, "%s\n", layout.after);
    g_string_append_c(entries, ';');
  }
  return g_string_free(entries, FALSE);
}

TEST(random_lexicons_read_back_in_each_layout) {
  const Layout layouts[] = {{";;; notes\n", "", "  ", NULL, ""},
                            {"", "", "\t", NULL, ""},
                            {"", "", "(2) ", NULL, " # note"},
                            {"", "", " 1 ", NULL, ""},
                            {"", "", " 3e-05 ", NULL, ""},
                            {"", "", " [out] ", NULL, ""},
                            {"", "", "\t0.9\t0.1\t", NULL, ""},
                            {"", "", "\t/", NULL, "/"},
                            {"", "", "\t", NULL, "\t25"},
                            {"", "", ",", NULL, ""},
                            {"word,phones,note\n", "", ",", NULL, ",\"a\n\n\n\n\n\nb, c\""},
                            {"My words\n\nN;Spelling;IPA\n", "1,5;", ";", NULL, ""},
                            {"1_ortho\t2_phon\t3_cgram\n", "", "\t", NULL, "\tNOM"},
                            {"\"word\" \"phones\"\n", "\"7\" \"", "\" \"", NULL, "\""}};
  const char *separators[] = {" ", ".", "_", ""};
  Random random = seeded(0);
  g_autoptr(GString) text = g_string_new(NULL);
  for (size_t trial = 0; trial < 32 * G_N_ELEMENTS(layouts); trial++) {
    Layout layout = layouts[trial / 32];
    layout.separator = separators[trial % 4];
    const bool ipa = !layout.separator[0] || trial % 8 < 4;
    g_autofree char *expected = write_lexicon(&random, layout, ipa, text);
    const char *format = "auto";
    g_autofree char *entries = NULL;
    EXPECT(parse(text->str, &format, &entries) == PERCEPT_OK && g_str_equal(entries, expected),
           "%.80s\nwas read as %.80s (%s)", text->str, entries, error_message());
  }
}

TEST(hundreds_of_phones_are_a_misreading) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (int w = 0; w < 300; w++) g_string_append_printf(text, "w%d k x%dx\n", w, w);
  const char *format = "auto";
  g_autofree char *entries = NULL;
  assert_refused(parse(text->str, &format, &entries), "301 different phones");
}

TEST(an_underscore_binds_a_diacritic) {
  g_autofree char *phones = phones_separate("\"t_hQn_0t_S", IPA_MARKS);
  assert_string_equal(phones, "\"t_h Q n_0 t_S");
}

TEST(tags_that_look_like_phones_are_found_at_either_end) {
  const char *tags[] = {"n", "n", "v", "a"}, *onsets[] = {"n", "v", "a", "k", "t"};
  g_autoptr(GString) before = g_string_new(NULL);
  g_autoptr(GString) after = g_string_new(NULL);
  g_autoptr(GString) plain = g_string_new(NULL);
  for (int w = 0; w < 40; w++) {
    g_autofree char *phones = g_strdup_printf("%s o %c", onsets[w % 5], 'k' + w / 5);
    g_string_append_printf(before, "w%d %s %s\n", w, tags[w % 4], phones);
    g_string_append_printf(after, "w%d %s %s\n", w, phones, tags[w % 4]);
    g_string_append_printf(plain, "w%d %s\n", w, phones);
  }
  const char *format = "auto";
  g_autofree char *entries = NULL;
  assert_refused(parse(before->str, &format, &entries), "begin with what looks like a part");
  assert_refused(parse(after->str, &format, &entries), "end with what looks like a part");
  assert_ok(parse(plain->str, &format, &entries));
}

TEST(rankings_put_the_commonest_word_first) {
  const char *tables[] = {"the 90\nox 4\nemu 2\n",
                          "  90 the\n 4 ox\n 2 emu\n",
                          "1\tthe\t90\n2\tox\t4\n3\temu\t2\n",
                          "word,rank\nthe,1\nox,2\nemu,3\n",
                          "Rank;Word;Count\n1;the;90\n2;ox;4\n3;emu;2\n",
                          "word,Zipf\nthe,7.1\nox,3\nemu,2\n",
                          "the\nox\nemu\n",
                          "Word\nthe\nox\nemu\n"};
  for (size_t t = 0; t < G_N_ELEMENTS(tables); t++) {
    g_autoptr(Counts) counts = NULL;
    assert_ok(counts_parse("r", tables[t], (CountColumns){0}, &counts));
    assert_int_equal(counts->table->rows, 3);
    assert_string_equal(table_text(counts->table, 0, COUNTS_ITEM), "the");
    assert_true(counts->values[0] > counts->values[1] && counts->values[1] > counts->values[2]);
  }
  const char *faults[][2] = {{"the 1\nemu 3\nox 2\n", "ranks or counts"},
                             {"the 1\nox 400\nemu 9000\n", "ranks or counts"},
                             {"emu\nox\nthe\n", "alphabetical"},
                             {"word,age\nthe,3\n", "frequency_column"}};
  for (size_t f = 0; f < G_N_ELEMENTS(faults); f++) {
    g_autoptr(Counts) counts = NULL;
    assert_refused(counts_parse("r", faults[f][0], (CountColumns){0}, &counts), faults[f][1]);
  }
}

TEST(labels_that_are_words_take_the_counts_of_words) {
  g_autofree char *path = NULL;
  g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
  assert_true(
      g_file_set_contents(path, "the 90\nox 2\nof 40\nemu 1\nOx 1\nto 30\nin 9\n", -1, NULL));
  g_autofree double *shares = NULL;
  const Status status = frequencies_from_table(path, (const char *[]){"OX", "EMU", NULL}, &shares);
  g_unlink(path);
  assert_ok(status);
  assert_near(shares[0], 0.75, 1e-12);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(formats_are_recognised),
      cmocka_unit_test(faults_name_their_line),
      cmocka_unit_test(random_lexicons_read_back_in_each_layout),
      cmocka_unit_test(labels_that_are_words_take_the_counts_of_words),
      cmocka_unit_test(hundreds_of_phones_are_a_misreading),
      cmocka_unit_test(an_underscore_binds_a_diacritic),
      cmocka_unit_test(tags_that_look_like_phones_are_found_at_either_end),
      cmocka_unit_test(rankings_put_the_commonest_word_first)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
