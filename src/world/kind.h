/* The members of sk_kind that only built-in kinds use. The rest is in skerry/kind/types.h.
 *
 * `parse_genome` reads a genome that is not JSON into a zeroed mind: text given in the config
 * (`file` is NULL), or a file's raw bytes. It may add a line for the user to `note`. A built-in
 * kind's `settle` also rebuilds the signature, if it has one. */
#ifndef SK_WORLD_KIND_H
#define SK_WORLD_KIND_H

#include "formats/codec.h"
#include "world/pool.h"
#include "world/traits.h"

/* Names for what a mind's JSON gives by number, such as the places of the list under `key`. A list
 * of them ends with a NULL key. */
typedef struct sk_glossary {
    const char *key;
    const char *const *names; /* NULL for a number that has none */
    size_t count;
} sk_glossary;

#endif
