#include "check.h"
#include "farm/progress.h"

/* Of 100 seconds of work, with the clock at 0. */
static Progress job_of_two_runs(void) { return (Progress){.runs = 2, .work = 100}; }

TEST(reading_before_the_first_advance_does_not_count_as_pace) {
  Progress progress = job_of_two_runs();
  progress_advance(&progress, 0, 59);
  assert_true(isnan(progress_seconds_left(&progress, 59)));
  progress_advance(&progress, 1, 60);
  assert_true(isnan(progress_seconds_left(&progress, 60)));
  progress_advance(&progress, 2, 62);
  assert_near(progress_seconds_left(&progress, 62), 2 * 98, 1e-9);
}

TEST(a_run_that_reports_only_its_end_counts_from_the_start) {
  Progress progress = job_of_two_runs();
  progress_advance(&progress, 0, 29);
  progress.work_done = 50;
  progress_advance(&progress, 0, 30);
  assert_near(progress_seconds_left(&progress, 30), 30, 1e-9);
}

TEST(progress_never_falls_and_never_passes_the_whole) {
  Progress progress = job_of_two_runs();
  progress_advance(&progress, 90, 10);
  progress.work_done = 50;
  progress_advance(&progress, 0, 11);
  assert_near(progress.reached, 90, 0);
  progress_advance(&progress, 60, 12);
  assert_near(progress.reached, 100, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(reading_before_the_first_advance_does_not_count_as_pace),
      cmocka_unit_test(a_run_that_reports_only_its_end_counts_from_the_start),
      cmocka_unit_test(progress_never_falls_and_never_passes_the_whole)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
