#include "model/assets.h"

#include "base/files.h"
#include "base/random.h"
#include "base/text.h"

struct Assets {
  GHashTable *products; /* recipe and values -> Bundle */
  GHashTable *findings;
  GHashTable *lent; /* name -> PerceptFile */
  GTree *checksums; /* label -> checksum */
  GPtrArray *paths;
  GString *notes;
  Bundle *tables;
  char *cached_name;
  void *cached;
  GDestroyNotify destroy_cached;
};

static int compare_labels(const void *a, const void *b, void *unused G_GNUC_UNUSED) {
  return strcmp(a, b);
}

Assets *assets_create(void) {
  Assets *assets = g_new0(Assets, 1);
  assets->products =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)bundle_destroy);
  assets->findings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  assets->lent = g_hash_table_new(g_str_hash, g_str_equal);
  assets->checksums = g_tree_new_full(compare_labels, NULL, g_free, g_free);
  assets->paths = g_ptr_array_new_with_free_func(g_free);
  assets->notes = g_string_new(NULL);
  assets->tables = bundle_create();
  return assets;
}

void assets_destroy(Assets *assets) {
  if (!assets) return;
  assets_cache(assets, NULL, NULL, NULL);
  g_hash_table_unref(assets->products);
  g_hash_table_unref(assets->findings);
  g_hash_table_unref(assets->lent);
  g_tree_unref(assets->checksums);
  g_ptr_array_unref(assets->paths);
  g_string_free(assets->notes, TRUE);
  bundle_destroy(assets->tables);
  g_free(assets);
}

static char *product_name(const Recipe *recipe, const Parameters *parameters) {
  GString *name = g_string_new(recipe->name);
  for (int i = 0; i < parameters->count; i++)
    if (text_listed(recipe->keys, parameter_at(parameters, i)->key->name))
      g_string_append(g_string_append_c(name, '\n'), parameter_at(parameters, i)->text);
  return g_string_free(name, FALSE);
}

bool assets_has(const Assets *assets, const Recipe *recipe, const Parameters *parameters) {
  g_autofree char *name = product_name(recipe, parameters);
  return g_hash_table_contains(assets->products, name);
}

void assets_put(Assets *assets, const Recipe *recipe, const Parameters *parameters,
                Bundle *product) {
  g_hash_table_insert(assets->products, product_name(recipe, parameters), product);
}

Status assets_prepare(Assets *assets, const Recipe *recipe, const Parameters *parameters) {
  if (assets_has(assets, recipe, parameters)) return PERCEPT_OK;
  g_autoptr(Bundle) product = bundle_create();
  TRY(recipe->build(parameters, assets, product));
  assets_put(assets, recipe, parameters, g_steal_pointer(&product));
  return PERCEPT_OK;
}

const Bundle *assets_get(const Assets *assets, const Recipe *recipe, const Parameters *parameters) {
  g_autofree char *name = product_name(recipe, parameters);
  const Bundle *product = g_hash_table_lookup(assets->products, name);
  if (!product) g_error("the model did not prepare its %s", recipe->name);
  return product;
}

void assets_share(Assets *assets, MPI_Comm comm) {
  g_autoptr(Bundle) list = bundle_create();
  GHashTableIter products;
  g_hash_table_iter_init(&products, assets->products);
  for (void *name = NULL; g_hash_table_iter_next(&products, &name, NULL);)
    bundle_add_text(list, "names", name);
  comm_broadcast(comm, 0, &list);
  g_autofree const char **names = bundle_texts(list, "names", NULL);
  for (const char **name = names; *name; name++) {
    Bundle *product = comm_rank(comm) == 0 ? g_hash_table_lookup(assets->products, *name) : NULL;
    comm_broadcast(comm, 0, &product);
    if (comm_rank(comm) > 0 && g_hash_table_contains(assets->products, *name))
      bundle_destroy(product); /* what is cached may point into the one that is there */
    else if (comm_rank(comm) > 0)
      g_hash_table_insert(assets->products, g_strdup(*name), product);
  }
}

double assets_bytes(const Assets *assets) {
  double bytes = 0;
  GHashTableIter products;
  g_hash_table_iter_init(&products, assets->products);
  for (void *product = NULL; g_hash_table_iter_next(&products, NULL, &product);)
    bytes += (double)bundle_bytes(product);
  return bytes;
}

void *assets_cached(const Assets *assets, const char *name) {
  return g_strcmp0(assets->cached_name, name) == 0 ? assets->cached : NULL;
}

void assets_cache(Assets *assets, const char *name, void *data, GDestroyNotify destroy) {
  if (assets->cached) assets->destroy_cached(assets->cached);
  g_free(assets->cached_name);
  assets->cached_name = g_strdup(name);
  assets->cached = data;
  assets->destroy_cached = destroy;
}

void assets_remember(Assets *assets, const char *name, const void *data, size_t bytes) {
  g_hash_table_insert(assets->findings, g_strdup(name), g_memdup2(data, bytes));
}

const void *assets_recall(const Assets *assets, const char *name) {
  return g_hash_table_lookup(assets->findings, name);
}

void assets_record(Assets *assets, const char *label, const void *data, size_t bytes) {
  g_tree_replace(assets->checksums, g_strdelimit(g_utf8_make_valid(label, -1), "\n", ' '),
                 hash_checksum(data, bytes));
}

void assets_lend(Assets *assets, const PerceptFile *files) {
  for (const PerceptFile *file = files; file && file->name; file++)
    g_hash_table_insert(assets->lent, (char *)file->name, (void *)file);
}

const PerceptFile *assets_lent(const Assets *assets, const char *path) {
  const PerceptFile *file = g_hash_table_lookup(assets->lent, path);
  if (file || !g_str_has_prefix(path, "./")) return file;
  return g_hash_table_lookup(assets->lent, path + strlen("./"));
}

GBytes *lent_contents(const PerceptFile *file) {
  return g_string_free_to_bytes(g_string_new_len(file->data, (gssize)file->bytes));
}

Status assets_read(Assets *assets, const char *path, const char *label, GBytes **contents) {
  const PerceptFile *lent = assets_lent(assets, path);
  if (lent) {
    *contents = lent_contents(lent);
    return PERCEPT_OK;
  }
  TRY(file_read(path, contents));
  assets_record(assets, label, g_bytes_get_data(*contents, NULL), g_bytes_get_size(*contents));
  g_ptr_array_add(assets->paths, g_strdup(path));
  return PERCEPT_OK;
}

Status assets_read_text(Assets *assets, const char *path, const char *label, char **text) {
  g_autoptr(GBytes) contents = NULL;
  TRY(assets_read(assets, path, label, &contents));
  return text_decode(path, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents), text);
}

Status assets_read_encoded(Assets *assets, const char *path, const char *label, Encoding encoding,
                           char **text) {
  g_autoptr(GBytes) contents = NULL;
  TRY(assets_read(assets, path, label, &contents));
  return text_convert(path, contents, encoding, text);
}

static gboolean append_checksum(void *label, void *checksum, void *lines) {
  g_string_append_printf(lines, "%s  %s\n", (char *)checksum, (char *)label);
  return FALSE;
}

char *assets_checksums(const Assets *assets) {
  GString *lines = g_string_new(NULL);
  g_tree_foreach(assets->checksums, append_checksum, lines);
  return g_string_free(lines, FALSE);
}

const GPtrArray *assets_paths(const Assets *assets) { return assets->paths; }

void assets_note(Assets *assets, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *note = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *line = g_strconcat(note, "\n", NULL);
  if (!strstr(assets->notes->str, line)) g_string_append(assets->notes, line);
}

const char *assets_notes(const Assets *assets) { return assets->notes->str; }

Bundle *assets_tables(const Assets *assets) { return assets->tables; }
