#include "config/versions.h"

#include "config/reader.h"

/* The field tables hold the defaults of version 1. The first row that applies to a key wins, so
 * later versions come first. Keys within a species are among its kind's presets instead.
 * docs/compatibility.md lists both. */
static const struct {
    int version;
    const char *path, *value;
} DEFAULTS[] = {
    {2, "output.last_tick", "true"},
    {2, "world.tile", "32"},
    {2, "world.eat_when_pushed", "false"},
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

/* Keys at the top of a species, for every kind that can honour them and has no preset of its own.
 */
static const sk_preset BODY_DEFAULTS[] = {{"wary", "true", 2}};

void sk_version_fill_presets(cJSON *species, const sk_kind *kind, int32_t version)
{
    for (; version >= 0; version--) {
        for (const sk_preset *preset = kind->presets; preset && preset->path; preset++) {
            if (preset->version == version) {
                sk_setting_default(species, preset->path, preset->value);
            }
        }
        for (size_t i = 0; i < SK_COUNT(BODY_DEFAULTS); i++) {
            const sk_preset *preset = &BODY_DEFAULTS[i];
            unsigned needs = sk_fields_find(sk_species_fields, preset->path)->needs;
            if (preset->version == version && !(needs & ~kind->abilities)) {
                sk_setting_default(species, preset->path, preset->value);
            }
        }
    }
}
