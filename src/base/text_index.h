/* A map from texts to numbers from 0. It keeps its own copies of the texts. */
#pragma once

#include <glib.h>

typedef struct TextIndex TextIndex;

TextIndex *text_index_create(void);
/* Each text's position in a list that ends with NULL; the first, if it is repeated. */
TextIndex *text_index_of(const char *const *texts);
void text_index_destroy(TextIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextIndex, text_index_destroy)

/* The text's number, or -1. */
int text_index_find(const TextIndex *index, const char *text);
/* The text's number. A new text is given the count of those before it. */
int text_index_add(TextIndex *index, const char *text);
void text_index_set(TextIndex *index, const char *text, int number);
int text_index_count(const TextIndex *index);
