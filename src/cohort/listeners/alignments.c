#include "cohort/listeners/alignments.h"

#include "cohort/vector/arrivals.h"

#include "lexicon/lexicon.h"

/* In a recording, the chance of leaving a place after a frame. */
static const double LEAVING = 0.15;

int alignments_chain(const Channel *channel, const int *phones, int length, int *chain) {
  const int places = channel ? 1 : PLACES_OF_A_PHONE;
  int count = 0;
  for (; count < places * length; count++) chain[count] = phones[count / places];
  if (!channel) chain[count++] = SILENT_PHONE;
  return count;
}

int heard_moments(Heard heard) {
  const Placement *last = heard.count ? sound_placement(heard.sounds[heard.count - 1]) : NULL;
  if (!last) return heard.count;
  return heard.ended ? last->likelihoods.count : last->end;
}

double sound_chance(const Channel *channel, Sound sound, int spoken) {
  const double *chances = channel->chances + (size_t)spoken * channel->phones;
  if (!sound.mixture) return chances[sound.phone];
  double chance = 0;
  for (int i = 0; i < sound.mixture->count; i++)
    chance += sound.mixture->parts[i].share * chances[sound.mixture->parts[i].phone];
  return chance;
}

static Moves moves_in_channel(const Channel *channel, Sound sound, int phone) {
  const double kept = (1 - channel->insertion) * (1 - channel->deletion);
  return (Moves){.stay = channel->insertion / channel->phones,
                 .enter = phone == SILENT_PHONE ? 0 : kept * sound_chance(channel, sound, phone)};
}

/* A silence may last for any time. */
static Moves moves_in_recording(const Frames *likelihoods, int frame, int phone) {
  const bool silent = phone == SILENT_PHONE;
  const double likelihood = frames_row(likelihoods, frame)[silent ? likelihoods->width - 1 : phone];
  return (Moves){.stay = silent ? likelihood : (1 - LEAVING) * likelihood,
                 .enter = LEAVING * likelihood};
}

Moves alignments_moves(const Channel *channel, Heard heard, int moment, int phone) {
  if (channel) return moves_in_channel(channel, heard.sounds[moment], phone);
  return moves_in_recording(&sound_placement(heard.sounds[0])->likelihoods, moment, phone);
}

double alignments_dropped(const Channel *channel) {
  return channel ? (1 - channel->insertion) * channel->deletion : 0;
}

double alignments_offset(const Channel *channel, int length, bool ended) {
  if (!channel) return 0;
  return (ended ? log1p(-channel->insertion) : 0) - channel_log_nonempty(channel, length);
}

void chances_raise(double *chances, size_t count, int lanes, int *powers) {
  double greatest[ABREAST] = {0}, factors[ABREAST];
  const double *end = chances + count * lanes;
  for (const double *row = chances; row < end; row += lanes)
    for (int lane = 0; lane < lanes; lane++) greatest[lane] = MAX(greatest[lane], row[lane]);
  for (int lane = 0; lane < lanes; lane++) {
    const int rise = greatest[lane] == 0 ? 0 : FIRST_POWER - MAX(0, ilogb(greatest[lane]));
    factors[lane] = ldexp(1, rise);
    powers[lane] += rise;
  }
  for (double *row = chances; row < end; row += lanes)
    for (int lane = 0; lane < lanes; lane++) row[lane] *= factors[lane];
}

double alignments_score(const Channel *channel, const int *phones, int length, Heard heard) {
  int chain[LONGEST_CHAIN];
  const int last = alignments_chain(channel, phones, length, chain);
  const double dropped = alignments_dropped(channel);
  double there[LONGEST_CHAIN + 1];
  int power = FIRST_POWER;
  there[0] = ldexp(1, power);
  for (int k = 1; k <= last; k++) there[k] = dropped * there[k - 1];
  double begun = there[0];
  for (int t = 0; t < heard_moments(heard); t++) {
    if (t && t % RAISED_EVERY == 0) chances_raise(there, last + 1, 1, &power);
    double earlier = there[0]; /* there(t - 1, k - 1) */
    there[0] *= alignments_moves(channel, heard, t, SILENT_PHONE).stay;
    begun = there[0];
    for (int k = 1; k <= last; k++) {
      const Moves moves = alignments_moves(channel, heard, t, chain[k - 1]);
      const double arrived = moves.stay * there[k] + moves.enter * earlier;
      earlier = there[k];
      there[k] = arrived + dropped * there[k - 1];
      begun += arrived;
    }
  }
  return chance_log(heard.ended ? there[last] : begun, power) +
         alignments_offset(channel, length, heard.ended);
}
