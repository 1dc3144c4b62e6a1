/* What a config's `version` means: a short list of other defaults, and nothing else. */
#ifndef SK_CONFIG_VERSIONS_H
#define SK_CONFIG_VERSIONS_H

#include "formats/json.h"
#include "world/kind.h"

/* Adds the defaults of the config's version, wherever it does not give a value itself. */
void sk_version_fill_defaults(cJSON *config);

/* Likewise adds to a species the presets that its kind has under that version. */
void sk_version_fill_presets(cJSON *species, const sk_kind *kind, int32_t version);

#endif
