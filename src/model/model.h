/* What a model is: tables of keys and outputs, and functions that train, test, save and load a
   network. */
#pragma once

#include <stdio.h>

#include "base/dataset.h"
#include "base/random.h"
#include "model/assets.h"
#include "model/estimate.h"
#include "model/receiver.h"
#include "model/trials.h"

/* The key, if a model has it, that says how many of a cell's first runs keep details. */
#define DETAIL_RUNS_KEY "detail_runs"

typedef enum {
  PER_RUN,        /* (..., run, axes) */
  PER_DETAIL_RUN, /* (..., detail_run, axes): only the first runs of a cell have it */
  PER_CELL,       /* (...): computed from `source` when the results are written */
  RAGGED          /* (axes[0]): every run's rows end to end */
} Layout;

typedef struct {
  const char *name;
  ValueType type;
  Layout layout;
  const char *axes[2];
  const char *units, *help;
  int summary_decimals; /* 0 leaves it out of `summary`; -1 shows a whole number */
  bool identifies_row;  /* RAGGED: `export` shows it beside the other outputs of its axis */
  const char *source;   /* PER_CELL: its PER_RUN input. RAGGED: the text output, or the axis of
                           labels, that it indexes. */
  double (*of_cell)(const double *values, int runs, int values_per_run);
  /* RAGGED on TRIAL_AXIS or STEP_AXIS: its name as a column of the table `trials` or `steps`. */
  const char *column;
} Output;

/* The farm's services to a run. Any rank of the run may call them, unless stated otherwise. */
typedef struct Host Host;
struct Host {
  /* Keeps the farm moving; call it at least every few milliseconds where possible. It returns
     PERCEPT_STOPPED, at different moments on different ranks, once the job is stopping. */
  Status (*poll)(Host *host, double fraction_done);
  /* Whether it is time to save unsaved work: when stopping, or after the checkpoint interval if
     what this rank saved before has arrived and was within its share of the rate. */
  bool (*checkpoint_due)(Host *host);
  void (*save_piece)(Host *host, const Bundle *piece);
  /* On the run's first rank: the pieces that earlier attempts saved, then NULL. */
  Bundle *(*load_piece)(Host *host, int index);
  /* On the run's first rank: adds to the model file. NULL unless the model is wanted. */
  void (*save_model)(Host *host, const Block *block);
};

typedef struct {
  const Parameters *parameters;
  Assets *assets;
  RunKey key;
  MPI_Comm comm;
  Host *host;
  RunKey test_key; /* for draws in testing: `key`, unless `decode` chose another */
  /* For those, such as a lesion's, that stay the same when a test is repeated with fresh noise. */
  RunKey steady_key;
  /* The rest are only for a loaded network. */
  Assets *lasting;             /* or NULL; kept as long as the network is */
  const Receiver *activations; /* or NULL; `present` gives it every layer's. There is one rank. */
  bool tables_only;            /* `present` may leave out what is in no table */
} Run;

typedef PerceptModelOption Option;

/* What a user asks of a saved model through its own options. */
typedef struct {
  const Bundle *options; /* a text for each use of an option, under its name; "" for a flag */
  Dataset *file;         /* the model's, on the first rank */
  const char *path;      /* of that file */
  const char *trace;     /* -o, which is known to be writable; or NULL */
  bool seed_given, csv;
  FILE *out;
} Request;

typedef struct Items Items;

/* A dimension of a model file. The other fields tell what order its labels had in the files of
   releases 1.0.0 and 1.1.0, which did not number them. */
typedef struct {
  const char *name;
  bool sorted; /* as by strcmp */
  /* Two variables along another dimension, which list the labels and each one's index. */
  const char *listed_labels, *listed_indices;
} SavedAxis;

#define KEY_TABLES(...) ((const Key *const[]){__VA_ARGS__, NULL})

typedef struct {
  const char *name, *help;
  const Key *const *keys; /* from KEY_TABLES; each table ends with an empty entry */
  const Output *outputs;  /* likewise */
  const Option *options;  /* likewise; optional */
  /* Optional: space-separated patterns, with * and ?, of the outputs that only `percept help MODEL`
     describes, so that the manual's reference stays short. */
  const char *minor_outputs;
  const Items *items;
  /* Optional: the dimensions of saved variables that have several, slowest first, and an empty
     entry. A file that was transposed or sorted in another program is put back before `load`. */
  const SavedAxis *saved_axes;
  const char *example; /* the body of a first study, in YAML */

  /* On rank 0, for each cell: reads and checks the inputs. */
  Status (*prepare)(const Parameters *parameters, Assets *assets);
  /* Adds a text array of labels for each axis that is not ragged. */
  void (*label_axes)(const Parameters *parameters, Bundle *labels);
  Estimate (*estimate)(const Parameters *parameters, const Assets *assets);
  /* The key that sets a run's length, and a value for it that gives a short calibration run. */
  const char *length_key;
  double (*short_length)(const Parameters *parameters, const Assets *assets);
  /* Or, where no short run is like a long one: this machine's time for a prepared cell, over its
     estimate. */
  Status (*pace)(const Parameters *parameters, const Assets *assets, double *ratio);
  /* Optional. Collective over all ranks, before the first run. */
  Status (*start)(MPI_Comm comm);

  /* The next six are collective over run->comm, and return the same status on every rank. The
     first rank adds an array to the record for each output that it has. */

  /* Reads no test key. Its outputs go into the record of every test condition. */
  Status (*train)(const Run *run, void **network, Bundle *record);
  /* The model's own test, under the run's test keys. What it finds depends neither on earlier tests
     of the network, nor on whether that was trained or loaded. */
  Status (*test)(const Run *run, void *network, Bundle *record);
  /* The same for the user's trials, of which `stimuli` is what `read_trials` made. It adds rows on
     TRIAL_AXIS and perhaps STEP_AXIS, and needs nothing that `prepare` makes. */
  Status (*present)(const Run *run, void *network, const Bundle *stimuli, Bundle *record);
  /* Through host->save_model, after `test` with the same parameters. */
  Status (*save)(const Run *run, const void *network);
  /* `file` is open on the first rank. It needs nothing that `prepare` makes. */
  Status (*load)(const Run *run, Dataset *file, void **network);
  /* Optional: answers the model's own `options` for a loaded network. */
  Status (*answer)(const Run *run, void *network, const Request *request);
  /* Optional, on one rank: gives the labels of the dimensions of its activations. */
  void (*describe)(const Parameters *parameters, const void *network, const Receiver *receiver);
  /* Likewise: gives the "image" of a stimulus, as training draws it. Nothing is prepared. */
  Status (*draw)(const Parameters *parameters, Assets *assets, const PerceptDrawing *drawing,
                 const Receiver *receiver);
  /* Also after a failure of `train` or `load`, unless that left the network NULL. */
  void (*destroy)(void *network);

  /* On rank 0: checks the user's trials for a cell, and makes stimuli of them. `loaded` is the
     saved network if there is one; otherwise the cell is prepared. */
  Status (*read_trials)(const Parameters *parameters, Assets *assets, void *loaded,
                        const Trials *trials, Bundle *stimuli);
  /* The space-separated keys, besides `trials`, on which those stimuli depend. */
  const char *trial_keys;

  /* Optional: what is wrong with a finished run, such as "ended at chance", or NULL. The record has
     the PER_RUN outputs, though one from an earlier release may lack some. */
  const char *(*concern)(const Parameters *parameters, const Bundle *record);
  /* Counts from 1. A release raises it if it changes what any run gives. */
  int revision;
  /* Why this revision would not give a record that an earlier one made, or NULL if it would. The
     cell is prepared. Outputs that the record lacks do not count. */
  const char *(*outdated)(const Run *run, int revision, const Bundle *record);
} Model;

const Output *model_output(const Model *model, const char *name);
/* Collective: as comm_agree, but keeps polling while it waits for the other ranks, and gives
   PERCEPT_STOPPED on all if any has been told to stop. */
Status run_agree(const Run *run, Status status, double fraction_done);
/* A host for runs outside the farm, which saves nothing and never stops. */
Host *host_alone(void);
/* A run on this rank alone, with that host. */
Run run_alone(const Parameters *parameters, Assets *assets, RunKey key);
