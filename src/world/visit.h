/* The walks over a creature and an island, which serve migration, checkpoints, the digest and
 * JSON. Changing what they pack changes the stored format. */
#ifndef SK_WORLD_VISIT_H
#define SK_WORLD_VISIT_H

#include "world/island.h"

/* Rises whenever the packed form changes. Readers must go on taking the older ones. See "Storage"
 * in docs/architecture.md for what must rise with it. */
enum { SK_PACKED_VERSION = 1 };

/* Visits one section of a mind as an object named "genome", "learned" or "state". */
void sk_mind_visit(const sk_species *species, void *mind, sk_section section, sk_codec *codec);

/* A whole creature, with its embryos but without its cell. Reading fills a slot that the caller
 * has added and has yet to place. */
void sk_creature_visit(sk_population *population, uint32_t slot, sk_codec *codec);

/* Adds a creature as one line of JSON. */
void sk_creature_print(sk_population *population, uint32_t slot, sk_buffer *out);

/* All that decides the island's future, given its settings. Reading needs a new island. */
void sk_island_visit(sk_island *island, sk_codec *codec);

/* The counts since the previous sample. */
void sk_island_visit_tallies(sk_island *island, sk_codec *codec);

/* Counts whose number may differ when they are read, as it may in a branch, which restarts them. */
void sk_visit_counts(sk_codec *codec, const char *name, int64_t *counts, size_t count);

#endif
