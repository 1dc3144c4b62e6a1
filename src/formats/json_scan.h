/* The strict pass over JSON text that comes before cJSON, and names what is wrong and where. */
#ifndef SK_FORMATS_JSON_SCAN_H
#define SK_FORMATS_JSON_SCAN_H

#include "formats/json.h"

/* What cJSON would lose of one value. It reads numbers by the locale, and only short ones. */
typedef struct {
    double number;
    int line;
} sk_json_mark;

typedef struct {
    sk_buffer plain;     /* for cJSON: no comments, and 0 in place of each number */
    sk_json_mark *marks; /* one for each value, in the order in which they start */
    size_t mark_count;
    size_t mark_capacity;
} sk_json_scan;

/* Checks everything but repeated keys. Free the scan whether or not it succeeds. */
sk_status sk_json_scan_init(sk_json_scan *scan, const char *text, sk_error *error);

/* Likewise for the next of several values. At the end of the text the scan has no marks. */
sk_status sk_json_scan_next(sk_json_scan *scan, sk_json_cursor *cursor, sk_error *error);

void sk_json_scan_free(sk_json_scan *scan);

#endif
