#include "cli/process.h"

#include <fcntl.h>
#include <malloc.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/comm.h"
#include "base/files.h"
#include "base/memory.h"
#include "cli/command.h"
#include "linalg/blas.h"

/* The work space of the BLAS, and what MPI maps when it starts. */
static const double STARTING_BYTES = 200 * MEGABYTE;

static bool launched;
static int step_tasks = 1, step_task;

static cpu_set_t all_cores;
static bool on_one_core;

/* As it is loaded, OpenBLAS starts a thread for each core that it sees. Each maps 128 MB, and tries
   for ever if that is refused. This runs earlier, when the environment cannot yet be changed. */
static void show_one_core(void) {
  const int core = sched_getcpu();
  if (core < 0 || sched_getaffinity(0, sizeof all_cores, &all_cores) != 0) return;
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(core, &one);
  on_one_core = sched_setaffinity(0, sizeof one, &one) == 0;
}
__attribute__((used, section(".preinit_array"))) static void (*const BEFORE_LIBRARIES)(void) =
    show_one_core;

static int number_in(const char *variable, int otherwise) {
  const char *text = g_getenv(variable);
  return text ? (int)g_ascii_strtoll(text, NULL, 10) : otherwise;
}

/* A command typed into `srun --pty bash` inherits the variables of the shell's step, but is no task
   of it. A task has no terminal, or leads the terminal's session. */
static bool typed_into_a_step(void) {
  if (!g_getenv("SLURM_PTY_PORT") || getsid(0) == getpid()) return false;
  const int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);
  if (terminal >= 0) close(terminal);
  return terminal >= 0;
}

static void prepare_lone_mpi(void) {
  /* Open MPI would take these for a launcher's, and abort when it finds none. */
  g_auto(GStrv) names = g_listenv();
  for (char **name = names; *name; name++)
    if (g_regex_match_simple("^(SLURM|PMIX?)_(?!MCA_|INSTALL_)", *name, 0, 0)) g_unsetenv(*name);
  /* A lone process needs no helper daemon and no network, which take 0.2 s to probe. */
  g_setenv("OMPI_MCA_ess_singleton_isolated", "1", FALSE);
  g_setenv("OMPI_MCA_pml", "ob1", FALSE);
  g_setenv("OMPI_MCA_btl", "self", FALSE);
  g_setenv("OMPI_MCA_orte_create_session_dirs", "0", FALSE);
  g_setenv("HWLOC_COMPONENTS", "-pci,-opencl,-gl,-linuxio", FALSE);
}

/* Open MPI's drivers for Omni-Path and TrueScale take 0.2 s to load, and libfabric's loads them
   too. Ranks that lie on one host, which has no adapter for them, have no use for any. */
static void skip_absent_fabrics(void) {
  const int ranks = number_in("OMPI_COMM_WORLD_SIZE", 0);
  const bool on_one_host = ranks && ranks == number_in("OMPI_COMM_WORLD_LOCAL_SIZE", 0);
  const bool has_adapter = path_exists("/sys/class/infiniband") || path_exists("/sys/class/cxi");
  if (on_one_host && !has_adapter && !g_getenv("OMPI_MCA_pml"))
    g_setenv("OMPI_MCA_mtl", "^psm,psm2,ofi", FALSE);
}

/* As it is loaded, PETSc's SuperLU_DIST forbids malloc to map memory. A large array would then be
   copied whenever it grew, and would leave its old place resident. */
static void map_large_arrays(void) {
  enum { USUAL_MOST_MAPPINGS = 65536, LARGE_BYTES = 16 << 20 };
  (void)mallopt(M_MMAP_MAX, USUAL_MOST_MAPPINGS);
  (void)mallopt(M_MMAP_THRESHOLD, LARGE_BYTES);
}

void process_prepare(void) {
  if (on_one_core) (void)sched_setaffinity(0, sizeof all_cores, &all_cores);
  blas_set_threads(1);
  map_large_arrays();
  launched = g_getenv("OMPI_COMM_WORLD_SIZE") != NULL;
  if (!launched && !typed_into_a_step()) {
    step_tasks = number_in("SLURM_STEP_NUM_TASKS", 1);
    step_task = step_tasks > 1 ? number_in("SLURM_PROCID", 0) : 0;
    launched = g_getenv("PMIX_RANK") || (g_getenv("PMI_RANK") && number_in("PMI_SIZE", 0) != 1);
  }
  if (launched)
    skip_absent_fabrics();
  else
    prepare_lone_mpi();
}

/* While MPI starts, the process that launched this one; otherwise 0. */
static atomic_int launcher;

static void *end_if_orphaned(void *unused G_GNUC_UNUSED) {
  for (int parent = launcher; parent; parent = launcher) {
    if (getppid() != parent) _exit(PERCEPT_FAILED);
    g_usleep(G_USEC_PER_SEC / 10);
  }
  return NULL;
}

/* PMIx waits for ever if the launcher is killed while MPI starts. Later, MPI notices by itself. */
void process_join_ranks(void) {
  launcher = getppid();
  GThread *watcher = g_thread_try_new("launcher", end_if_orphaned, NULL, NULL);
  comm_start();
  launcher = 0;
  if (watcher) g_thread_unref(watcher);
}

bool process_is_launched(void) { return launched; }

Status process_reserve_memory(void) {
  const double left = memory_mappable();
  ENSURE(left >= STARTING_BYTES,
         "`ulimit -v` leaves %.0f MB of memory, but starting takes %.0f MB; raise it, or use a "
         "compute node",
         left / MEGABYTE, STARTING_BYTES / MEGABYTE);
  if (left < G_MAXDOUBLE) blas_map_work_space();
  return PERCEPT_OK;
}

Status process_check_joined(void) {
  REQUIRE(step_tasks <= 1 || (launched && comm_size(MPI_COMM_WORLD) > 1),
          "srun started %d lone copies, which MPI cannot join; use `srun --mpi=pmix` or mpirun",
          step_tasks);
  return PERCEPT_OK;
}

bool process_speaks(void) { return step_task == 0 && is_first_rank(); }
