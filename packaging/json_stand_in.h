/* Installed in place of formats/json.h, so that a plugin builds without cJSON's header. */
#ifndef SK_FORMATS_JSON_H
#define SK_FORMATS_JSON_H

#include <stdbool.h>

#include "base/memory.h"

typedef struct cJSON cJSON;

#endif
