/* Finds numbered things by what people typed. One spelling may stand for several. */
#pragma once

#include <glib.h>

typedef struct Spellings Spellings;

Spellings *spellings_create(void);
void spellings_destroy(Spellings *spellings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spellings, spellings_destroy)

/* All spellings of one thing are added before those of the next. */
void spellings_add(Spellings *spellings, const char *spelling, int number);
/* The numbers, as int, of what is spelt so or, if nothing is, of what differs from it only in case.
   NULL if there are none. */
const GArray *spellings_find(const Spellings *spellings, const char *typed);
