#include "linalg/petsc.h"

#include <petscsys.h>

enum { MOST_STAGES = 16, MOST_ARGUMENTS = 64 };

static char *arguments[MOST_ARGUMENTS + 1] = {"percept", "-no_signal_handler", "-skip_petscrc"};
enum { OWN_ARGUMENTS = 3 };
static int argument_count = OWN_ARGUMENTS;
static bool ready, started_here, in_stage;
static PetscLogStage stages[MOST_STAGES];
static PetscLogEvent events[EVENT_COUNT];

void petsc_add_argument(const char *argument) {
  if (argument_count < MOST_ARGUMENTS) arguments[argument_count++] = (char *)argument;
}

Status petsc_status(int code) {
  const char *text = NULL;
  if (code) (void)PetscErrorMessage(code, &text, NULL);
  ENSURE(!code, "PETSc failed: %s", text ? text : "unknown error");
  return PERCEPT_OK;
}

static PetscErrorCode start(const char *const *stage_names) {
  static const char *const event_names[] = {"Settle", "Gram",   "Factorise",
                                            "Whiten", "Screen", "Solve"};
  static char **argument_list = arguments;
  PetscBool running = PETSC_FALSE;
  PetscClassId class = 0;
  PetscFunctionBeginUser;
  PetscCall(PetscInitialized(&running));
  if (!running) PetscCall(PetscInitialize(&argument_count, &argument_list, NULL, NULL));
  started_here = !running;
  for (int s = 0; s < MOST_STAGES && stage_names[s]; s++)
    PetscCall(PetscLogStageRegister(stage_names[s], &stages[s]));
  PetscCall(PetscClassIdRegister("percept", &class));
  for (int e = 0; e < EVENT_COUNT; e++)
    PetscCall(PetscLogEventRegister(event_names[e], class, &events[e]));
  PetscFunctionReturn(0);
}

Status petsc_start(const char *const *stage_names) {
  if (!ready) TRY(petsc_status(start(stage_names)));
  ready = true;
  return PERCEPT_OK;
}

void petsc_finish(void) {
  if (started_here) (void)PetscFinalize();
  ready = started_here = false;
}

void petsc_enter_stage(int stage) {
  if (in_stage) (void)PetscLogStagePop();
  in_stage = ready && stage >= 0;
  if (in_stage) (void)PetscLogStagePush(stages[stage]);
}

void petsc_event_begin(Event event) {
  if (ready) (void)PetscLogEventBegin(events[event], 0, 0, 0, 0);
}

void petsc_event_end(Event event, double operations) {
  if (!ready) return;
  (void)PetscLogFlops(operations);
  (void)PetscLogEventEnd(events[event], 0, 0, 0, 0);
}
