/* A trial's question: which of some phones stood at one position of its stimulus. */
#pragma once

#include "cohort/input/sequences.h"

typedef struct {
  int position;   /* from 0 */
  GArray *phones; /* of int; at least two, and all different */
} Question;

/* From the cells of `ask_position` and `ask_phones`, for a stimulus of `length` sounds. `alphabet`
   lends its list of phones. */
Status question_read(const char *position, const char *phones, const Sequences *alphabet,
                     int length, Question *question);
void question_clear(Question *question);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Question, question_clear)

static inline int question_phone(const Question *question, guint index) {
  return g_array_index(question->phones, int, index);
}
