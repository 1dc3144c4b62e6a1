#include "config/series_table.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "formats/text_utf8.h"

enum { LONGEST_QUOTED = 60 };

static size_t width_of(const sk_csv *csv, const sk_csv_row *row)
{
    size_t width = csv->column_count;
    while (width > 0 && !*row->cells[width - 1]) {
        width--;
    }
    return width;
}

/* Whether some row starts with numbers that have spaces between, which nothing else has split. */
static bool wants_spaces(const sk_csv *csv)
{
    for (size_t r = 0; r < csv->row_count; r++) {
        const char *cell = csv->rows[r].cells[0];
        if (strchr(cell, ' ') &&
            (csv->column_count < 2 || cell[strspn(cell, "0123456789+-.eE ")] == '\0')) {
            return true;
        }
    }
    return false;
}

static bool is_among(const char *word, size_t length, const char *const *words)
{
    while (*words && (length != strlen(*words) || sk_strncasecmp(word, *words, length) != 0)) {
        words++;
    }
    return *words != NULL;
}

static bool is_word_of_age(const char *word, size_t length)
{
    static const char *const words[] = {"age", "ages", "ago", "ka", "kya", "ma", "mya", NULL};
    return is_among(word, length, words) ||
           (length >= 2 && sk_strncasecmp(word + length - 2, "bp", 2) == 0);
}

static bool is_word_of_time(const char *word, size_t length)
{
    static const char *const words[] = {"time",       "tick",        "ticks", "year", "years",
                                        "yr",         "yrs",         "kyr",   "day",  "days",
                                        "generation", "generations", NULL};
    return is_among(word, length, words) || is_word_of_age(word, length);
}

/* A capital after a small letter starts a new word, as in AgeKa. */
static size_t word_length(const char *text)
{
    size_t capitals = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return capitals + strspn(text + capitals, "abcdefghijklmnopqrstuvwxyz");
}

static bool names_age(const char *heading)
{
    for (size_t length; *heading; heading += length > 0 ? length : 1) {
        length = word_length(heading);
        if (is_word_of_age(heading, length)) {
            return true;
        }
    }
    return false;
}

/* Not as in "immigrants per tick" or "mm/year", which are rates. */
static bool names_time(const char *heading)
{
    for (size_t length; *heading && *heading != '/'; heading += length > 0 ? length : 1) {
        length = word_length(heading);
        if (is_among(heading, length, (const char *const[]){"per", NULL})) {
            return false;
        }
        if (is_word_of_time(heading, length)) {
            return true;
        }
    }
    return false;
}

static bool starts_data(const sk_csv *csv, const sk_csv_row *row)
{
    return width_of(csv, row) > 1 &&
           (sk_csv_is_number(row->cells[0]) || sk_csv_is_number(row->cells[1]));
}

/* Whether `row` is no header, but the units of the one above or a faulty first row. To take it for
 * the header could swap the columns, or turn ages round. */
static bool follows_header(const sk_csv *csv, const sk_csv_row *row)
{
    if (!row || row == csv->rows || width_of(csv, row - 1) != width_of(csv, row)) {
        return false;
    }
    for (size_t column = 0; column < csv->column_count; column++) {
        const char *above = row[-1].cells[column];
        const char *own = row->cells[column];
        if (names_time(above)) {
            return !names_time(own) || (names_age(above) && !names_age(own));
        }
    }
    return false;
}

/* Titles may stand above it. It is the last of the widest rows above the numbers; but where spaces
 * part the cells, a title of many words is wider than the table. */
static const sk_csv_row *unnamed_header(const sk_csv *csv)
{
    const sk_csv_row *header = NULL;
    for (const sk_csv_row *row = csv->rows; row < csv->rows + csv->row_count; row++) {
        if (starts_data(csv, row)) {
            if (csv->separator == ' ' && header && width_of(csv, row - 1) == width_of(csv, row)) {
                header = row - 1;
            }
            return follows_header(csv, header) ? header - 1 : header;
        }
        bool is_text = !sk_csv_is_number(row->cells[0]);
        header = is_text && (!header || width_of(csv, row) >= width_of(csv, header)) ? row : header;
    }
    return sk_csv_widest_top_row(csv);
}

static void take_header(sk_csv *csv, const cJSON *time, const cJSON *column)
{
    const char *name = cJSON_GetStringValue(cJSON_IsString(time) ? time : column);
    const sk_csv_row *header = name ? sk_csv_top_row_with(csv, name) : NULL;
    header = header ? header : unnamed_header(csv);
    if (header) {
        size_t above = (size_t)(header - csv->rows) + 1;
        csv->header = width_of(csv, header) > 1 ? *header : csv->header;
        csv->rows += above;
        csv->row_count -= above;
    }
}

/* Leaves *column alone if `node` is NULL. */
static sk_status find_column(const sk_series_table *table, const cJSON *node, int *column,
                             sk_error *error)
{
    const sk_csv *csv = &table->csv;
    if (!node) {
        return SK_OK;
    }
    *column = -1;
    if (cJSON_IsString(node) && sk_csv_column(csv, node->valuestring, column, error) != SK_OK) {
        return error->status;
    }
    double number = cJSON_IsNumber(node) ? node->valuedouble : 0;
    if (number >= 1 && number <= (double)table->width && number == (int)number) {
        *column = (int)number - 1;
    }
    if (*column < 0) {
        sk_error_set(error, SK_BAD_INPUT,
                     "\"%s\" is %s, which is neither a heading nor a number from 1 to %zu",
                     node->string, sk_json_describe(node).text, table->width);
        sk_csv_tell_columns(csv, csv->header.cells ? &csv->header : NULL, error);
        return SK_BAD_INPUT;
    }
    return SK_OK;
}

static const char *heading_of(const sk_series_table *table, int column)
{
    return table->csv.header.cells ? table->csv.header.cells[column] : "";
}

/* The first whose heading has a word of time, or else the first that is free. */
static int usual_time_column(const sk_series_table *table, int first)
{
    for (int column = first; column < (int)table->width; column++) {
        if (column != table->value_column && names_time(heading_of(table, column))) {
            return column;
        }
    }
    return first + (table->value_column == first);
}

/* R and pandas number the rows in a first column with no heading. */
static sk_status find_columns(sk_series_table *table, const cJSON *time, const cJSON *column,
                              sk_error *error)
{
    const sk_csv *csv = &table->csv;
    int first = table->first_column =
        csv->header.cells && !*csv->header.cells[0] && table->width > 2;
    table->time_column = table->value_column = -1;
    if (find_column(table, time, &table->time_column, error) != SK_OK ||
        find_column(table, column, &table->value_column, error) != SK_OK) {
        return error->status;
    }
    if (!time) {
        table->time_column = usual_time_column(table, first);
    }
    if (!column) {
        table->value_column = first + (table->time_column == first);
    }
    return SK_OK;
}

/* With a cell too many, or too few where only spaces part them, the others are out of place. */
static sk_status check_width(const sk_series_table *table, const sk_csv_row *row, sk_error *error)
{
    size_t width = width_of(&table->csv, row);
    if (width > table->width ||
        (width < table->width && width > 1 && table->csv.separator == ' ')) {
        sk_error_set(error, SK_BAD_INPUT, "this row has %zu cells, but the table has %zu columns",
                     width, table->width);
        error->line = row->line;
        return SK_BAD_INPUT;
    }
    return SK_OK;
}

static sk_status refuse_order(const sk_series_table *table, size_t r, sk_error *error)
{
    const sk_csv_row *row = &table->csv.rows[r];
    const char *time = row->cells[table->time_column];
    if (table->times[r] == table->times[r - 1]) {
        sk_error_set(error, SK_BAD_INPUT, "the time %s is also on line %d; give each time once",
                     time, row[-1].line);
    } else {
        sk_error_set(error, SK_BAD_INPUT,
                     "the times are out of order: %s follows %s, though they %s overall; sort the "
                     "rows by time",
                     time, row[-1].cells[table->time_column], table->falls ? "fall" : "rise");
    }
    error->line = row->line;
    return SK_BAD_INPUT;
}

static sk_status read_times(sk_series_table *table, sk_error *error)
{
    const sk_csv *csv = &table->csv;
    double *times = table->times = sk_alloc(csv->row_count, sizeof *times);
    size_t falls = 0;
    for (size_t r = 0; r < csv->row_count; r++) {
        if (check_width(table, &csv->rows[r], error) != SK_OK ||
            sk_csv_number(csv, &csv->rows[r], table->time_column, &times[r], error) != SK_OK) {
            if (r == 0 && csv->header.cells && !starts_data(csv, csv->rows)) {
                sk_error_append(error,
                                "; if line %d is a title or line %d has units, start it with #",
                                csv->header.line, csv->rows->line);
            }
            return error->status;
        }
        falls += r > 0 && times[r] < times[r - 1];
    }
    table->falls = 2 * falls >= csv->row_count;
    for (size_t r = 1; r < csv->row_count; r++) {
        if (table->falls ? times[r] >= times[r - 1] : times[r] <= times[r - 1]) {
            return refuse_order(table, r, error);
        }
    }
    return SK_OK;
}

/* NOAA's tables declare it in a comment, such as "# Missing Value: -999". NaN if there is none. */
static double declared_missing_value(const char *text)
{
    static const char key[] = "missing";
    for (const char *at = text; *at == '#' || *at == '\n'; at += *at == '\n') {
        const char *words = at + strspn(at, "# \t");
        at += strcspn(at, "\n");
        const char *colon = memchr(words, ':', (size_t)(at - words));
        if (colon && sk_strncasecmp(words, key, strlen(key)) == 0) {
            const char *number = colon + 1 + strspn(colon + 1, " \t");
            char *end = NULL;
            double value = sk_strtod(number, &end);
            return end > number && end <= at ? value : NAN;
        }
    }
    return NAN;
}

sk_status sk_series_table_read(sk_series_table *table, const char *text, const cJSON *time,
                               const cJSON *column, sk_error *error)
{
    *table = (sk_series_table){.missing = declared_missing_value(text)};
    sk_csv *csv = &table->csv;
    sk_status status = sk_csv_parse(csv, text, NULL, error);
    if (status == SK_OK && wants_spaces(csv)) {
        sk_csv_free(csv);
        status = sk_csv_parse_spaced(csv, text, NULL, error);
    }
    if (status != SK_OK) {
        return status;
    }
    take_header(csv, time, column);
    table->width = csv->header.cells ? width_of(csv, &csv->header) : csv->column_count;
    if (csv->row_count == 0 || table->width < 2) {
        return sk_fail(error, SK_BAD_INPUT, "expected rows that each have a time and a value");
    }
    return find_columns(table, time, column, error) == SK_OK ? read_times(table, error)
                                                             : error->status;
}

void sk_series_table_free(sk_series_table *table)
{
    sk_csv_free(&table->csv);
    free(table->times);
    *table = (sk_series_table){0};
}

bool sk_series_table_lacks(const sk_series_table *table, size_t row)
{
    static const char *const words[] = {"", "nan", "na", "n/a", "#n/a", "null"};
    const char *cell = table->csv.rows[row].cells[table->value_column];
    bool may_be_word = *cell < '+' || *cell > '9';
    for (size_t i = 0; may_be_word && i < SK_COUNT(words); i++) {
        if (sk_strcasecmp(cell, words[i]) == 0) {
            return true;
        }
    }
    char *end = NULL;
    return !isnan(table->missing) && sk_strtod(cell, &end) == table->missing && !*end;
}

bool sk_series_table_has_ages(const sk_series_table *table)
{
    return names_age(heading_of(table, table->time_column));
}

sk_json_description sk_series_table_name(const sk_series_table *table, int column)
{
    sk_json_description name;
    const char *heading = heading_of(table, column);
    if (*heading) {
        snprintf(name.text, sizeof name.text, "column \"%.*s\"",
                 sk_utf8_fit(heading, LONGEST_QUOTED), heading);
    } else {
        snprintf(name.text, sizeof name.text, "column %d", column + 1);
    }
    return name;
}
