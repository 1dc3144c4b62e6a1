/* Reading a seed, which may be too large for a JSON number. */
#ifndef SK_CONFIG_SEED_H
#define SK_CONFIG_SEED_H

#include <stdint.h>

#include "formats/json.h"

/* Takes a whole number, or text of digits. */
sk_status sk_seed_parse(const cJSON *node, const char *path, uint64_t *seed, sk_error *error);

#endif
