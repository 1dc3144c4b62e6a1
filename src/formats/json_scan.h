/* The strict pass over JSON text that builds its tree, or names what is wrong and where. */
#ifndef SK_FORMATS_JSON_SCAN_H
#define SK_FORMATS_JSON_SCAN_H

#include "formats/json.h"

/* Checks everything but repeated keys. Delete *root whether or not it succeeds. */
sk_status sk_json_scan(const char *text, cJSON **root, sk_error *error);

/* Likewise for the next of several values. At the end of the text *root is NULL. */
sk_status sk_json_scan_next(sk_json_cursor *cursor, cJSON **root, sk_error *error);

#endif
