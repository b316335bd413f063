#include "cohort/ear/alignment.h"

#include <math.h>

static void fill_silence(const Recording *recording, int phone_count, int16_t *states) {
  for (int t = 0; t < recording->file.frames; t++) states[t] = (int16_t)silent_state(phone_count);
}

static void fill_phone(RecordedPhone phone, int16_t *states) {
  const int length = phone.end - phone.begin;
  for (int i = 0; i < length; i++) {
    const int third = (2 * i + 1) * PHONE_STATES / (2 * length);
    states[phone.begin + i] =
        (int16_t)(phone.phone == FOREIGN_PHONE ? NO_STATE : PHONE_STATES * phone.phone + third);
  }
}

void align_as_given(const Recording *recording, int phone_count, int16_t *states) {
  fill_silence(recording, phone_count, states);
  for (int i = 0; i < recording->phone_count; i++) {
    RecordedPhone phone = recording->phones[i];
    phone.end = MIN(phone.end, recording->file.frames);
    fill_phone(phone, states);
  }
}

void align_evenly(const Recording *recording, int phone_count, int begin, int end,
                  int16_t *states) {
  fill_silence(recording, phone_count, states);
  int total = 0, done = 0;
  for (int w = 0; w < recording->word_count; w++)
    total += recording->words[w].pronunciations->length;
  for (int w = 0; w < recording->word_count; w++) {
    const Pronunciation *spoken = recording->words[w].pronunciations;
    for (int i = 0; i < spoken->length; i++, done++)
      fill_phone((RecordedPhone){spoken->phones[i], begin + (end - begin) * done / total,
                                 begin + (end - begin) * (done + 1) / total},
                 states);
  }
}

int alignment_least_frames(const Recording *recording) {
  int phones = 0;
  for (const RecordedWord *word = recording->words; word < recording->words + recording->word_count;
       word++) {
    int shortest = INT_MAX;
    for (int p = 0; p < word->pronunciation_count; p++)
      shortest = MIN(shortest, word->pronunciations[p].length);
    phones += shortest;
  }
  return PHONE_STATES * phones;
}

/* A path stays in a node for one frame or more, and has come from the node `from`. A junction takes
   no time, and has come from `from` or `other`, which stand before it. Node 0 is the start. */
enum { JUNCTION = -1 };
typedef struct {
  int state, from, other;
} Node;

/* A pause within an utterance is longer than the closure of most stops. */
enum { LEAST_PAUSE_FRAMES = 8 };

static int add_node(GArray *nodes, int state, int from, int other) {
  const Node node = {state, from, other};
  g_array_append_val(nodes, node);
  return (int)nodes->len - 1;
}

static int add_optional_silence(GArray *nodes, int from, int phone_count, int least_frames) {
  int last = from;
  for (int i = 0; i < least_frames; i++) last = add_node(nodes, silent_state(phone_count), last, 0);
  return add_node(nodes, JUNCTION, from, last);
}

static int add_word(GArray *nodes, int from, const RecordedWord *word) {
  int end = 0;
  for (int p = 0; p < word->pronunciation_count; p++) {
    const Pronunciation *spoken = &word->pronunciations[p];
    int last = from;
    for (int i = 0; i < PHONE_STATES * spoken->length; i++)
      last = add_node(nodes, PHONE_STATES * spoken->phones[i / PHONE_STATES] + i % PHONE_STATES,
                      last, 0);
    end = p == 0 ? last : add_node(nodes, JUNCTION, end, last);
  }
  return end;
}

/* Its last node is the end. */
static GArray *graph_of(const Recording *recording, int phone_count) {
  GArray *nodes = g_array_new(FALSE, FALSE, sizeof(Node));
  int last = add_node(nodes, JUNCTION, 0, 0);
  for (int w = 0; w < recording->word_count; w++) {
    last = add_optional_silence(nodes, last, phone_count, w == 0 ? 1 : LEAST_PAUSE_FRAMES);
    last = add_word(nodes, last, &recording->words[w]);
  }
  add_optional_silence(nodes, last, phone_count, 1);
  return nodes;
}

/* `arrived` says whether each node's best path has just come from its `from`. */
static void advance(const Node *nodes, int count, const float *scores, const float *before,
                    float *best, bool *arrived) {
  best[0] = -INFINITY;
  for (int n = 1; n < count; n++) {
    const Node node = nodes[n];
    if (node.state == JUNCTION) {
      arrived[n] = best[node.from] >= best[node.other];
      best[n] = MAX(best[node.from], best[node.other]);
    } else {
      arrived[n] = before[node.from] > before[n];
      best[n] = MAX(before[node.from], before[n]) + scores[node.state];
    }
  }
}

void align_best(const Recording *recording, int phone_count, const Frames *scores,
                int16_t *states) {
  g_autoptr(GArray) graph = graph_of(recording, phone_count);
  const Node *nodes = &g_array_index(graph, Node, 0);
  const size_t count = graph->len;
  g_autofree float *best = g_new(float, 2 * count); /* for odd frames and even ones */
  g_autofree bool *arrived = g_new0(bool, scores->count *count);
  for (size_t n = 0; n < count; n++)
    best[n] = nodes[n].state == JUNCTION && nodes[n].from == 0 ? 0 : -INFINITY;
  for (int t = 0; t < scores->count; t++)
    advance(nodes, (int)count, frames_row(scores, t), best + t % 2 * count,
            best + (t + 1) % 2 * count, arrived + t * count);
  for (int t = scores->count - 1, n = (int)count - 1; t >= 0; t--) {
    const bool *came = arrived + t * count;
    while (nodes[n].state == JUNCTION) n = came[n] ? nodes[n].from : nodes[n].other;
    states[t] = (int16_t)nodes[n].state;
    if (came[n]) n = nodes[n].from;
  }
}
