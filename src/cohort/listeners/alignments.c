#include "cohort/listeners/alignments.h"

#include "lexicon/lexicon.h"

Moves channel_moves(const Channel *channel) {
  return (Moves){.added = channel->insertion / channel->phones,
                 .kept = (1 - channel->insertion) * (1 - channel->deletion),
                 .dropped = (1 - channel->insertion) * channel->deletion};
}

double sound_chance(const Channel *channel, Sound sound, int spoken) {
  const double *chances = channel->chances + (size_t)spoken * channel->phones;
  if (!sound.mixture) return chances[sound.phone];
  double chance = 0;
  for (int i = 0; i < sound.mixture->count; i++)
    chance += sound.mixture->parts[i].share * chances[sound.mixture->parts[i].phone];
  return chance;
}

double alignments_offset(const Channel *channel, int length, bool ended) {
  return (ended ? log1p(-channel->insertion) : 0) - channel_log_nonempty(channel, length);
}

void chances_raise(double *chances, size_t count, size_t stride, int *power) {
  double greatest = 0;
  for (size_t i = 0; i < count; i++) greatest = MAX(greatest, chances[i * stride]);
  if (greatest == 0) return;
  const int rise = FIRST_POWER - MAX(0, ilogb(greatest));
  const double factor = ldexp(1, rise);
  for (size_t i = 0; i < count; i++) chances[i * stride] *= factor;
  *power += rise;
}

double alignments_score(const Channel *channel, const int *phones, int length, Heard heard) {
  const Moves moves = channel_moves(channel);
  double there[LONGEST_WORD + 1];
  int power = FIRST_POWER;
  there[0] = ldexp(1, power);
  for (int k = 1; k <= length; k++) there[k] = moves.dropped * there[k - 1];
  double begun = there[0];
  for (int t = 0; t < heard.count; t++) {
    if (t && t % RAISED_EVERY == 0) chances_raise(there, length + 1, 1, &power);
    double earlier = there[0]; /* there(t - 1, k - 1) */
    there[0] *= moves.added;
    begun = there[0];
    for (int k = 1; k <= length; k++) {
      const double chance = sound_chance(channel, heard.sounds[t], phones[k - 1]);
      const double arrived = moves.added * there[k] + moves.kept * chance * earlier;
      earlier = there[k];
      there[k] = arrived + moves.dropped * there[k - 1];
      begun += arrived;
    }
  }
  return chance_log(heard.ended ? there[length] : begun, power) +
         alignments_offset(channel, length, heard.ended);
}
