/* A program with MPI of its own, which uses the shared library on each half of its ranks. It prints
   what it finds for tests/e2e/test_library.py. */
#include <cblas.h>
#include <percept/communicator.h>
#include <percept/percept.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void require(bool holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "%s: %s\n", what, percept_error_message());
  MPI_Abort(MPI_COMM_WORLD, 1);
}
#define CHECK(call) require((call) == PERCEPT_OK, #call)

static size_t environment_bytes(void) {
  size_t bytes = 0;
  for (char **variable = environ; *variable; variable++) bytes += strlen(*variable);
  return bytes;
}

static void list_variables(const char *path, FILE *out) {
  PerceptResults *results = NULL;
  const PerceptVariable *variables = NULL;
  const char *const *texts = NULL;
  size_t count = 0, length = 0;
  CHECK(percept_results_open(path, &results));
  CHECK(percept_results_variables(results, &variables, &count));
  for (const PerceptVariable *variable = variables; variable < variables + count; variable++) {
    fprintf(out, "%s", variable->name);
    for (int d = 0; d < variable->dimension_count; d++)
      fprintf(out, " %s=%zu", variable->dimensions[d], variable->lengths[d]);
    fputc('\n', out);
  }
  CHECK(percept_results_labels(results, "test_noise", &texts, &length));
  fprintf(out, "levels %s %s\n", texts[0], texts[length - 1]);
  CHECK(percept_results_read_text(results, "word", &texts, &length));
  fprintf(out, "words %s %zu\n", texts[0], length);
  percept_results_destroy(&results);
}

static void experiment(MPI_Comm comm, const char *yaml, int half, FILE *out) {
  char seed[16], output[32], model_path[32];
  snprintf(seed, sizeof seed, "%d", half + 1);
  snprintf(output, sizeof output, "half%d.nc", half);
  snprintf(model_path, sizeof model_path, "model%d.nc", half);
  CHECK(percept_start_on(comm));
  PerceptStudy *study = NULL;
  CHECK(percept_study_parse(yaml, NULL, &study));
  CHECK(percept_study_set(study, "seed", seed));
  PerceptRunOptions options = percept_run_options(output);
  options.model_path = model_path;
  options.overwrite = true;
  CHECK(percept_run(study, &options));
  percept_study_destroy(&study);
  if (out) list_variables(output, out);

  PerceptModel *model = NULL;
  CHECK(percept_model_open(model_path, &model));
  require(percept_model_present(model, &(PerceptDecodeOptions){.trials = "absent.csv"}, out) ==
              PERCEPT_BAD_INPUT,
          "a missing table");
  for (int again = 0; again < 2; again++)
    CHECK(percept_model_present(model, &(PerceptDecodeOptions){.trials = "trials.csv", .csv = true},
                                out));
  percept_model_destroy(&model);
  percept_finish();
}

int main(int count, char **words) {
  MPI_Init(&count, &words);
  int rank = 0, inner_rank = 0;
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
  MPI_Comm_rank(half, &inner_rank);
  openblas_set_num_threads(2);
  const int threads = openblas_get_num_threads();
  const size_t bytes = environment_bytes();
  struct sigaction before, after;
  sigaction(SIGTERM, NULL, &before);

  FILE *out = inner_rank ? NULL : fopen(rank ? "half1.txt" : "half0.txt", "w");
  experiment(half, words[1], rank % 2, out);
  experiment(half, words[1], rank % 2, out);
  if (out) fclose(out);

  sigaction(SIGTERM, NULL, &after);
  require(openblas_get_num_threads() == threads, "the BLAS's threads changed");
  require(environment_bytes() == bytes, "the environment changed");
  require(before.sa_handler == after.sa_handler, "a signal's handler changed");
  return MPI_Finalize();
}
