#include "linalg/topology.h"

#include "base/memory.h"

static Topology *survey(MPI_Comm comm) {
  Topology *topology = g_new0(Topology, 1);
  topology->comm = comm;
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_split(host, memory_namespace(), 0, &topology->node);
  MPI_Comm_free(&host);
  const bool leads = comm_rank(topology->node) == 0;
  MPI_Comm_split(comm, leads ? 0 : MPI_UNDEFINED, 0, &topology->leaders);
  int place[] = {leads ? comm_rank(topology->leaders) : 0,
                 leads ? comm_size(topology->leaders) : 0};
  MPI_Bcast(place, 2, MPI_INT, 0, topology->node);
  topology->nodes = place[1];
  int *node_of_rank = g_new(int, comm_size(comm));
  MPI_Allgather(place, 1, MPI_INT, node_of_rank, 1, MPI_INT, comm);
  topology->node_of_rank = node_of_rank;
  return topology;
}

/* MPI calls this while the ranks free `comm` together, or as it ends. */
static int forget_survey(MPI_Comm comm, int key G_GNUC_UNUSED, void *surveyed,
                         void *context G_GNUC_UNUSED) {
  Topology *topology = surveyed;
  if (comm != MPI_COMM_WORLD) {
    if (topology_leads(topology)) MPI_Comm_free(&topology->leaders);
    MPI_Comm_free(&topology->node);
  }
  g_free((int *)topology->node_of_rank);
  g_free(topology);
  return MPI_SUCCESS;
}

Topology *topology_create(MPI_Comm comm) {
  static int key = MPI_KEYVAL_INVALID;
  if (key == MPI_KEYVAL_INVALID)
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget_survey, &key, NULL);
  Topology *surveyed = NULL;
  int found = 0;
  MPI_Comm_get_attr(comm, key, (void *)&surveyed, &found);
  if (!found) {
    surveyed = survey(comm);
    MPI_Comm_set_attr(comm, key, surveyed);
  }
  return g_memdup2(surveyed, sizeof *surveyed);
}
