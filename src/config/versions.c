#include "config/versions.h"

#include "config/reader.h"

/* The field tables hold the defaults of version 1. The first row that applies to a key wins, so
 * later versions come first. docs/compatibility.md lists these. */
static const struct {
    int version;
    const char *path, *value;
} DEFAULTS[] = {
    {2, "output.last_tick", "true"},
    {2, "world.tile", "32"},
    {2, "output.thin.every", "2000"},
};

void sk_version_fill_defaults(cJSON *config)
{
    const cJSON *version = sk_json_get(config, "version");
    for (size_t i = 0; cJSON_IsNumber(version) && i < SK_COUNT(DEFAULTS); i++) {
        if (version->valuedouble >= DEFAULTS[i].version) {
            sk_setting_default(config, DEFAULTS[i].path, DEFAULTS[i].value);
        }
    }
}
