/* Each format of lexicon is recognised, and gives the right words. The entries are made up. */
#include "check.h"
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
      {"cat\tk a t\n\td o g\n", "words:2: this row has no word"},
      {"the 1500\nof 900\n", "words:1: 'the' has a number"},
      {"a  /ax/\nable  /ey1 b", "words:2: the transcription of 'able'"},
      {"<lexicon>\n<lexeme><phonology>ab</phon", "words:2:"},
      {"word,count,notes\ncat,3,x\n", "no column of phones"}};
  for (size_t f = 0; f < G_N_ELEMENTS(faults); f++) {
    const char *format = "auto";
    g_autofree char *entries = NULL;
    assert_refused(parse(faults[f][0], &format, &entries), faults[f][1]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(formats_are_recognised),
                                     cmocka_unit_test(faults_name_their_line)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
