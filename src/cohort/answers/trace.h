/* What `decode` heard and found, step by step, in a NetCDF file. */
#pragma once

#include "cohort/listeners/listener.h"
#include "cohort/words/vocabulary.h"

typedef struct Trace Trace;

/* `units` is 0 to leave the states out. */
Status trace_create(const char *path, const Vocabulary *vocabulary, const Sequences *sequences,
                    int units, Trace **trace);
/* Records a setting, as an attribute. */
Status trace_note(Trace *trace, const char *name, const char *value);
Status trace_add(Trace *trace, const Percept *percept, int position);
Status trace_publish(Trace *trace);
void trace_destroy(Trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_destroy)
