/* Reads a study from YAML. */
#include <yaml.h>

#include "base/text.h"
#include "study/settings.h"

enum { LONGEST_STUDY = 1 << 20, DEEPEST_NESTING = 8 };

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_document_t, yaml_document_delete)

/* Where a key may stand. */
typedef enum { FIXED, VARIED, LISTED, SAMPLED, PART_COUNT } Part;
static const char *const PART_NAMES[] = {
    [VARIED] = "vary", [LISTED] = "settings", [SAMPLED] = "sample"};

typedef struct {
  yaml_document_t *document;
  const char *name, *folder;
  size_t longest; /* bytes of a key's levels, which aliases could blow up */
  Study *study;
  bool (*given)[PART_COUNT]; /* for each key */
} Reader;

static const yaml_node_t *node_at(const Reader *reader, int index) {
  return yaml_document_get_node(reader->document, index);
}

static const char *scalar(const yaml_node_t *node) {
  return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

static size_t line_of(const yaml_node_t *node) { return node->start_mark.line + 1; }

/* A scalar, or for a list key a sequence of them. */
static Status value_text(const Reader *reader, const Key *key, const yaml_node_t *node,
                         GPtrArray *texts) {
  g_autoptr(GString) text = g_string_new(scalar(node));
  if (node->type != YAML_SCALAR_NODE) {
    REQUIRE(node->type == YAML_SEQUENCE_NODE && key->type == KEY_LIST,
            "%s takes one value; to compare several, list them under 'vary'", key->name);
    for (const int *item = node->data.sequence.items.start; item < node->data.sequence.items.top;
         item++) {
      const char *name = scalar(node_at(reader, *item));
      REQUIRE(name[0] && text->len < LONGEST_STUDY, "%s must be a list of names", key->name);
      list_append(text, name);
    }
  }
  g_ptr_array_add(texts, g_strdup(text->str));
  return PERCEPT_OK;
}

static bool is_named(const Reader *reader, const yaml_node_pair_t *pair, const char *name) {
  return g_ascii_strcasecmp(scalar(node_at(reader, pair->key)), name) == 0;
}

/* Ends the texts with NULL. */
static Status level_texts(const Reader *reader, const Key *key, const yaml_node_t *node,
                          GPtrArray *texts) {
  REQUIRE(node->type == YAML_SEQUENCE_NODE, "the levels of %s must be a list, such as [a, b]",
          key->name);
  size_t bytes = 0;
  for (const int *item = node->data.sequence.items.start; item < node->data.sequence.items.top;
       item++) {
    TRY(value_text(reader, key, node_at(reader, *item), texts));
    bytes += strlen(texts->pdata[texts->len - 1]);
    REQUIRE(bytes <= reader->longest, "the levels of %s are too long", key->name);
  }
  REQUIRE(texts->len, "%s has no levels", key->name);
  g_ptr_array_add(texts, NULL);
  return PERCEPT_OK;
}

static Status read_range(const Reader *reader, const yaml_node_t *node, SampleAxis *axis) {
  const char *const names[] = {"from", "to", "scale"};
  const char *texts[G_N_ELEMENTS(names)] = {NULL};
  for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
       pair < node->data.mapping.pairs.top; pair++) {
    size_t n = 0;
    while (n < G_N_ELEMENTS(names) && !is_named(reader, pair, names[n])) n++;
    REQUIRE(n < G_N_ELEMENTS(names) && !texts[n],
            "a range has 'from', 'to' and 'scale', each once, but here is '%s'",
            scalar(node_at(reader, pair->key)));
    texts[n] = scalar(node_at(reader, pair->value));
  }
  return sample_axis_set_range(axis, texts[0], texts[1], texts[2]);
}

static Status read_axis(const Reader *reader, int index, const yaml_node_t *node, Source source) {
  const Key *key = study_key(reader->study, index);
  g_autoptr(SampleAxis) axis = sample_axis_create(key, source.origin, source.folder);
  g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
  REQUIRE(node->type != YAML_SCALAR_NODE,
          "%s is sampled from a list, such as [a, b], or a range, such as {from: 1, to: 9}",
          key->name);
  TRY(node->type == YAML_MAPPING_NODE ? read_range(reader, node, axis)
                                      : level_texts(reader, key, node, texts));
  for (guint i = 0; i + 1 < texts->len; i++)
    TRY(study_add_level(axis->choices, key, texts->pdata[i], source));
  return settings_add_axis(reader->study, index, g_steal_pointer(&axis));
}

static Status read_key(Reader *reader, const yaml_node_pair_t *pair, Part part) {
  const yaml_node_t *name = node_at(reader, pair->key), *node = node_at(reader, pair->value);
  g_autofree char *origin = g_strdup_printf("%s:%zu", reader->name, line_of(name));
  const Source source = {origin, reader->folder};
  if (part == FIXED && settings_take_key(scalar(name))) {
    REQUIRE(node->type == YAML_SCALAR_NODE,
            "%s takes one value; settings may also be lines such as 'key: [a, b]'", scalar(name));
    return study_set(reader->study, scalar(name), scalar(node), source);
  }
  int index = 0;
  TRY(study_find_key(reader->study, scalar(name), &index));
  const Key *key = study_key(reader->study, index);
  REQUIRE(!reader->given[index][part], "%s is given twice", key->name);
  reader->given[index][part] = true;
  if (part == SAMPLED) return read_axis(reader, index, node, source);
  if (part == FIXED && reader->given[index][VARIED])
    return PERCEPT_OK; /* `vary` wins, wherever it stands */
  g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(g_free);
  TRY((part == FIXED ? value_text : level_texts)(reader, key, node, list));
  const char *const *texts = (const char *const *)list->pdata;
  if (part == FIXED) return study_set(reader->study, key->name, texts[0], source);
  if (part == LISTED) return settings_add_column(reader->study, index, texts, source);
  return study_vary(reader->study, key->name, texts, source);
}

/* The part that a line of the study begins, or FIXED. */
static Part part_begun_by(const Reader *reader, const yaml_node_pair_t *pair) {
  Part part = SAMPLED;
  while (part > FIXED && !is_named(reader, pair, PART_NAMES[part])) part--;
  const bool names_table =
      part == LISTED && node_at(reader, pair->value)->type != YAML_MAPPING_NODE;
  return names_table ? FIXED : part;
}

static Status read_mapping(Reader *reader, const yaml_node_t *mapping, Part part) {
  if (mapping->type == YAML_SCALAR_NODE && !scalar(mapping)[0]) return PERCEPT_OK;
  REQUIRE(mapping->type == YAML_MAPPING_NODE,
          "%s:%zu: '%s' must hold indented lines such as 'key: [a, b]'", reader->name,
          line_of(mapping), PART_NAMES[part]);
  for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
       pair < mapping->data.mapping.pairs.top; pair++) {
    const Part begun = part == FIXED ? part_begun_by(reader, pair) : FIXED;
    if (begun != FIXED)
      TRY(read_mapping(reader, node_at(reader, pair->value), begun));
    else if (part != FIXED || !is_named(reader, pair, "model"))
      TRY_AT(read_key(reader, pair, part), "%s:%zu: ", reader->name,
             line_of(node_at(reader, pair->key)));
  }
  return PERCEPT_OK;
}

static Status find_model(const Reader *reader, const yaml_node_t *root, const Model *const *models,
                         const Model **model) {
  g_autoptr(GString) known = g_string_new(NULL);
  for (const Model *const *m = models; *m; m++)
    g_string_append_printf(known, "%s%s", known->len ? " or " : "", (*m)->name);
  for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
       pair < root->data.mapping.pairs.top; pair++) {
    if (!is_named(reader, pair, "model")) continue;
    const yaml_node_t *node = node_at(reader, pair->value);
    REQUIRE(!*model, "%s:%zu: model is given twice", reader->name, line_of(node));
    for (const Model *const *m = models; *m; m++)
      if (g_ascii_strcasecmp((*m)->name, scalar(node)) == 0) *model = *m;
    REQUIRE(*model, "%s:%zu: model must be %s, not '%s'", reader->name, line_of(node), known->str,
            scalar(node));
  }
  REQUIRE(*model, "%s: the key 'model' is missing; it must be %s", reader->name, known->str);
  return PERCEPT_OK;
}

static void start_parser(yaml_parser_t *parser, const char *yaml) {
  yaml_parser_initialize(parser);
  yaml_parser_set_input_string(parser, (const unsigned char *)yaml, strlen(yaml));
}

/* Finds syntax errors, and nesting so deep that loading would take quadratic time. */
static Status check_syntax(const char *yaml, const char *name) {
  g_auto(yaml_parser_t) parser;
  start_parser(&parser, yaml);
  for (int depth = 0, documents = 0;;) {
    yaml_event_t event;
    if (!yaml_parser_parse(&parser, &event)) {
      const bool tab = parser.buffer.pointer && *parser.buffer.pointer == '\t';
      return BAD_INPUT("%s:%zu: %s", name, parser.problem_mark.line + 1,
                       tab ? "YAML is indented with spaces, not tabs" : parser.problem);
    }
    const yaml_event_type_t type = event.type;
    const size_t line = event.start_mark.line + 1;
    yaml_event_delete(&event);
    if (type == YAML_STREAM_END_EVENT) return PERCEPT_OK;
    documents += depth == 0 && type == YAML_MAPPING_START_EVENT;
    depth += type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT;
    depth -= type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT;
    REQUIRE(depth <= DEEPEST_NESTING, "%s:%zu: lists are nested too deeply", name, line);
    REQUIRE(documents <= 1, "%s:%zu: a file holds one study, but a second starts here", name, line);
  }
}

static Status parse(const char *yaml, const char *name, const char *folder,
                    const Model *const *models, Study **study) {
  TRY(check_syntax(yaml, name));
  g_auto(yaml_parser_t) parser;
  start_parser(&parser, yaml);
  g_auto(yaml_document_t) document = {0};
  REQUIRE(yaml_parser_load(&parser, &document), "%s:%zu: %s", name, parser.problem_mark.line + 1,
          parser.problem);
  const yaml_node_t *root = yaml_document_get_root_node(&document);
  REQUIRE(root && root->type == YAML_MAPPING_NODE,
          "%s:1: a study is lines of 'key: value', starting with 'model'", name);
  Reader reader = {.document = &document,
                   .name = name,
                   .folder = folder,
                   .longest = MAX(LONGEST_STUDY, strlen(yaml))};
  const Model *model = NULL;
  TRY(find_model(&reader, root, models, &model));
  reader.study = study_create(model);
  *study = reader.study;
  g_autofree void *given = g_malloc0_n(reader.study->key_count, sizeof *reader.given);
  reader.given = given;
  return read_mapping(&reader, root, FIXED);
}

Status study_parse(const char *yaml, const char *name, const char *folder,
                   const Model *const *models, Study **study) {
  REQUIRE(strlen(yaml) <= LONGEST_STUDY, "%s: larger than the limit of 1 MB for a study", name);
  const Status status = parse(yaml, name, folder, models, study);
  const char *space = strstr(yaml, "\u00a0"); /* as pasted from a web page */
  if (status == PERCEPT_OK || !space) return status;
  return BAD_INPUT("%s (line %d has a no-break space, which is no space to YAML)", error_message(),
                   text_line_at(yaml, space));
}

static bool is_file_or_other_choice(const Value *value) {
  if (value->key->type == KEY_CHOICE) return !g_str_equal(value->text, value->key->fallback);
  return value_is_file(value);
}

Status study_restore(const char *yaml, const char *name, const Model *const *models,
                     Study **study) {
  g_autoptr(Study) parsed = NULL;
  TRY(parse(yaml, name, NULL, models, &parsed));
  REQUIRE(!settings_name_a_table(parsed), "%s has been edited: it names a table of settings", name);
  TRY(study_resolve(parsed, study));
  for (int index = 0; index < (*study)->key_count; index++) {
    const Key *key = study_key(*study, index);
    if ((*study)->keys[index].stated) continue;
    if (key->matters_with && !study_any_level(*study, key->matters_with, is_file_or_other_choice))
      continue;
    const char *was = key->earlier ? key->earlier : key->default_in_1_1;
    if (was) TRY(study_set(*study, key->name, was, (Source){0}));
    (*study)->keys[index].stated = false;
  }
  return PERCEPT_OK;
}
