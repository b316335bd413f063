/* Everything that rank 0 stores for the runs: records, checkpoints and model files. */
#pragma once

#include "store/workspace.h"

typedef struct {
  Workspace *workspace;
  const char *model_pattern;
  GHashTable *models, *checkpoints; /* that are being written: by job, and by path */
  double next_sync, journal_seconds;
} Archive;

/* `model_pattern` may be NULL. The workspace must outlive the archive. */
Archive *archive_create(Workspace *workspace, const char *model_pattern);
void archive_destroy(Archive *archive);

/* Publishes the job's model and journals its record. */
Status archive_record(Archive *archive, int job, const void *record, size_t bytes);
/* After the last job of a task. */
void archive_drop_checkpoint(Archive *archive, int job);
Status archive_model_block(Archive *archive, int job, const void *block, size_t bytes);
Status archive_save_piece(Archive *archive, int job, const void *piece, size_t bytes);
/* Leaves `*piece` NULL after the last. */
Status archive_load_piece(Archive *archive, int job, int index, Bundle **piece);
/* Flushes the journal to disk if that is due, or at once if `now`. */
Status archive_sync(Archive *archive, bool now);
