#include "base/bundle.h"

/* Packed, each array is: its name with terminator, a 64-bit byte count, the bytes. */
typedef struct {
  char *name;
  GString *data;
} Array;

struct Bundle {
  GArray *arrays;
};

static void array_clear(void *element) {
  Array *array = element;
  g_free(array->name);
  g_string_free(array->data, TRUE);
}

Bundle *bundle_create(void) {
  Bundle *bundle = g_new(Bundle, 1);
  bundle->arrays = g_array_new(FALSE, FALSE, sizeof(Array));
  g_array_set_clear_func(bundle->arrays, array_clear);
  return bundle;
}

void bundle_destroy(Bundle *bundle) {
  if (!bundle) return;
  g_array_unref(bundle->arrays);
  g_free(bundle);
}

/* From the end, where the arrays that are being filled lie. */
static GString *find(const Bundle *bundle, const char *name) {
  for (guint i = bundle->arrays->len; i-- > 0;) {
    const Array *array = &g_array_index(bundle->arrays, Array, i);
    if (g_str_equal(array->name, name)) return array->data;
  }
  return NULL;
}

void bundle_add(Bundle *bundle, const char *name, const void *data, size_t bytes) {
  GString *stored = find(bundle, name);
  if (!stored) {
    stored = g_string_new(NULL);
    const Array array = {g_strdup(name), stored};
    g_array_append_vals(bundle->arrays, &array, 1);
  }
  if (bytes) g_string_append_len(stored, data, (gssize)bytes);
}

void bundle_add_int(Bundle *bundle, const char *name, int value) {
  bundle_add(bundle, name, &value, sizeof value);
}

void bundle_add_float(Bundle *bundle, const char *name, float value) {
  bundle_add(bundle, name, &value, sizeof value);
}

void bundle_add_double(Bundle *bundle, const char *name, double value) {
  bundle_add(bundle, name, &value, sizeof value);
}

void bundle_add_text(Bundle *bundle, const char *name, const char *text) {
  bundle_add(bundle, name, text, strlen(text) + 1);
}

const void *bundle_get(const Bundle *bundle, const char *name, size_t *bytes) {
  const GString *data = find(bundle, name);
  if (bytes) *bytes = data ? data->len : 0;
  return data ? data->str : NULL;
}

size_t bundle_count(const Bundle *bundle, const char *name, size_t element_bytes) {
  const GString *data = find(bundle, name);
  return data ? data->len / element_bytes : 0;
}

int bundle_int(const Bundle *bundle, const char *name) {
  size_t bytes = 0;
  const int *values = bundle_get(bundle, name, &bytes);
  return bytes >= sizeof(int) ? values[0] : 0;
}

const char *bundle_text(const Bundle *bundle, const char *name) {
  const char *text = bundle_get(bundle, name, NULL);
  return text ? text : "";
}

const char **bundle_texts(const Bundle *bundle, const char *name, size_t *count) {
  size_t bytes = 0;
  const char *data = bundle_get(bundle, name, &bytes);
  GPtrArray *texts = g_ptr_array_new();
  for (size_t at = 0; at < bytes; at += strlen(data + at) + 1)
    g_ptr_array_add(texts, (void *)(data + at));
  if (count) *count = texts->len;
  g_ptr_array_add(texts, NULL);
  return (const char **)g_ptr_array_free(texts, FALSE);
}

const char *bundle_name(const Bundle *bundle, int index) {
  return (guint)index < bundle->arrays->len ? g_array_index(bundle->arrays, Array, index).name
                                            : NULL;
}

void bundle_add_all(Bundle *bundle, const Bundle *other) {
  for (guint i = 0; i < other->arrays->len; i++) {
    const Array *array = &g_array_index(other->arrays, Array, i);
    bundle_add(bundle, array->name, array->data->str, array->data->len);
  }
}

void bundle_remove(Bundle *bundle, const char *name) {
  for (guint i = 0; i < bundle->arrays->len; i++)
    if (g_str_equal(g_array_index(bundle->arrays, Array, i).name, name)) {
      g_array_remove_index(bundle->arrays, i);
      return;
    }
}

void bundle_set_text(Bundle *bundle, const char *name, const char *text) {
  bundle_remove(bundle, name);
  bundle_add_text(bundle, name, text);
}

size_t bundle_bytes(const Bundle *bundle) {
  size_t bytes = 0;
  for (guint i = 0; i < bundle->arrays->len; i++)
    bytes += g_array_index(bundle->arrays, Array, i).data->len;
  return bytes;
}

GBytes *bundle_pack(const Bundle *bundle) {
  enum { USUAL_HEADING = 64 };
  GString *packed =
      g_string_sized_new(bundle_bytes(bundle) + (size_t)USUAL_HEADING * bundle->arrays->len);
  for (guint i = 0; i < bundle->arrays->len; i++) {
    const Array *array = &g_array_index(bundle->arrays, Array, i);
    const uint64_t bytes = array->data->len;
    g_string_append_len(packed, array->name, (gssize)strlen(array->name) + 1);
    g_string_append_len(packed, (const char *)&bytes, sizeof bytes);
    g_string_append_len(packed, array->data->str, (gssize)bytes);
  }
  return g_string_free_to_bytes(packed);
}

Bundle *bundle_unpack(const void *data, size_t bytes) {
  g_autoptr(Bundle) bundle = bundle_create();
  for (size_t at = 0; at < bytes;) {
    const char *name = (const char *)data + at;
    uint64_t length = 0;
    at += strnlen(name, bytes - at) + 1 + sizeof length;
    if (at > bytes) return NULL;
    memcpy(&length, (const char *)data + at - sizeof length, sizeof length);
    if (length > bytes - at) return NULL;
    bundle_add(bundle, name, (const char *)data + at, length);
    at += length;
  }
  return g_steal_pointer(&bundle);
}
