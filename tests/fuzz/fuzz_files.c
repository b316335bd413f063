/* The readers that take a path: journals, human data, other simulators' tables and TIMIT. */
#include "analysis/people/times.h"
#include "analysis/runs/sources.h"
#include "api/registry.h"
#include "input_file.h"
#include "lexicon/readers.h"

static void read_as_timit(const char *path) {
  static GPtrArray *paths;
  static char *folder;
  if (!paths) {
    paths = g_ptr_array_new();
    folder = g_dir_make_tmp("percept-fuzz-XXXXXX", NULL);
    g_ptr_array_add(paths, g_build_filename(folder, "sx1.phn", NULL));
    g_ptr_array_add(paths, g_build_filename(folder, "sx1.wrd", NULL));
    for (guint i = 0; i < paths->len; i++)
      if (symlink(path, paths->pdata[i]) != 0) g_error("cannot link in %s", folder);
  }
  g_autoptr(Lexicon) lexicon = lexicon_create();
  g_autoptr(Assets) assets = assets_create();
  lexicon->options.timit_split = "all";
  lexicon->options.timit_sa = true;
  read_timit(&(Corpus){lexicon, assets, folder, "corpus", paths});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autofree char *path = input_file(data, size);
  g_autoptr(Results) journal = NULL;
  g_autoptr(PeopleTimes) human = NULL;
  g_autoptr(Ensemble) ensemble = ensemble_create(NULL, TRANSFORM_NONE);
  results_open_journal(path, MODELS, &journal);
  bundle_destroy(bundle_unpack(data, size));
  const HumanOptions options = {.path = path};
  g_autofree char *text = NULL;
  if (people_read_text(&options, path, &text) == PERCEPT_OK)
    people_times_parse(&options, text, (TimesWanted){0}, &human);
  ensemble_read_tables(ensemble,
                       &(Sources){.paths = (const char *[]){path, NULL}, .models = MODELS});
  read_as_timit(path);
  return 0;
}
