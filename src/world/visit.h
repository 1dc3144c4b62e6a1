/* The walks over a creature and an island, which serve migration, checkpoints, the digest and
 * JSON. Changing what they pack changes the stored format. */
#ifndef SK_WORLD_VISIT_H
#define SK_WORLD_VISIT_H

#include "world/island.h"

/* 2^53, up to which JSON and the statistics hold whole numbers exactly. */
#define SK_LARGEST_ID 9007199254740992.0

extern const char *const sk_section_names[SK_SECTIONS];
extern const char *const sk_activity_names[SK_ACTIVITIES];

/* Visits one section of a mind as an object named "genome", "learned" or "state". */
void sk_mind_visit(const sk_species *species, void *mind, sk_section section, sk_codec *codec);

/* A whole creature, with its embryos but without its cell. Reading fills a slot that the caller
 * has added and has yet to place. */
void sk_creature_visit(sk_population *population, uint32_t slot, sk_codec *codec);

/* The same walk, for migrants. Unpacking takes the bytes on trust, so they must have been packed by
 * this run, or checked by sk_creature_visit. */
void sk_creature_pack(sk_population *population, uint32_t slot, sk_buffer *out);
void sk_creature_unpack(sk_population *population, uint32_t slot, const char *packed, size_t size);

/* The id and birth of such a migrant, which stays packed. */
sk_life sk_packed_life(const sk_model *model, const char *packed);

/* Reads whatever the JSON has of a creature's age, energy, sex, body, traits, genes and ancestry,
 * and leaves the rest as it is. The caller settles the creature. */
void sk_creature_visit_given(const sk_model *model, const sk_species *species, sk_creature creature,
                             sk_codec *codec);

/* Adds a creature as one line of JSON. */
void sk_creature_print(sk_population *population, uint32_t slot, sk_buffer *out);

/* All that decides the island's future, given its settings. Reading needs a new island, and sets
 * the codec's version to the one that was stored. */
void sk_island_visit(sk_island *island, sk_codec *codec);

/* Reads "taxon" from JSON into its place after `traits`, if the species has taxa and it is there.
 */
void sk_taxon_visit_given(const sk_species *species, float *traits, sk_codec *codec);

#endif
