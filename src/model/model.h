/* What a model is: a table of keys, a table of outputs, and a function that does one run. */
#pragma once

#include "base/dataset.h"
#include "base/random.h"
#include "model/assets.h"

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
  const char *source;   /* PER_CELL: its PER_RUN input. RAGGED: the text output that it indexes. */
  double (*of_cell)(const double *values, int runs, int values_per_run);
} Output;

/* The farm's services to a run. Any rank of the run may call them, unless stated otherwise. */
typedef struct Host Host;
struct Host {
  /* Keeps the farm moving; call it at least every few milliseconds where possible. It returns
     PERCEPT_STOPPED, at different moments on different ranks, once the job is stopping. */
  Status (*poll)(Host *host, double fraction_done);
  /* Whether it is time to save unsaved work: after the checkpoint interval, or when stopping. */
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
} Run;

/* What one run needs, from a formula that does not depend on the machine. */
typedef struct {
  double seconds;       /* on one core like those of docs/performance.md */
  double divided_bytes; /* memory that the ranks of a run share out */
  double node_bytes;    /* memory that each node holds once */
  double rank_bytes;    /* memory that every rank holds */
  int most_ranks;
} Estimate;

typedef struct {
  const char *name, *help;
  const Key *keys;       /* ends with an empty entry */
  const Output *outputs; /* likewise */
  const char *example;   /* the body of a first study, in YAML */

  /* On rank 0, for each cell: reads and checks the inputs. */
  Status (*prepare)(const Parameters *parameters, Assets *assets);
  /* Adds a text array of labels for each axis that is not ragged. */
  void (*label_axes)(const Parameters *parameters, Bundle *labels);
  Estimate (*estimate)(const Parameters *parameters, const Assets *assets);
  /* The key that sets a run's length, and a value for it that gives a short calibration run. */
  const char *length_key;
  double (*short_length)(const Parameters *parameters, const Assets *assets);
  /* Optional. Collective over all ranks, before the first run. */
  Status (*start)(void);
  /* Collective over run->comm, returning the same status everywhere. Its first rank fills the
     record with an array for each output. */
  Status (*run)(const Run *run, Bundle *record);
} Model;

const Output *model_output(const Model *model, const char *name);
/* Collective: as comm_agree, but keeps polling while it waits for the other ranks, and gives
   PERCEPT_STOPPED on all if any has been told to stop. */
Status run_agree(const Run *run, Status status, double fraction_done);
/* A host for runs outside the farm, which saves nothing and never stops. */
Host *host_alone(void);
