/* Readers lose no row unseen, and name the real cause of a refusal. All the data are made up. */
#include <glib/gstdio.h>
#include <unistd.h>

#include "base/files.h"
#include "check.h"
#include "lexicon/counts.h"
#include "lexicon/source.h"
#include "tables/matrix_table.h"
#include "tables/sheet.h"

static char *first_column(const Table *table) {
  GString *cells = g_string_new(NULL);
  for (int row = 0; row < table->rows; row++)
    g_string_append_printf(cells, "%s/", table_cell(table, row, 0));
  return g_string_free(cells, FALSE);
}

TEST(masks_are_rows_and_comments_are_counted) {
  const char *cases[][3] = {
      {"prime,word\n#####,cap\n##ap##,cap\n# # #,up\n###,\n", "#####/##ap##/# # #/###/", NULL},
      {"prime;word\n## cap ##;cap\n#;up\n", "## cap ##/#/", NULL},
      {"prime\tword\n#### ##\tcap\ncat\tcap\n", "#### ##/cat/", NULL},
      {"prime word\n##### cap\n# the second block\ncat cap\n", "#####/cat/", "1 comment"},
      {"prime\n#####\n##a\n## Block 2\ncat\n", "#####/##a/cat/", "1 comment"},
      {"##format=2, by me\n######\nprime,word\n# a, b\n## Block 2,\n#####,cap\n", "#####/",
       "4 comments"},
      {"image\na\\b.png\nc\\d.png\n", "a\\b.png/c\\d.png/", NULL},
      {"# 500\n## 20\nthe 90\n", "#/##/the/", NULL},
      {"###,5\nthe,90\n", "###/the/", NULL}};
  for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
    g_autoptr(Table) table = NULL;
    assert_ok(table_parse("t", cases[c][0], HEADER_IF_TEXT, &table));
    g_autofree char *cells = first_column(table);
    assert_string_equal(cells, cases[c][1]);
    EXPECT(g_strcmp0(table_left_out(table), cases[c][2]) == 0, "%s", cases[c][0]);
  }
}

TEST(any_exported_text_reads_back) {
  static const char CHARACTERS[] = "'=+-@#a1,;\"";
  enum { ROWS = 300, LONGEST = 4 };
  char texts[ROWS][LONGEST + 1] = {0};
  g_autofree char *csv = NULL;
  size_t bytes = 0;
  FILE *out = open_memstream(&csv, &bytes);
  Sheet *sheet = sheet_create(out, true);
  Random random = seeded(0);
  for (int row = 0; row < ROWS; row++) {
    for (int i = 0; i <= row % LONGEST; i++)
      texts[row][i] = CHARACTERS[(int)(random_uniform(&random) * (sizeof CHARACTERS - 1))];
    sheet_text(sheet, "=item", texts[row]);
    sheet_number(sheet, "run", row, 0);
    sheet_end_row(sheet);
  }
  sheet_destroy(sheet);
  assert_int_equal(fclose(out), 0);
  const Role item = {.meaning = "items", .names = "item", .type = ROLE_LABEL, .required = true};
  g_autoptr(Table) table = NULL;
  assert_ok(table_load("t", csv, HEADER_ALWAYS, &item, 1, &table));
  assert_string_equal(table->header[0], "=item");
  assert_int_equal(table->rows, ROWS);
  for (int row = 0; row < ROWS; row++) assert_string_equal(table_text(table, row, 0), texts[row]);
}

TEST(in_other_tables_only_items_lose_the_guard) {
  const Role item = {.meaning = "items", .names = "item", .required = true};
  g_autoptr(Table) table = NULL;
  assert_ok(table_load("t", "item,note\n'-a,'=b\n'em,c\n", HEADER_ALWAYS, &item, 1, &table));
  assert_string_equal(table_text(table, 0, 0), "-a");
  assert_string_equal(table_text(table, 1, 0), "'em");
  assert_string_equal(table_cell(table, 0, 1), "'=b");
}

static Status find_label(const char *label, const void *labels, int *index) {
  *index = text_find(label, labels);
  return PERCEPT_OK;
}

static Status read_matrix(const char *text, double *corner) {
  static const char *const LABELS[] = {"A", "-b", "1", "2", NULL};
  g_autofree double *values = NULL;
  TRY(matrix_table_parse("m", text, 4, find_label, LABELS, &values));
  *corner = fmax(values[1], values[2 * 4 + 3]);
  return PERCEPT_OK;
}

TEST(a_matrix_says_which_labels_it_lacks) {
  double corner = 0;
  assert_refused(read_matrix("0.7,0.3\n0.2,0.8\n", &corner), "has no labels; name");
  assert_refused(read_matrix("70,1,1\n1,60,2\n2,9,50\n", &corner), "has no labels");
  assert_refused(read_matrix(",0.3,0.1\n0.3,,0.2\n0.1,0.2,\n", &corner), "has no labels; name");
  assert_refused(read_matrix("A,-b\n0.7,0.3\n0.2,0.8\n", &corner), "no labels down the left");
  assert_refused(read_matrix("A,0.7,0.3\n-b,0.2,0.8\n", &corner), "no labels along the top");
  assert_ok(read_matrix(",1,2,3\n1,9,4,0\n2,3,8,0\n3,0,0,7\n", &corner));
  assert_near(corner, 4, 0);
  assert_ok(read_matrix(",A,'-b\nA,9,5\n'-b,3,8\n", &corner));
  assert_near(corner, 5, 0);
}

static Status total_of_cat(const char *text, const char *repeats, double *total) {
  g_autoptr(Counts) counts = NULL;
  TRY(counts_parse("r", text, (CountColumns){.repeats = repeats}, &counts));
  *total = 0;
  for (int row = 0; row < counts->table->rows; row++)
    if (g_ascii_strcasecmp(table_text(counts->table, row, COUNTS_ITEM), "cat") == 0)
      *total += counts->values[row];
  return PERCEPT_OK;
}

TEST(a_repeated_frequency_counts_once_and_parts_are_added) {
  const char *mixed = "word,freq\ncat,30\ncat,30\ncat,12\ncat,12\ndog,40\n";
  const struct {
    const char *text, *repeats;
    double total;
  } cases[] = {{"word,WrittenFrequency\ncat,5.5\ndog,9.25\ncat,5.5\ndog,9.25\n", NULL, 5.5},
               {"word,Zipf\ncat,3\ncat,3\ndog,4\n", NULL, 1000},
               {"word,Zipf\ncat,3\ncat,2\ndog,4\n", NULL, 1100},
               {"Word,LgSUBTLWF\ncat,2\nox,#\n,5\n", NULL, 100},
               {"word,freq\ncat,30\ncat,12\n", NULL, 42},
               {"word,freq\ncat,30\ncat,30\n", "add", 60},
               {"word,freq\ncat,30\nCAT,30\n", NULL, 30},
               {"word,freq\ncat,1\nCat,1\nox,9\nOx,2\n", NULL, 2},
               {mixed, "add", 84},
               {mixed, "once", 42}};
  double total = 0;
  for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
    assert_ok(total_of_cat(cases[c].text, cases[c].repeats, &total));
    assert_near(total, cases[c].total, 1e-9);
  }
  assert_refused(total_of_cat(mixed, NULL, &total), "3 rows repeat a word, 2 of them");
  assert_refused(total_of_cat("word,freq\ncat,5.1\ncat,2.3\n", NULL, &total), "be logarithms");
  assert_refused(total_of_cat("word\tfreq\ncat\t1,234\nox\t56\n", NULL, &total), "thousands");
}

TEST(logarithms_are_not_taken_for_counts) {
  const char *names[] = {"Log_Freq_HAL", "freq_log10", "FreqLog", "subtlex.ln.freq"};
  for (size_t n = 0; n < G_N_ELEMENTS(names); n++) {
    g_autofree char *text = g_strdup_printf("word,%s\ncat,2.5\ndog,3\n", names[n]);
    g_autoptr(Counts) counts = NULL;
    assert_ok(counts_parse("r", text, (CountColumns){0}, &counts));
    assert_true(counts->only_order);
  }
  g_autoptr(GString) logs = g_string_new("word,frequency\n");
  g_autoptr(GString) percentages = g_string_new("word,frequency\n");
  for (int rank = 1; rank <= 200; rank++) {
    g_string_append_printf(logs, "w%d,%.4f\n", rank, log(1e4 / rank));
    g_string_append_printf(percentages, "w%d,%.4f\n", rank, 7.0 / rank);
  }
  double total = 0;
  assert_refused(total_of_cat(logs->str, NULL, &total), "could be logarithms");
  assert_ok(total_of_cat(percentages->str, NULL, &total));
}

TEST(lexicons_count_what_they_leave_out) {
  const char *cases[][2] = {
      {"cat\tk a t\n\td o g\n\t0.5\tu p\n",
       "1 entries, 1 distinct pronunciations, 3 phones. Left out: rows without a word: 2."},
      {"cat K AE T\n D AO G\n up AH P\n",
       "2 entries, 2 distinct pronunciations, 5 phones. Left out: rows without a word: 1."},
      {"word,phones\n,d o g\ncat,k a t\nox,#\n",
       "rows without a word: 1; words without phones: 1."},
      {"# by me\ncat\tk a t\n##ing\ti N\n#\th a S\n",
       "3 entries, 3 distinct pronunciations, 7 phones. Left out: comment lines: 1."},
      {"cat\n#####\ndog\n", "Left out: comment lines: 1."},
      {"word,phones,freq\ncat,k a t,7\ncat,k a t,7\n", "repeats of an entry's frequency: 1."},
      {"word,phones,freq\ncat,k a t,7\ncat,k a t,2\n", "1 rows that repeat an entry are added"}};
  const double frequencies[] = {[5] = 7, [6] = 9};
  for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
    g_autoptr(Lexicon) lexicon = lexicon_create();
    g_autofree char *text = g_strdup(cases[c][0]);
    assert_ok(lexicon_parse(lexicon, "words", text, &(const char *){"auto"}));
    assert_ok(lexicon_finish(lexicon));
    g_autofree char *description = lexicon_describe(lexicon);
    EXPECT(strstr(description, cases[c][1]), "%s", description);
    if (frequencies[c] > 0)
      assert_near(g_array_index(lexicon->entries, Entry, 0).frequency, frequencies[c], 0);
  }
}

TEST(a_binary_file_is_not_an_encoding) {
  static const char FILES[][2][64] = {
      {"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "a spreadsheet (.xls)"},
      {"PK\3\4\0\0xl/workbook.xml", "a spreadsheet (.xlsx)"},
      {"PK\3\4\0\0application/vnd.oasis.opendocument.spreadsheet", "a spreadsheet (.ods)"},
      {"\x1f\x8b\x08", "gzip"},
      {"\x89HDF\r\n", "NetCDF"},
      {"\x7f\x45LF", "a binary file"}};
  const char *encodings[] = {NULL, "latin1", "utf-16"};
  for (size_t f = 0; f < G_N_ELEMENTS(FILES); f++) {
    g_autoptr(GBytes) bytes = g_bytes_new_static(FILES[f][0], sizeof FILES[f][0]);
    g_autofree char *text = NULL;
    assert_refused(text_decode("f", FILES[f][0], sizeof FILES[f][0], &text), FILES[f][1]);
    for (size_t e = 0; e < G_N_ELEMENTS(encodings); e++)
      assert_refused(text_convert("f", bytes, (Encoding){encodings[e], "it"}, &text), FILES[f][1]);
  }
  g_autoptr(GBytes) wide = g_bytes_new_static("a\0b\0", 4);
  g_autofree char *text = NULL;
  assert_refused(text_convert("f", wide, (Encoding){"latin1", "it"}, &text), "such as utf-16");
  g_autoptr(GBytes) stray = g_bytes_new_static("a\nb\0\nc\n", 7);
  assert_refused(text_convert("f", stray, (Encoding){NULL, "it"}, &text),
                 "f:2: the text has a zero");
}

TEST(what_exists_is_not_called_missing) {
  g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
  g_autofree char *file = g_build_filename(folder, "file", NULL);
  g_autofree char *link = g_build_filename(folder, "link", NULL);
  g_autofree char *below_file = g_build_filename(file, "out.nc", NULL);
  g_autofree char *below_nothing = g_build_filename(folder, "new", "out.nc", NULL);
  assert_true(g_file_set_contents(file, "", 0, NULL));
  assert_int_equal(symlink("nowhere", link), 0);
  g_autoptr(GPtrArray) paths = NULL;
  g_autoptr(GBytes) contents = NULL;
  assert_refused(folder_list(file, &paths), "it is a file, and a folder is needed");
  assert_refused(file_read(folder, &contents), "it is a folder, and a file is needed");
  assert_refused(file_read(link, &contents), "a link to something that does not exist");
  assert_refused(file_check_output(folder, true), "it is a folder");
  assert_refused(file_check_output(below_file, true), "a file where a folder should be");
  assert_refused(file_check_output(below_nothing, true), "its folder does not exist");
  g_unlink(link);
  g_unlink(file);
  g_rmdir(folder);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(masks_are_rows_and_comments_are_counted),
      cmocka_unit_test(any_exported_text_reads_back),
      cmocka_unit_test(in_other_tables_only_items_lose_the_guard),
      cmocka_unit_test(a_matrix_says_which_labels_it_lacks),
      cmocka_unit_test(a_repeated_frequency_counts_once_and_parts_are_added),
      cmocka_unit_test(logarithms_are_not_taken_for_counts),
      cmocka_unit_test(lexicons_count_what_they_leave_out),
      cmocka_unit_test(a_binary_file_is_not_an_encoding),
      cmocka_unit_test(what_exists_is_not_called_missing)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
