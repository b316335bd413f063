/* A model's study keys, and the values that they have in one cell of a design. */
#pragma once

#include "base/text.h"

typedef enum { KEY_INTEGER, KEY_REAL, KEY_CHOICE, KEY_TEXT, KEY_PATH, KEY_LIST } KeyType;

typedef struct Parameters Parameters;
typedef struct Assets Assets;

typedef struct {
  const char *name;
  KeyType type;
  const char *fallback;
  double least, most; /* for numbers */
  /* Space-separated: the choices, or the words that may stand for a number or a path. */
  const char *words;
  const char *help;
  bool fixed;           /* cannot be a factor */
  bool test;            /* affects only how a trained network is tested */
  bool shapes_training; /* a test key of which a study's training takes notice all the same */
  bool storage; /* affects only which results are kept, so studies that differ in it may pool */
  /* What a study that was stored before the key existed did, if not what `fallback` does. */
  const char *earlier;
  /* Space-separated, for a key that matters only if one of these keys names a file, or makes a
     choice other than its default. A stored study in which none did needs no `earlier`. */
  const char *matters_with;
  /* Its default in releases 1.0.0 and 1.1.0, where that is not the next release's. Their files do
     not list the keys that a study stated, so any other value counts as stated. */
  const char *default_in_1_0, *default_in_1_1;
  /* Its default instead, in a study where any of the space-separated keys is other than "none". */
  const char *implied, *implied_by;
  /* Optional: its default instead, as the inputs of a study's first cell give it; or NULL. */
  char *(*found)(const Parameters *parameters);
  /* Optional: why the key has no effect in a prepared cell, such as "the decoder is not delta", or
     NULL if it has one. */
  const char *(*idle)(const Parameters *parameters, const Assets *assets);
} Key;

typedef struct {
  const Key *key;
  char *text;     /* in canonical form */
  double number;  /* NaN unless it is one */
  char *folder;   /* what a relative path starts from; NULL for the working directory */
  char *origin;   /* "study.yaml:3" or "--set", for messages; NULL for a default */
  char *moved_to; /* where the file is now, if `text` is the path that a stored study gave it */
} Value;

Status value_parse(const Key *key, const char *text, const char *folder, const char *origin,
                   Value **value);
/* Values are shared, and go when each holder has destroyed them. */
static inline Value *value_ref(const Value *value) { return g_rc_box_acquire((Value *)value); }
void value_destroy(Value *value);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Value, value_destroy)
/* What a key accepts: briefly, as "1 to 3", and in words that can stand in a sentence. */
char *key_values(const Key *key);
char *key_describe(const Key *key);

/* A key as a study has it. */
typedef struct {
  const Key *key;
  GPtrArray *levels; /* of Value; never changed, so studies may share them */
  int stride;        /* how many cells in a row have the same level */
  bool stated;
  bool overridden;  /* stated after the study file was read */
  bool in_settings; /* it has a level for each setting */
} StudyKey;

/* One cell of a study, which must outlive it. */
struct Parameters {
  int count, cell;
  const StudyKey *keys;
  const Value *replacement; /* for one key's value; or NULL */
};

/* Asking for a key that the model lacks is a bug, and aborts. */
const Value *parameter(const Parameters *parameters, const char *name);
/* NULL in that case. */
const Value *parameter_if_any(const Parameters *parameters, const char *name);
/* Of the study's text files: UTF-8, unless the model has the key `encoding`. */
Encoding parameter_encoding(const Parameters *parameters);
/* The value of the study's key with that index, which is below `count`. */
const Value *parameter_at(const Parameters *parameters, int index);
const char *parameter_text(const Parameters *parameters, const char *name);
bool parameter_is(const Parameters *parameters, const char *name, const char *text);
/* Whether the user gave it: in the study or, for a saved model, with --set. */
bool parameter_is_stated(const Parameters *parameters, const char *name);
/* NaN where a word such as `auto` stands for the number. */
double parameter_real(const Parameters *parameters, const char *name);
int parameter_int(const Parameters *parameters, const char *name);
/* The position of a choice among the key's words. */
int parameter_choice(const Parameters *parameters, const char *name);
static inline void parameters_replace(Parameters *parameters, const Value *value) {
  parameters->replacement = value;
}

/* The items of a list. */
GStrv value_items(const Value *value);
/* Adds an item to a list's text, in double quotes if it needs them. */
void list_append(GString *list, const char *item);

/* Whether the value of a KEY_PATH is a path, and not one of its key's words. */
bool value_is_file(const Value *value);
/* Resolves a path written in a value. */
char *value_path(const Value *value, const char *written);
/* Puts "study.yaml:3: key: " before the current error message, and passes the status on. */
Status value_blame(const Value *value, Status status);
