/* Bytes that JSON shows by name. */
#ifndef SK_KINDS_BIOCHEM_NOTATION_H
#define SK_KINDS_BIOCHEM_NOTATION_H

#include "formats/codec.h"

/* Reads a name from one of the tables of names.h (which may be NULL), or a number below `limit`. */
sk_status sk_bio_parse_named(const cJSON *node, const char *const *names, unsigned limit,
                             uint8_t *value, sk_error *error);

/* Visits such a byte. It is printed as a number where it has no name. */
void sk_bio_visit_named(sk_codec *codec, const char *key, uint8_t *value, const char *const *names,
                        unsigned limit);

#endif
