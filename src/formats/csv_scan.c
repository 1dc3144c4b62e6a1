#include "formats/csv_scan.h"

#include <string.h>

#include "formats/csv.h"
#include "formats/text.h"

/* Commas come last, because the other two kinds of table may have commas in their numbers. */
static const char separators[] = "\t;,";

enum { ROWS_TO_JUDGE_BY = 10000 };

/* The separator in a first line such as "sep=;", which Excel reads and some programs write. */
static char declared_separator(const char *text)
{
    if (strncmp(text, "sep=", 4) == 0 && text[4] && strchr(separators, text[4]) &&
        text[5] == '\n') {
        return text[4];
    }
    return '\0';
}

void sk_csv_scan_init(sk_csv_scan *scan, const char *text, char separator)
{
    const char *start = declared_separator(text) ? strchr(text, '\n') : text;
    *scan = (sk_csv_scan){.at = start, .line = 1, .separator = separator};
}

void sk_csv_scan_free(sk_csv_scan *scan)
{
    sk_buffer_free(&scan->row.cells);
}

/* The length of the blank character at `at`, or 0. Pasted tables often hold no-break spaces. */
static size_t blank_length(const char *at)
{
    if (at[0] == '\xC2' && at[1] == '\xA0') {
        return 2;
    }
    return *at == ' ' || (*at >= '\t' && *at <= '\r');
}

static bool at_separator(const sk_csv_scan *scan)
{
    return *scan->at == scan->separator || (scan->separator == ' ' && *scan->at == '\t');
}

static bool at_cell_end(const sk_csv_scan *scan)
{
    return at_separator(scan) || *scan->at == '\n' || *scan->at == '\0';
}

static void skip_blanks(sk_csv_scan *scan)
{
    while (!at_cell_end(scan) && blank_length(scan->at) > 0) {
        scan->at += blank_length(scan->at);
    }
}

/* Spaces that separate cells come in runs of any length, and so never make an empty one. */
static void skip_alignment(sk_csv_scan *scan)
{
    scan->at += scan->separator == ' ' ? strspn(scan->at, " \t") : 0;
}

static void read_quoted(sk_csv_scan *scan)
{
    for (scan->at++; scan->at[0] != '"' || scan->at[1] == '"'; scan->at++) {
        if (*scan->at == '\0') {
            scan->row.fault = "a quote (\") is never closed";
            return;
        }
        scan->at += *scan->at == '"';
        scan->line += *scan->at == '\n';
        sk_buffer_add(&scan->row.cells, scan->at, 1);
    }
    scan->at++;
    skip_blanks(scan);
    if (!at_cell_end(scan)) {
        scan->row.fault = "text follows a closing quote; write a quote inside quotes as \"\"";
    }
}

static bool is_visible_ascii(char letter)
{
    return letter > ' ' && letter <= '~';
}

/* Trims the cell that runs from `start` to the end of `cells`. */
static void trim(sk_buffer *cells, size_t start)
{
    char *cell = cells->data + start;
    if (cells->size > start && is_visible_ascii(*cell) &&
        is_visible_ascii(cells->data[cells->size - 1])) {
        return;
    }
    const char *first = cell;
    while (blank_length(first) > 0) {
        first += blank_length(first);
    }
    size_t length = 0;
    for (size_t i = 0; first[i] != '\0';) {
        size_t blank = blank_length(first + i);
        i += blank > 0 ? blank : 1;
        length = blank > 0 ? length : i;
    }
    memmove(cell, first, length);
    cells->size = start + length;
}

static void read_cell(sk_csv_scan *scan)
{
    sk_buffer *cells = &scan->row.cells;
    size_t start = cells->size;
    skip_blanks(scan);
    if (*scan->at == '"') {
        read_quoted(scan);
    }
    const char *first = scan->at;
    while (!at_cell_end(scan)) {
        scan->at++;
    }
    sk_buffer_add(cells, first, (size_t)(scan->at - first));
    trim(cells, start);
    scan->row.count++;
    if (cells->size > start) {
        scan->row.filled++;
        scan->row.width = scan->row.count;
    }
    sk_buffer_add(cells, "", 1);
}

static void read_line(sk_csv_scan *scan)
{
    scan->row.cells.size = scan->row.count = scan->row.filled = scan->row.width = 0;
    scan->row.line = scan->line;
    scan->row.fault = NULL;
    skip_alignment(scan);
    skip_blanks(scan);
    if (*scan->at == '#' || strncmp(scan->at, "//", 2) == 0) {
        scan->at += strcspn(scan->at, "\n");
    }
    read_cell(scan);
    while (at_separator(scan)) {
        scan->at++;
        skip_alignment(scan);
        read_cell(scan);
    }
    if (*scan->at == '\n') {
        scan->at++;
        scan->line++;
    }
}

bool sk_csv_scan_row(sk_csv_scan *scan)
{
    while (*scan->at != '\0') {
        read_line(scan);
        if (scan->row.filled > 0 || scan->row.fault) {
            return true;
        }
    }
    return false;
}

bool sk_csv_scan_header(sk_csv_scan *scan, const char *name)
{
    while (name && sk_csv_scan_row(scan)) {
        const char *cell = scan->row.cells.data;
        for (size_t i = 0; i < scan->row.count; i++, cell += strlen(cell) + 1) {
            if (sk_text_compare_names(cell, name) == 0) {
                return true;
            }
        }
    }
    return false;
}

/* The one that gives the earliest header, and then the widest; 0 if none gives a header. */
static char separator_of_header(const char *text, const char *key_column)
{
    char best = '\0';
    int best_line = 0;
    size_t best_filled = 0;
    for (const char *separator = separators; *separator; separator++) {
        sk_csv_scan scan;
        sk_csv_scan_init(&scan, text, *separator);
        if (sk_csv_scan_header(&scan, key_column) &&
            (!best || scan.row.line < best_line ||
             (scan.row.line == best_line && scan.row.filled >= best_filled))) {
            best = *separator;
            best_line = scan.row.line;
            best_filled = scan.row.filled;
        }
        sk_csv_scan_free(&scan);
    }
    return best;
}

/* A split that leaves only one cell filled may be mere indentation, so it counts for less. */
static size_t split_score(const char *text, char separator)
{
    size_t score = 0;
    sk_csv_scan scan;
    sk_csv_scan_init(&scan, text, separator);
    for (size_t rows = 0; rows < ROWS_TO_JUDGE_BY && sk_csv_scan_row(&scan); rows++) {
        if (!scan.row.fault && scan.row.count > 1) {
            score += scan.row.filled > 1 ? 2 : 1;
        }
    }
    sk_csv_scan_free(&scan);
    return score;
}

static char separator_of_rows(const char *text)
{
    char best = ',';
    size_t best_score = 0;
    for (const char *separator = separators; *separator; separator++) {
        size_t score = split_score(text, *separator);
        if (score > best_score) {
            best = *separator;
            best_score = score;
        }
    }
    return best;
}

char sk_csv_find_separator(const char *text, const char *key_column)
{
    char separator = declared_separator(text);
    if (!separator) {
        separator = separator_of_header(text, key_column);
    }
    if (!separator) {
        separator = separator_of_rows(text);
    }
    return separator;
}

typedef struct {
    size_t rows, split; /* into more than one filled cell */
} tally;

static tally count_split_rows(const char *text, char separator)
{
    tally found = {0};
    sk_csv_scan scan;
    sk_csv_scan_init(&scan, text, separator);
    for (; sk_csv_scan_row(&scan); found.rows++) {
        found.split += !scan.row.fault && scan.row.filled > 1;
    }
    sk_csv_scan_free(&scan);
    return found;
}

bool sk_csv_is_spaced(const char *text)
{
    tally spaced = count_split_rows(text, ' ');
    return spaced.split > 1 && 2 * spaced.split > spaced.rows;
}

int sk_csv_failed_formula_line(const char *text)
{
    static const char *const errors[] = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!"};
    int line = 1;
    for (const char *at = text; *at; line++) {
        for (size_t i = 0; *at == '#' && i < SK_COUNT(errors); i++) {
            if (strncmp(at, errors[i], strlen(errors[i])) == 0) {
                return line;
            }
        }
        at += strcspn(at, "\n");
        at += *at == '\n';
    }
    return 0;
}
