/* Tables as spreadsheets and people write them. */
#ifndef SK_FORMATS_CSV_H
#define SK_FORMATS_CSV_H

#include <stdbool.h>

#include "base/memory.h"

typedef struct {
    const char **cells; /* trimmed and unquoted; every row has the table's column_count */
    int line;
} sk_csv_row;

/* The marks that some cell of a table can only be using as a decimal mark. */
typedef struct {
    bool point;
    bool comma;
} sk_csv_marks;

typedef struct {
    sk_csv_row header; /* cells is NULL when the table has none */
    sk_csv_row *rows;
    size_t row_count;
    size_t column_count;
    char separator;
    sk_csv_marks marks;
    sk_arena arena;
} sk_csv;

/* Parses decoded text (see sk_text_decode), separated by commas, semicolons or tabs. Skips empty
 * rows and # or // comments. The header is the first row with a cell that matches `key_column`, and
 * title lines above it are dropped. With no such row, or a NULL `key_column`, there is no header
 * and every row is data. Errors carry their line. */
sk_status sk_csv_parse(sk_csv *csv, const char *text, const char *key_column, sk_error *error);

/* Whether spaces would split most rows. Names have spaces too, so try sk_csv_parse first. */
bool sk_csv_is_spaced(const char *text);

/* As sk_csv_parse, for cells that any run of spaces or tabs separates. */
sk_status sk_csv_parse_spaced(sk_csv *csv, const char *text, const char *key_column,
                              sk_error *error);

/* Among the first few rows of data: the first with a cell of this name, or NULL. */
const sk_csv_row *sk_csv_top_row_with(const sk_csv *csv, const char *name);

/* Among those rows, the first of full width, as a header under its title is; NULL if no rows. */
const sk_csv_row *sk_csv_widest_top_row(const sk_csv *csv);

/* Adds a row's cells to a message, as the table's columns. The row may be NULL. */
void sk_csv_tell_columns(const sk_csv *csv, const sk_csv_row *row, sk_error *error);

/* The first line that starts with a spreadsheet's error, such as #N/A, and so is skipped as a
 * comment; or 0. */
int sk_csv_failed_formula_line(const char *text);

/* The warning for it, given the file's name and that line. */
#define SK_FAILED_FORMULA_NOTE                                                                     \
    "%s:%d: this row starts with a spreadsheet's error, so it is skipped as a comment"

/* Sets *column to the one with this name, in any case, or to -1. Two such columns are an error. */
sk_status sk_csv_column(const sk_csv *csv, const char *name, int *column, sk_error *error);

/* A cell as a number, with a decimal point or comma. What could be read two ways is an error. */
sk_status sk_csv_number(const sk_csv *csv, const sk_csv_row *row, int column, double *value,
                        sk_error *error);

/* Whether a cell is a number, even one that could be read two ways. */
bool sk_csv_is_number(const char *cell);

/* Whether a row of this name is a spreadsheet's line of sums. */
bool sk_csv_is_total(const char *name);

/* Safe after a failed parse. */
void sk_csv_free(sk_csv *csv);

/* Adds one cell of text, quoted where needed, in a form that no spreadsheet runs as a formula. */
void sk_csv_write_text(sk_buffer *out, const char *text);

#endif
