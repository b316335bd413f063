/* People's times as experiment programs save them. The data are synthetic. */
#include "analysis/people/times.h"
#include "check.h"

typedef struct {
  const char *text;
  HumanOptions options;
  const char *cause; /* of its refusal; NULL if it must give A = 400 and B = 500 */
} Case;

static void check_cases(const Case *cases, size_t count) {
  for (size_t c = 0; c < count; c++) {
    HumanOptions options = cases[c].options;
    options.path = "h.csv";
    g_autoptr(PeopleTimes) times = NULL;
    const Status status = people_times_parse(&options, cases[c].text, (TimesWanted){0}, &times);
    if (cases[c].cause) {
      assert_refused(status, cases[c].cause);
      continue;
    }
    assert_ok(status);
    const GroupTimes *human = times->of_group;
    EXPECT(human->item_count == 2 && human->times[0] == 400 && human->times[1] == 500 &&
               !human->repeated,
           "%s was misread", cases[c].text);
  }
}

TEST(only_correct_trials_are_averaged) {
  const Case cases[] = {
      {.text = "A 400\nB 500\n"},
      {.text = "400,A\n500,B\n"},
      {.text = "subject,word,rt\n1,Cat,300\n1,dog,500\n2,cat,500\n"},
      {.text = "subject,letter,rt\n1,A,400\n1,B,500\n2,A,-1\n2,B,0\n1,A,-650\n"},
      {.text = "letter,time,response_time\nA,9001,400\nB,9000,500\n"},
      {.text = "letter,rt,is_correct\nA,400,TRUE\nB,500,1.00\nA,late,FALSE\nB,9,0.00\n"},
      {.text = "letter,rt,accuracy\nA,400,hit\nB,500,hit\nA,9,miss\nB,9,timeout\n"},
      {.text = "letter,rt,accuracy\nA,400,0.9\nB,500,0.8\n"},
      {.text = "subj,letter,rt,acc\n1,A,400,100\n1,B,500,100\n1,A,9,0\n"},
      {.text = "letter,rt,acc,correct\nA,400,1,a\nB,500,1,b\nA,9,0,a\n"},
      {.text = "letter,rt,correct_response\nA,400,n\nB,500,y\n"},
      {.text = "\"subject\" \"letter\" \"rt\"\n\"1\" 3 \"A\" 400\n\"2\" 3 \"B\" 500\n"},
      {.text = "subj,letter,rt\n1,A,400\nsubj,letter,rt\n2,B,500\n"},
      /* OpenSesame, jsPsych, PsychoPy and E-Prime */
      {.text =
           "acc,avg_rt,correct,letter,response_time\n100,1,1,A,400\n50,2,0,A,9\n67,3,1,B,500\n"},
      {.text = "rt,stimulus,correct\n900,<p>Hi</p>,\nnull,+,\n400,A,true\n500,B,true\n9,B,false\n"},
      {.text =
           "letter,intro.rt,demo.corr,key.corr,key.rt\n,3,1,,\nA,,,1,[400]\nB,,,1,500\nB,,,0,9\n",
       .options.time = "key.rt"},
      {.text = "x.edat2\nLetter[Trial]\tMask.ACC\tCue.ACC\tCue."
               "RT\nA\t0\t1\t400\nB\t1\t1\t500\nB\t1\t0\t9\n"},
      {.text = "letter,rt,ok\nA,400,1.0\nB,500,1.0\nB,9,0.0\n",
       .options.filters = (char *[]){"ok=1", NULL}},
      {.text = "letter,rt,acc,corr\nA,400,1,0\nB,500,1,1\nB,9,0,1\n", .options.accuracy = "acc"}};
  check_cases(cases, G_N_ELEMENTS(cases));
}

TEST(doubts_name_the_option_that_settles_them) {
  g_autoptr(GString) clock = g_string_new("subject,letter,time\n");
  for (int row = 0; row < 40; row++)
    g_string_append_printf(clock, "1,%c,%d\n", 'A' + row % 2, 900 + row);
  const Case cases[] = {
      {.text = "letter,accuracy\nA,0.9\nB,0.8\n", .cause = "no column of times"},
      {.text = "letter,a.rt,b.rt\nA,1,2\n", .cause = "'a.rt', 'b.rt'; name the column with --time"},
      {.text = "letter,rt,acc,corr\nA,4,1,0\n", .cause = "--accuracy-column"},
      {.text = "letter,rt,acc\nA,4,1\nB,5,-1\n", .cause = "h.csv:3: '-1' in 'acc'"},
      {.text = "letter,rt,key.corr\nA,4,1\nA,9,0\nB,5,0.5\nB,5,1\n", .cause = "h.csv:4: '0.5' in"},
      {.text = "letter,rt,error\nA,4,0\nA,9,1\nB,5,0.5\n", .cause = "--where error="},
      {.text = "letter,rt,error\nA,4,1\nB,5,0\n", .cause = "--where error="},
      {.text = "letter,rt,outcome\nA,4,correct\nB,5,wrong\n", .cause = "--accuracy-column outcome"},
      {.text = "letter,rt\nA,-0.4\nB,0.4\n", .cause = "--nonpositive-times"},
      {.text = "subject,A,B,C\n1,4,5,6\n", .cause = "the table is wide"},
      {.text = clock->str, .cause = "like a clock"}};
  check_cases(cases, G_N_ELEMENTS(cases));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(only_correct_trials_are_averaged),
                                     cmocka_unit_test(doubts_name_the_option_that_settles_them)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
