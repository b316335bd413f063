/* The channel's tokens, against the chances that channel.h states. */
#include "check.h"
#include "cohort/input/channel.h"

enum { PHONES = 2, DRAWS = 200000 };
static const double CHANCES[] = {0.8, 0.2, 0.3, 0.7};

static double share_heard_as(const Channel *channel, const int *token, guint length) {
  const int word[] = {0, 1};
  Random random = seeded(length);
  g_autoptr(GArray) heard = g_array_new(FALSE, FALSE, sizeof(int));
  int count = 0;
  for (int draw = 0; draw < DRAWS; draw++) {
    const bool changed = channel_transmit(channel, word, 2, &random, heard);
    assert_true(heard->len > 0);
    assert_int_equal(changed, heard->len != 2 || memcmp(heard->data, word, sizeof word) != 0);
    count += heard->len == length && memcmp(heard->data, token, length * sizeof(int)) == 0;
  }
  return (double)count / DRAWS;
}

TEST(a_lone_phone_is_either_of_the_words_or_an_added_one) {
  const double dropped = 0.6, added = 0.2, no_more = pow(1 - added, 3);
  g_autoptr(Channel) channel = channel_create(CHANCES, PHONES, dropped, added);
  const double kept = dropped * (1 - dropped) * (CHANCES[0] + CHANCES[2]);
  const double in_a_gap = dropped * dropped * 3 * added / PHONES;
  const double nonempty = 1 - no_more * dropped * dropped;
  assert_near(channel_log_nonempty(channel, 2), log(nonempty), 1e-12);
  assert_near(share_heard_as(channel, (int[]){0}, 1), no_more * (kept + in_a_gap) / nonempty,
              0.004);
}

TEST(phones_are_added_in_every_gap_and_more_than_once) {
  const double added = 0.4, each = added / PHONES, no_more = pow(1 - added, 3);
  g_autoptr(Channel) channel = channel_create((double[]){1, 0, 0, 1}, PHONES, 0, added);
  assert_near(share_heard_as(channel, (int[]){0, 1, 0}, 3), no_more * each, 0.002);
  assert_near(share_heard_as(channel, (int[]){1, 1, 0, 1}, 4), no_more * each * each, 0.001);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_lone_phone_is_either_of_the_words_or_an_added_one),
      cmocka_unit_test(phones_are_added_in_every_gap_and_more_than_once)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
