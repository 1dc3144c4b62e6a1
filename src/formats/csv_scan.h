/* Cuts a table's text into rows of cells, for one choice of separator. */
#ifndef SK_FORMATS_CSV_SCAN_H
#define SK_FORMATS_CSV_SCAN_H

#include <stdbool.h>

#include "base/memory.h"

typedef struct {
    const char *at;
    int line;
    char separator;
    struct {
        sk_buffer cells; /* one after another, each ended by a zero byte */
        size_t count;
        size_t filled; /* how many are not empty */
        size_t width;  /* up to the last that is not empty */
        int line;
        const char *fault; /* what is wrong with its quotes, or NULL */
    } row;
} sk_csv_scan;

void sk_csv_scan_init(sk_csv_scan *scan, const char *text, char separator);
void sk_csv_scan_free(sk_csv_scan *scan);

/* Reads the next row that is neither empty nor a comment; false at the end. */
bool sk_csv_scan_row(sk_csv_scan *scan);

/* Reads on to the first row with a cell that has this name; false if there is none. */
bool sk_csv_scan_header(sk_csv_scan *scan, const char *name);

/* The separator that a "sep=;" line names, or that gives a header, or that best splits the rows. */
char sk_csv_find_separator(const char *text, const char *key_column);

#endif
