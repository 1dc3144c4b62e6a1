/* Looking at the top of a table whose header has not been found, or is not as expected. */
#include "formats/csv.h"

#include "formats/text.h"
#include "formats/text_utf8.h"

enum { TOP_ROWS = 20, MOST_TOLD = 12, LONGEST_TOLD = 30 };

const sk_csv_row *sk_csv_top_row_with(const sk_csv *csv, const char *name)
{
    for (size_t r = 0; r < csv->row_count && r < TOP_ROWS; r++) {
        for (size_t column = 0; column < csv->column_count; column++) {
            if (sk_text_compare_names(csv->rows[r].cells[column], name) == 0) {
                return &csv->rows[r];
            }
        }
    }
    return NULL;
}

const sk_csv_row *sk_csv_widest_top_row(const sk_csv *csv)
{
    for (size_t r = 0; r < csv->row_count && r < TOP_ROWS; r++) {
        if (csv->column_count > 0 && *csv->rows[r].cells[csv->column_count - 1]) {
            return &csv->rows[r];
        }
    }
    return csv->row_count > 0 ? csv->rows : NULL;
}

void sk_csv_tell_columns(const sk_csv *csv, const sk_csv_row *row, sk_error *error)
{
    for (size_t i = 0; row && i < csv->column_count && i < MOST_TOLD; i++) {
        sk_error_append(error, "%s\"%.*s\"", i == 0 ? "; the columns are " : ", ",
                        sk_utf8_fit(row->cells[i], LONGEST_TOLD), row->cells[i]);
    }
    if (row && csv->column_count > MOST_TOLD) {
        sk_error_append(error, " and %zu more", csv->column_count - MOST_TOLD);
    }
}
