#include "farm/siblings.h"

#include "base/files.h"
#include "study/adopt.h"

/* The part's path with `index` in place of the last number that is its own; NULL if none is. */
static char *sibling_path(Part part, int index) {
  const char *number = NULL;
  int width = 0;
  for (const char *at = part.output; *at;) {
    const int digits = (int)strspn(at, "0123456789");
    if (digits && g_ascii_strtoll(at, NULL, 10) == part.shard.index) {
      number = at;
      width = digits;
    }
    at += MAX(digits, 1);
  }
  if (!number) return NULL;
  return g_strdup_printf("%.*s%0*d%s", (int)(number - part.output), part.output,
                         number[0] == '0' ? width : 1, index, number + width);
}

/* NULL unless that file or journal is of the part `index`. One that cannot be read, perhaps because
   its job is just replacing it, counts as absent, and so does a journal without runs. */
static Results *open_sibling(Part part, int index, bool journal, const Model *model) {
  g_autofree char *output = index == part.shard.index ? NULL : sibling_path(part, index);
  if (!output) return NULL;
  g_autofree char *path = journal ? journal_path_of(output) : g_strdup(output);
  g_autoptr(Results) sibling = NULL;
  const Status status = (journal ? results_open_journal : results_open_file)(
      path, (const Model *[]){model, NULL}, &sibling);
  if (status != PERCEPT_OK || !sibling || (journal && !sibling->finished_count)) return NULL;
  g_autofree char *name = shard_name((Shard){index, part.shard.count});
  return g_str_equal(bundle_text(sibling->manifest, "shard"), name) ? g_steal_pointer(&sibling)
                                                                    : NULL;
}

char *siblings_adopt(Part part, Study *study, GPtrArray *remarks) {
  for (int index = 0; index < part.shard.count; index++)
    for (int journal = 1; journal >= 0; journal--) {
      g_autoptr(Results) sibling = open_sibling(part, index, journal, study->model);
      if (!sibling || !study_carries_on(study, sibling->study)) continue;
      study_adopt(study, sibling->study, remarks);
      return g_strdup(sibling->path);
    }
  return NULL;
}

typedef struct {
  Workspace *workspace;
  const int *dealt;
  int numbered_cells; /* of the study whose numbers the workspace has */
} Search;

/* Returns whether the sibling is of this very design, and holds only what is dealt to it. */
static bool consult(Search *search, const Results *sibling, int index, bool *wanted) {
  Workspace *workspace = search->workspace;
  const Study *study = workspace->study, *its = sibling->study;
  g_autofree int *cells = NULL;
  if (design_embed(its, study, &cells) != PERCEPT_OK ||
      manifest_check_inputs(sibling->manifest, workspace->manifest) != PERCEPT_OK)
    return false;
  if (design_cells(its) > search->numbered_cells) workspace_number_cells(workspace, sibling, cells);
  search->numbered_cells = MAX(search->numbered_cells, design_cells(its));
  bool as_dealt = design_jobs(its) == design_jobs(study);
  for (int its_job = 0; its_job < design_jobs(its); its_job++) {
    if (!sibling->finished[its_job]) continue;
    const int job = design_embedded_job(its, study, cells, its_job);
    wanted[job] = false;
    as_dealt &= search->dealt[job] == index;
  }
  return as_dealt;
}

void siblings_leave_jobs(Part part, const int *dealt, Workspace *workspace, bool *wanted) {
  const EarlierPart *own = earlier_latest(&workspace->earlier);
  Search search = {workspace, dealt, own ? design_cells(own->results->study) : 0};
  for (int index = 0; index < part.shard.count; index++)
    for (int journal = 0; journal < 2; journal++) {
      g_autoptr(Results) sibling = open_sibling(part, index, journal, workspace->study->model);
      const bool as_dealt = sibling && consult(&search, sibling, index, wanted);
      /* Nothing suggests that this array has grown, so its many parts need not all read each other.
       */
      if (as_dealt && !workspace->earlier.file.results) return;
    }
}
