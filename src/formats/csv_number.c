#include "formats/csv_number.h"

#include <stdlib.h>
#include <string.h>

#include "formats/text.h"
#include "formats/text_utf8.h"

enum { LONGEST_QUOTED = 60 };

/* Typeset tables, and spreadsheets in some locales, write a minus as U+2212 or as an en dash. */
static const char *after_sign(const char *cell)
{
    if (strncmp(cell, "\u2212", 3) == 0 || strncmp(cell, "\u2013", 3) == 0) {
        return cell + 3;
    }
    return cell + (*cell == '+' || *cell == '-');
}

static bool read_either_mark(const char *cell, double *value)
{
    if (sk_text_to_number(cell, value)) {
        return true;
    }
    const char *digits = after_sign(cell);
    char *plain = sk_format("%c%s", digits == cell || *cell == '+' ? '+' : '-', digits);
    char *comma = strchr(plain, ',');
    if (comma) {
        *comma = '.';
    }
    char *minus = strstr(plain, "\u2212"); /* of an exponent */
    if (minus) {
        *minus = '-';
        memmove(minus + 1, minus + 3, strlen(minus + 3) + 1);
    }
    bool is_number = sk_text_to_number(plain, value);
    free(plain);
    return is_number;
}

bool sk_csv_is_number(const char *cell)
{
    double value = 0;
    return read_either_mark(cell, &value);
}

static bool may_be_thousands(const char *number)
{
    const char *digits = after_sign(number);
    size_t lead = strspn(digits, "0123456789");
    if (lead < 1 || lead > 3 || digits[0] == '0' || (digits[lead] != '.' && digits[lead] != ',')) {
        return false;
    }
    const char *group = digits + lead + 1;
    return strspn(group, "0123456789") == 3 && group[3] == '\0';
}

static void note_mark(sk_csv_marks *marks, const char *cell)
{
    const char *mark = strpbrk(cell, ".,");
    if (mark) {
        bool *seen = *mark == '.' ? &marks->point : &marks->comma;
        double value = 0;
        *seen = *seen || (!may_be_thousands(cell) && read_either_mark(cell, &value));
    }
}

sk_csv_marks sk_csv_find_marks(const sk_csv *csv)
{
    sk_csv_marks marks = {0};
    for (size_t row = 0; row < csv->row_count; row++) {
        for (size_t column = 0; column < csv->column_count; column++) {
            note_mark(&marks, csv->rows[row].cells[column]);
        }
    }
    return marks;
}

static bool is_ambiguous(const sk_csv *csv, const char *number)
{
    if (!may_be_thousands(number)) {
        return false;
    }
    const sk_csv_marks *marks = &csv->marks;
    bool has_comma = strchr(number, ',') != NULL;
    if (marks->point || marks->comma) {
        return has_comma ? marks->point : marks->comma;
    }
    /* Spreadsheets separate by semicolons where the comma is the decimal mark. */
    return has_comma != (csv->separator == ';');
}

static sk_status name_cell(const sk_csv *csv, const sk_csv_row *row, int column, sk_error *error)
{
    error->line = row->line;
    if (csv->header.cells && *csv->header.cells[column]) {
        const char *name = csv->header.cells[column];
        return sk_error_prefix(error, "column \"%.*s\": ", sk_utf8_fit(name, LONGEST_QUOTED), name);
    }
    return sk_error_prefix(error, "column %d: ", column + 1);
}

sk_status sk_csv_number(const sk_csv *csv, const sk_csv_row *row, int column, double *value,
                        sk_error *error)
{
    const char *cell = row->cells[column];
    double number = 0;
    if (*cell == '\0') {
        sk_error_set(error, SK_BAD_INPUT, "expected a number, but the cell is empty");
    } else if (!read_either_mark(cell, &number)) {
        sk_error_set(error, SK_BAD_INPUT,
                     "expected a number, with no unit or thousands separator, but found \"%.*s\"",
                     sk_utf8_fit(cell, LONGEST_QUOTED), cell);
    } else if (is_ambiguous(csv, cell)) {
        int lead = (int)strcspn(cell, ".,");
        sk_error_set(error, SK_BAD_INPUT,
                     "\"%s\" could be read two ways; write %.*s%s for thousands, or %s0 for "
                     "a decimal",
                     cell, lead, cell, cell + lead + 1, cell);
    } else {
        *value = number;
        return SK_OK;
    }
    return name_cell(csv, row, column, error);
}
