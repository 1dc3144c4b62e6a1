/* The JSON Schema of a config, made from the field tables. */
#ifndef SK_CONFIG_SCHEMA_H
#define SK_CONFIG_SCHEMA_H

#include "base/memory.h"

/* Adds it as indented JSON, with a final newline. Beside the standard keywords, a key may have
 * "x-unit", and "x-live" if an event can change it. */
void sk_config_schema(sk_buffer *out);

#endif
