/* An append-only file of numbered, checksummed entries. Opening it skips whatever is torn or
   damaged, and keeps every intact entry before and after. A read that fails is an error. */
#pragma once

#include "base/bundle.h"

typedef struct Journal Journal;

typedef enum { JOURNAL_READ, JOURNAL_APPEND, JOURNAL_REPLACE } JournalMode;

Status journal_open(const char *path, JournalMode mode, Journal **journal);
/* Lets a journal that was opened for reading take more entries, after its last intact one. */
Status journal_continue(Journal *journal);
void journal_destroy(Journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_destroy)

/* Once this returns, the entry survives the death of the process; after journal_sync, of the
   machine. Of two entries with one number, the first counts. */
Status journal_append(Journal *journal, int number, const void *data, size_t bytes);
Status journal_append_bundle(Journal *journal, int number, const Bundle *bundle);
Status journal_sync(Journal *journal);
/* Tells the journal its file's new name, for messages. */
void journal_rename(Journal *journal, const char *path);

bool journal_has(const Journal *journal, int number);
Status journal_load(const Journal *journal, int number, Bundle **bundle);
/* One more than the highest number. */
int journal_span(const Journal *journal);
size_t journal_largest_entry(const Journal *journal);
/* Stretches of damage that opening skipped. */
int journal_damage(const Journal *journal);
