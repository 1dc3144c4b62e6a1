/* Tables as spreadsheets and people write them. */
#ifndef SK_BASE_CSV_H
#define SK_BASE_CSV_H

#include <stdbool.h>

#include "base/memory.h"

typedef struct {
    const char **cells; /* trimmed and unquoted; every row has the table's column_count */
    int line;
} sk_csv_row;

typedef struct {
    sk_csv_row header; /* cells is NULL when the table has none */
    sk_csv_row *rows;
    size_t row_count;
    size_t column_count;
    char separator;
    sk_arena arena;
} sk_csv;

/* Parses decoded text (see sk_text_decode), separated by commas, semicolons or tabs. Skips empty
 * rows and # or // comments. The header is the first row with a cell that matches `key_column`, and
 * title lines above it are dropped. With no such row, or a NULL `key_column`, there is no header
 * and every row is data. Errors carry their line. */
sk_status sk_csv_parse(sk_csv *csv, const char *text, const char *key_column, sk_error *error);

/* Sets *column to the one with this name, in any case, or to -1. Two such columns are an error. */
sk_status sk_csv_column(const sk_csv *csv, const char *name, int *column, sk_error *error);

/* A cell as a number, with a decimal point or comma. What could be read two ways is an error. */
sk_status sk_csv_number(const sk_csv *csv, const sk_csv_row *row, int column, double *value,
                        sk_error *error);

/* Safe after a failed parse. */
void sk_csv_free(sk_csv *csv);

/* Adds one cell of text, quoted where needed, in a form that no spreadsheet runs as a formula. */
void sk_csv_write_text(sk_buffer *out, const char *text);

#endif
