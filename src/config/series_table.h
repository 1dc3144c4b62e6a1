/* The table of a `series` event: its two columns, and its times, which must be in order. */
#ifndef SK_CONFIG_SERIES_TABLE_H
#define SK_CONFIG_SERIES_TABLE_H

#include "formats/csv.h"
#include "formats/json.h"

typedef struct {
    sk_csv csv;       /* its rows are the data alone */
    int first_column; /* 1 if the rows are numbered */
    int time_column, value_column;
    size_t width;   /* columns that are in use */
    double *times;  /* for each row */
    double missing; /* the number that stands for no value, or NaN */
    bool falls;     /* whether times fall down the table */
} sk_series_table;

/* `time` and `column` are headings, numbers from 1, or NULL for the defaults. Errors carry their
 * line. It is safe to free after a failure. */
sk_status sk_series_table_read(sk_series_table *table, const char *text, const cJSON *time,
                               const cJSON *column, sk_error *error);
void sk_series_table_free(sk_series_table *table);

/* Whether a row's value is empty, a word such as NaN, or the table's own number for none. */
bool sk_series_table_lacks(const sk_series_table *table, size_t row);

/* Whether the heading of the times says that they count back from the present. */
bool sk_series_table_has_ages(const sk_series_table *table);

/* For messages: `column "depth"`, or `column 2`. */
sk_json_description sk_series_table_name(const sk_series_table *table, int column);

#endif
