/* Builds a table from scanned rows. */
#include "formats/csv.h"

#include <string.h>

#include "formats/csv_number.h"
#include "formats/csv_scan.h"
#include "formats/text.h"

/* Short rows are padded, so one very long row could make a small file take all memory. */
enum { MOST_PADDING = 1 << 22 };

/* Starts a scan at the header, and returns true; or, if there is none, before the first row. */
static bool start_scan(sk_csv_scan *scan, const char *text, char separator, const char *key_column)
{
    sk_csv_scan_init(scan, text, separator);
    if (sk_csv_scan_header(scan, key_column)) {
        return true;
    }
    sk_csv_scan_free(scan);
    sk_csv_scan_init(scan, text, separator);
    return false;
}

static sk_status check_row(const sk_csv_scan *scan, size_t header_count, sk_error *error)
{
    if (scan->row.fault) {
        sk_error_set(error, SK_BAD_INPUT, "%s", scan->row.fault);
    } else if (header_count > 0 && scan->row.width > header_count) {
        sk_error_set(error, SK_BAD_INPUT, "this row has %zu cells, but the header has %zu%s",
                     scan->row.width, header_count,
                     scan->separator == ',' ? "; put quotes around any cell that holds a comma"
                                            : "");
    } else {
        return SK_OK;
    }
    error->line = scan->row.line;
    return SK_BAD_INPUT;
}

/* Checks every row, and sets the table's row_count and column_count. */
static sk_status measure(sk_csv *csv, const char *text, const char *key_column, sk_error *error)
{
    sk_csv_scan scan;
    size_t header_count = start_scan(&scan, text, csv->separator, key_column) ? scan.row.count : 0;
    int widest_line = scan.row.line;
    csv->column_count = header_count;
    sk_status status = check_row(&scan, header_count, error);
    while (status == SK_OK && sk_csv_scan_row(&scan)) {
        status = check_row(&scan, header_count, error);
        csv->row_count++;
        if (scan.row.width > csv->column_count) {
            csv->column_count = scan.row.width;
            widest_line = scan.row.line;
        }
    }
    sk_csv_scan_free(&scan);
    if (status == SK_OK && csv->row_count * csv->column_count > strlen(text) + MOST_PADDING) {
        sk_error_set(error, SK_BAD_INPUT, "this row has %zu cells, far more than the other rows",
                     csv->column_count);
        error->line = widest_line;
        return SK_BAD_INPUT;
    }
    return status;
}

/* Where the next row's cells and their text go. A cell never takes more room than it did in the
 * file, with its separator. */
typedef struct {
    const char **cells;
    char *text;
} room;

static sk_csv_row keep_row(const sk_csv *csv, const sk_csv_scan *scan, room *next)
{
    const char **cells = next->cells;
    const char *cell = memcpy(next->text, scan->row.cells.data, scan->row.cells.size);
    next->cells += csv->column_count;
    next->text += scan->row.cells.size;
    for (size_t i = 0; i < csv->column_count; i++) {
        cells[i] = i < scan->row.count ? cell : "";
        cell += i < scan->row.count ? strlen(cell) + 1 : 0;
    }
    return (sk_csv_row){cells, scan->row.line};
}

static sk_status parse(sk_csv *csv, const char *text, char separator, const char *key_column,
                       sk_error *error)
{
    *csv = (sk_csv){.separator = separator};
    if (measure(csv, text, key_column, error) != SK_OK) {
        sk_csv_free(csv);
        return error->status;
    }
    size_t cell_count = (csv->row_count + 1) * csv->column_count;
    room next = {sk_arena_alloc(&csv->arena, cell_count, sizeof *next.cells)};
    next.text = sk_arena_alloc(&csv->arena, strlen(text) + 1, 1);
    sk_csv_scan scan;
    if (start_scan(&scan, text, csv->separator, key_column)) {
        csv->header = keep_row(csv, &scan, &next);
    }
    csv->rows = sk_arena_alloc(&csv->arena, csv->row_count, sizeof *csv->rows);
    for (size_t i = 0; sk_csv_scan_row(&scan); i++) {
        csv->rows[i] = keep_row(csv, &scan, &next);
    }
    sk_csv_scan_free(&scan);
    csv->marks = sk_csv_find_marks(csv);
    return SK_OK;
}

sk_status sk_csv_parse(sk_csv *csv, const char *text, const char *key_column, sk_error *error)
{
    return parse(csv, text, sk_csv_find_separator(text, key_column), key_column, error);
}

sk_status sk_csv_parse_spaced(sk_csv *csv, const char *text, const char *key_column,
                              sk_error *error)
{
    return parse(csv, text, ' ', key_column, error);
}

sk_status sk_csv_column(const sk_csv *csv, const char *name, int *column, sk_error *error)
{
    *column = -1;
    for (size_t i = 0; csv->header.cells && i < csv->column_count; i++) {
        if (sk_text_compare_names(csv->header.cells[i], name) != 0) {
            continue;
        }
        if (*column >= 0) {
            sk_error_set(error, SK_BAD_INPUT, "columns %d and %zu are both named \"%s\"",
                         *column + 1, i + 1, name);
            error->line = csv->header.line;
            return SK_BAD_INPUT;
        }
        *column = (int)i;
    }
    return SK_OK;
}

bool sk_csv_is_total(const char *name)
{
    static const char *const words[] = {"total", "totals", "grand total", "sum"};
    for (size_t i = 0; i < SK_COUNT(words); i++) {
        if (sk_text_compare_names(name, words[i]) == 0) {
            return true;
        }
    }
    return false;
}

void sk_csv_free(sk_csv *csv)
{
    sk_arena_free(&csv->arena);
    *csv = (sk_csv){0};
}
