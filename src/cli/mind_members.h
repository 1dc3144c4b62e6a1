/* The names of the members of a plugin's mind, from the debugging information in its file. */
#ifndef SK_CLI_MIND_MEMBERS_H
#define SK_CLI_MIND_MEMBERS_H

#include "world/species.h"

/* For each byte of the species' mind, the member that holds it, such as "memory.last"; or NULL.
 * All are NULL if the file was built without -g, or readelf is missing. `arena` owns the list. */
const char **sk_mind_members(const char *file, const sk_species *species, sk_arena *arena);

#endif
