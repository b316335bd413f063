#include "linalg/petsc.h"

#include <petscmat.h>

enum { MOST_STAGES = 16, MOST_EVENTS = 32, MOST_ARGUMENTS = 64 };

static char *arguments[MOST_ARGUMENTS + 1] = {"percept", "-no_signal_handler", "-skip_petscrc"};
enum { OWN_ARGUMENTS = 3 };
static int argument_count = OWN_ARGUMENTS;
static bool ready, started_here, in_stage;
static PetscLogStage stages[MOST_STAGES];
static PetscLogEvent events[MOST_EVENTS];
static const char *const *names_of_events;
static MPI_Comm petsc_comm; /* PETSc keeps it until it finishes, which may be after the caller's */

void petsc_add_argument(const char *argument) {
  if (argument_count < MOST_ARGUMENTS) arguments[argument_count++] = (char *)argument;
}

Status petsc_status(int code) {
  const char *text = NULL;
  if (code) (void)PetscErrorMessage(code, &text, NULL);
  ENSURE(!code, "PETSc failed: %s", text ? text : "unknown error");
  return PERCEPT_OK;
}

static PetscErrorCode start(MPI_Comm comm, const char *const *stage_names,
                            const char *const *event_names) {
  static char **argument_list = arguments;
  PetscBool running = PETSC_FALSE;
  PetscClassId class = 0;
  PetscFunctionBeginUser;
  PetscCall(PetscInitialized(&running));
  if (!running) {
    MPI_Comm_dup(comm, &petsc_comm);
    PETSC_COMM_WORLD = petsc_comm;
    PetscCall(PetscInitialize(&argument_count, &argument_list, NULL, NULL));
  }
  started_here = !running;
  for (int s = 0; s < MOST_STAGES && stage_names[s]; s++)
    PetscCall(PetscLogStageRegister(stage_names[s], &stages[s]));
  PetscCall(PetscClassIdRegister("percept", &class));
  for (int e = 0; e < MOST_EVENTS && event_names[e]; e++)
    PetscCall(PetscLogEventRegister(event_names[e], class, &events[e]));
  names_of_events = event_names;
  PetscFunctionReturn(0);
}

Status petsc_start(MPI_Comm comm, const char *const *stage_names, const char *const *event_names) {
  if (!ready) TRY(petsc_status(start(comm, stage_names, event_names)));
  ready = true;
  return PERCEPT_OK;
}

void petsc_finish(void) {
  if (started_here) {
    (void)PetscFinalize();
    MPI_Comm_free(&petsc_comm);
  }
  ready = false;
  started_here = false;
}

void petsc_enter_stage(int stage) {
  if (in_stage) (void)PetscLogStagePop();
  in_stage = ready && stage >= 0;
  if (in_stage) (void)PetscLogStagePush(stages[stage]);
}

static int find_event(const char *name) {
  for (int e = 0; ready && e < MOST_EVENTS && names_of_events[e]; e++)
    if (g_str_equal(names_of_events[e], name)) return e;
  return -1;
}

void petsc_event_begin(const char *event) {
  const int index = find_event(event);
  if (index >= 0) (void)PetscLogEventBegin(events[index], 0, 0, 0, 0);
}

void petsc_event_end(const char *event, double operations) {
  const int index = find_event(event);
  if (index < 0) return;
  (void)PetscLogFlops(operations);
  (void)PetscLogEventEnd(events[index], 0, 0, 0, 0);
}

int petsc_row_columns(Mat matrix, int row, int *columns) {
  PetscInt count = 0;
  const PetscInt *held = NULL;
  PetscCallAbort(PETSC_COMM_SELF, MatGetRow(matrix, row, &count, &held, NULL));
  const int length = (int)count;
  for (int i = 0; columns && i < length; i++) columns[i] = (int)held[i];
  PetscCallAbort(PETSC_COMM_SELF, MatRestoreRow(matrix, row, &count, &held, NULL));
  return length;
}
