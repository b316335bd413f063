#include "cohort/ear/excerpts.h"

#include "base/memory.h"

/* An excerpt follows another in the pass, so its first rows only lead up to the rest. */
enum { MOST_ROWS = 48, LEADING_ROWS = 3 };
/* The frames of silence that are kept on each side, and that are added beyond them. */
enum { MOST_MARGIN = 30, TIGHT_MARGIN = 3, ADDED_BEFORE = 15, ADDED_AFTER = 6 };
enum { MOST_CLIPPED = 4, SHORTEST_CLIPPED = 25 };

double *excerpts_chances(const Part *part, int phone_count) {
  double *chances = g_new(double, part->count), total = 0;
  for (int i = 0; i < part->count; i++) {
    const int frames = speech_span(part->speech[i], phone_count).count + MOST_MARGIN;
    total += part->speech[i]->weight * MAX(frames, MOST_ROWS * ROW_FRAMES);
    chances[i] = total;
  }
  return chances;
}

Passage excerpts_passage(const Speech *speech, int phone_count, Random *random) {
  const Range span = speech_span(speech, phone_count);
  /* Many stimuli are trimmed to the word, and some a little way into it. */
  const int margin = random_below(random, 3) ? MOST_MARGIN : TIGHT_MARGIN;
  int before = random_below(random, margin), after = random_below(random, margin);
  if (margin == TIGHT_MARGIN && span.count > SHORTEST_CLIPPED) {
    before -= random_below(random, MOST_CLIPPED + 1);
    after -= random_below(random, MOST_CLIPPED + 1);
  }
  const int first = span.first - before, last = span.first + span.count + after - 1;
  const double speed = distortion_speed(random);
  return (Passage){first, speed, (int)((last - first) / speed) + 1};
}

/* Rows that tell of the frames `first`, `first` + ROW_FRAMES and so on of a passage. */
typedef struct {
  int first, count;
} Rows;

/* At most `most` of them in a run, which is often one that starts or ends as they do. */
static Rows some_of(Rows rows, int most, Random *random) {
  const int spare = rows.count - most;
  if (spare <= 0) return rows;
  const int drawn = random_below(random, spare + most / 2) - most / 4;
  return (Rows){rows.first + CLAMP(drawn, 0, spare) * ROW_FRAMES, most};
}

/* Returns how many rows it filled, from `row` on. */
static int add_excerpt(const Distortion *distortion, const Speech *speech, int phone_count,
                       Random *random, Pass *pass, int row, int16_t *states) {
  const Passage whole = excerpts_passage(speech, phone_count, random);
  const int before = ADDED_BEFORE + random_below(random, ROW_FRAMES);
  const Rows all = {-before, divide_up(before + whole.count + ADDED_AFTER, ROW_FRAMES)};
  /* The level and the noise are those of a long excerpt, even where little of it will fit. */
  const Rows heard = some_of(all, MOST_ROWS, random);
  const Rows used = some_of(heard, pass->rows - row, random);
  const int begin = MAX(heard.first, 0);
  const int end = MIN(heard.first + heard.count * ROW_FRAMES + DELAY_FRAMES, whole.count);
  const Passage passage = {whole.first + begin * whole.speed, whole.speed, end - begin};
  g_auto(Frames) frames =
      distorted_frames(&speech->frames, speech->pitch, passage, distortion, random);
  g_auto(Frames) background = background_of(&frames);
  for (int r = 0; r < used.count; r++) {
    const int t = used.first + r * ROW_FRAMES;
    stack_frames(pass->inputs + (size_t)(row + r) * INPUTS, &frames, &background, t - begin);
    const int own = t >= 0 && t < whole.count ? passage_frame(whole, t) : -1;
    const bool spoken = own >= 0 && own < speech->frames.count;
    const int state = spoken ? speech->states[own] : silent_state(phone_count);
    states[row + r] = (int16_t)(r < LEADING_ROWS ? NO_STATE : state);
  }
  return used.count;
}

void excerpts_draw(const Part *part, const double *chances, int phone_count, double adversity,
                   Random *random, Pass *pass, int16_t *states) {
  const Distortion distortion = {part->noises, adversity, 1};
  for (int row = 0; row < pass->rows;) {
    const Speech *speech = part->speech[random_choice(random, chances, part->count)];
    row += add_excerpt(&distortion, speech, phone_count, random, pass, row, states);
  }
}
