/* The factors are known only after the last file, so each cell of each file is first kept as a
   part, with everything that could tell it from another. */
#include "analysis/runs/pooling.h"

#define INPUTS_FACTOR "input_files"
#define REVISION_FACTOR "revision"

typedef struct {
  Cell *cell;
  const char *path, *seed;
  GPtrArray *levels; /* for each trait; texts of the pool, so equal ones are the same pointer */
} Part;

/* Files whose inputs do not contradict each other. */
typedef struct {
  const char *path;      /* of the first */
  GHashTable *checksums; /* by the input's label */
} InputSet;

/* A key, a further column of a design, the input set or the revision. */
typedef struct {
  const char *name;
  bool varied;  /* by some study */
  bool neutral; /* otherwise its levels may be pooled */
} Trait;

struct Pool {
  FILE *notes;
  GStringChunk *texts;
  GArray *traits, *parts, *input_sets;
  TextIndex *trait_of, *run_ids;
  const Results *results;
  guint first_part; /* of the current file, which has one for each cell */
};

static void part_clear(void *part) {
  cell_destroy(((Part *)part)->cell);
  g_ptr_array_unref(((Part *)part)->levels);
}

static void input_set_clear(void *set) { g_hash_table_unref(((InputSet *)set)->checksums); }

Pool *pool_create(FILE *notes) {
  Pool *self = g_new(Pool, 1);
  *self = (Pool){.notes = notes,
                 .texts = g_string_chunk_new(1 << 12),
                 .traits = g_array_new(FALSE, FALSE, sizeof(Trait)),
                 .parts = g_array_new(FALSE, FALSE, sizeof(Part)),
                 .input_sets = g_array_new(FALSE, FALSE, sizeof(InputSet)),
                 .trait_of = text_index_create(),
                 .run_ids = text_index_create()};
  g_array_set_clear_func(self->parts, part_clear);
  g_array_set_clear_func(self->input_sets, input_set_clear);
  return self;
}

void pool_destroy(Pool *self) {
  if (!self) return;
  g_array_unref(self->traits);
  g_array_unref(self->parts);
  g_array_unref(self->input_sets);
  text_index_destroy(self->trait_of);
  text_index_destroy(self->run_ids);
  g_string_chunk_free(self->texts);
  g_free(self);
}

static char *keep(Pool *self, const char *text) {
  return g_string_chunk_insert_const(self->texts, text);
}

static Part *part_at(const Pool *self, guint part) {
  return &g_array_index(self->parts, Part, part);
}

static const char *level_of(const Part *part, guint trait) {
  return trait < part->levels->len ? part->levels->pdata[trait] : NULL;
}

static void set_level(Pool *self, Part *part, Trait trait, const char *level) {
  const guint number = text_index_add(self->trait_of, trait.name);
  if (number == self->traits->len) {
    trait.name = keep(self, trait.name);
    g_array_append_val(self->traits, trait);
  }
  g_array_index(self->traits, Trait, number).varied |= trait.varied;
  if (part->levels->len <= number) g_ptr_array_set_size(part->levels, (int)number + 1);
  part->levels->pdata[number] = keep(self, level);
}

/* The label of an input that both know and that differs, or NULL. */
static const char *contradiction(GHashTable *known, GHashTable *checksums) {
  GHashTableIter inputs;
  g_hash_table_iter_init(&inputs, checksums);
  for (void *label = NULL, *checksum = NULL; g_hash_table_iter_next(&inputs, &label, &checksum);)
    if (g_hash_table_contains(known, label) && g_hash_table_lookup(known, label) != checksum)
      return label;
  return NULL;
}

static void add_checksum(void *label, void *checksum, void *known) {
  g_hash_table_insert(known, label, checksum);
}

/* The first file of the set whose inputs the results share. */
static const char *join_input_set(Pool *self, const Results *results) {
  g_autoptr(GHashTable) checksums = g_hash_table_new(NULL, NULL);
  g_auto(GStrv) lines = g_strsplit(bundle_text(results->manifest, "input_checksums"), "\n", -1);
  for (char **line = lines; *line; line++) {
    g_auto(GStrv) fields = g_strsplit(*line, "  ", 2);
    if (fields[0] && fields[1])
      g_hash_table_insert(checksums, keep(self, fields[1]), keep(self, fields[0]));
  }
  for (guint s = 0; s < self->input_sets->len; s++) {
    const InputSet *set = &g_array_index(self->input_sets, InputSet, s);
    if (contradiction(set->checksums, checksums)) continue;
    g_hash_table_foreach(checksums, add_checksum, set->checksums);
    return set->path;
  }
  if (self->input_sets->len) {
    const InputSet *first = &g_array_index(self->input_sets, InputSet, 0);
    fprintf(self->notes, "The input %s differs between %s and %s, so their runs are not pooled.\n",
            contradiction(first->checksums, checksums), first->path, results->path);
  }
  const InputSet set = {keep(self, results->path), g_hash_table_ref(checksums)};
  g_array_append_val(self->input_sets, set);
  return set.path;
}

static void add_part(Pool *self, int cell, const char *inputs) {
  const Study *study = self->results->study;
  const Parameters parameters = design_parameters(study, cell);
  Part part = {.cell = cell_create(),
               .path = keep(self, self->results->path),
               .seed = keep(self, parameter_text(&parameters, "seed")),
               .levels = g_ptr_array_new()};
  g_autoptr(GPtrArray) columns = design_columns(study, cell);
  for (guint c = 0; c < columns->len; c += 2)
    set_level(self, &part, (Trait){.name = columns->pdata[c], .varied = true},
              columns->pdata[c + 1]);
  for (int k = 0; k < parameters.count; k++) {
    const Key *key = parameter_at(&parameters, k)->key;
    const bool sampling = g_str_equal(key->name, "runs") || g_str_equal(key->name, "seed");
    set_level(self, &part, (Trait){.name = key->name, .neutral = sampling || key->storage},
              parameter_at(&parameters, k)->text);
  }
  set_level(self, &part, (Trait){.name = INPUTS_FACTOR}, inputs);
  g_autofree char *revision = g_strdup_printf("%d", self->results->revision);
  set_level(self, &part, (Trait){.name = REVISION_FACTOR}, revision);
  g_array_append_val(self->parts, part);
}

void pool_begin_file(Pool *self, const Results *results) {
  self->results = results;
  self->first_part = self->parts->len;
  const char *inputs = join_input_set(self, results);
  for (int cell = 0; cell < design_cells(results->study); cell++) add_part(self, cell, inputs);
}

Cell *pool_cell(Pool *self, int job, RunName *name) {
  const int runs = design_runs(self->results->study), cell = job / runs;
  g_autofree char *id =
      g_strdup_printf("%s %d", part_at(self, self->first_part + cell)->seed, job % runs);
  *name = (RunName){text_index_add(self->run_ids, id), job % runs};
  return part_at(self, self->first_part + cell)->cell;
}

static bool differs(const Pool *self, guint trait) {
  for (guint p = 1; p < self->parts->len; p++)
    if (level_of(part_at(self, p), trait) != level_of(part_at(self, 0), trait)) return true;
  return false;
}

/* The traits that the studies vary, and then those that differ between them. */
static GArray *find_factors(const Pool *self) {
  GArray *factors = g_array_new(FALSE, FALSE, sizeof(guint));
  for (int varied = 1; varied >= 0; varied--)
    for (guint t = 0; t < self->traits->len; t++) {
      const Trait *trait = &g_array_index(self->traits, Trait, t);
      if (trait->varied == varied && (varied || (!trait->neutral && differs(self, t))))
        g_array_append_val(factors, t);
    }
  return factors;
}

/* Also gives the cell's identity. That leaves out the setting, which two studies may number
   differently. */
static GStrv levels_of(const Pool *self, const Part *part, const GArray *factors, char **identity) {
  GStrv levels = g_new0(char *, factors->len + 1);
  GString *joined = g_string_new(NULL);
  for (guint f = 0; f < factors->len; f++) {
    const guint trait = g_array_index(factors, guint, f);
    const char *level = level_of(part, trait);
    levels[f] = g_strdup(level ? level : "");
    if (!g_str_equal(g_array_index(self->traits, Trait, trait).name, SETTING_COLUMN))
      g_string_append_printf(joined, "%s\n", levels[f]);
  }
  *identity = g_string_free(joined, FALSE);
  return levels;
}

/* `holders` maps each run of each cell to the file that gave it. */
static Status check_new(GHashTable *holders, int cell, const Part *part) {
  for (int run = 0; run < cell_runs(part->cell); run++) {
    const RunName name = cell_run_name(part->cell, run);
    g_autofree char *place = g_strdup_printf("%d %d", cell, name.id);
    const char *other = g_hash_table_lookup(holders, place);
    REQUIRE(!other,
            "%s and %s both hold run %d of a cell with seed %s; the same network would be paired "
            "with itself",
            other, part->path, name.number, part->seed);
    g_hash_table_insert(holders, g_steal_pointer(&place), (char *)part->path);
  }
  return PERCEPT_OK;
}

Status pool_finish(Pool *self, Ensemble *ensemble) {
  g_autoptr(GArray) factors = find_factors(self);
  for (guint f = 0; f < factors->len; f++) {
    const guint trait = g_array_index(factors, guint, f);
    g_ptr_array_add(ensemble->factors, g_strdup(g_array_index(self->traits, Trait, trait).name));
  }
  g_autoptr(TextIndex) cell_of = text_index_create();
  g_autoptr(GHashTable) holders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint p = 0; p < self->parts->len; p++) {
    Part *part = part_at(self, p);
    g_autofree char *identity = NULL;
    part->cell->levels = levels_of(self, part, factors, &identity);
    const int cell = text_index_add(cell_of, identity);
    TRY(check_new(holders, cell, part));
    if (cell == cell_count(ensemble)) {
      g_ptr_array_add(ensemble->cells, g_steal_pointer(&part->cell));
      continue;
    }
    cell_absorb(cell_at(ensemble, cell), part->cell);
    g_clear_pointer(&part->cell, cell_destroy);
  }
  return PERCEPT_OK;
}
