#include "config/seed.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

sk_status sk_seed_parse(const cJSON *node, const char *path, uint64_t *seed, sk_error *error)
{
    double number = cJSON_IsNumber(node) ? node->valuedouble : -1;
    if (number >= 0 && number <= 0x1p53 && number == floor(number)) {
        *seed = (uint64_t)number;
        return SK_OK;
    }
    const char *digits = cJSON_IsString(node) ? node->valuestring : "";
    errno = 0;
    *seed = strtoull(digits, NULL, 10);
    if (!*digits || digits[strspn(digits, "0123456789")] || errno) {
        return sk_json_fail(error, node,
                            "%s: expected a whole number from 0 to 18446744073709551615, not %s",
                            path, sk_json_describe(node).text);
    }
    return SK_OK;
}
