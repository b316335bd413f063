/* What `decode` heard and found, step by step, in a NetCDF file. */
#pragma once

#include "cohort/listener.h"
#include "cohort/vocabulary.h"

typedef struct Trace Trace;

/* `labels` has the phone of each of the `steps`. `units` is 0 to leave the states out. */
Status trace_create(const char *path, const Vocabulary *vocabulary, const char **labels, int steps,
                    int units, Trace **trace);
Status trace_add(Trace *trace, const Percept *percept);
Status trace_publish(Trace *trace);
void trace_destroy(Trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_destroy)
