/* Plants: how they appear, age and feed. */
#ifndef SK_WORLD_PLANTS_H
#define SK_WORLD_PLANTS_H

#include "formats/codec.h"
#include "formats/field.h"
#include "world/grid.h"
#include "world/niche.h"
#include "world/rule.h"

enum { SK_SPROUT, SK_RESPAWN, SK_SPREAD };

/* All zero for a type that does not grow in this habitat. */
typedef struct {
    int32_t growth;
    int32_t energy;
    double rate;
    int32_t lifespan;
    double lifespan_spread;
    double seasonality;
    int32_t maturity;
    double seedling_size, crowding;
    double patch_cover;
    int32_t patch_size;
    double lowest, highest;
    double density;
    int32_t respawn_time;
    int32_t seed_interval, seed_radius;
    double seed_interval_spread, seeds, seed_rain;
    sk_niche niche;
    const cJSON *cues; /* see cues_of in the model */
    const char *rule;
    double harm;
    int32_t eaters;
} sk_plant_type;

extern const sk_field sk_plant_fields[];

/* Adds to a plant's settings, before they are read, the defaults that depend on its `growth`. */
void sk_plant_add_defaults(cJSON *settings);

/* Whether the type belongs to the habitat. Plants of other types wither. */
static inline bool sk_plant_is_native(const sk_plant_type *plant)
{
    return plant->patch_cover > 0;
}

static inline bool sk_plant_minds_height(const sk_plant_type *plant)
{
    return sk_plant_is_native(plant) && (plant->lowest > 0 || plant->highest < SK_GREATEST_HEIGHT);
}

/* The elevations between which a type comes up. */
typedef struct {
    float low, high;
} sk_plant_belt;

/* The settings from which a type's share of the soil was laid out. */
typedef struct {
    double patch_cover, site_share;
    int32_t patch_size;
} sk_plant_plot;

/* An island's plants, by cell. Their types are in the grid's content. */
typedef struct {
    uint32_t key;   /* fixes patches and sites, also in a branch with another seed */
    int32_t *since; /* the tick at which the cell last gained or lost a plant */
    float *unripe;  /* the share of its growth that is still to come; NULL until any type grows */
    float *niches;  /* the plant's value, or SK_NO_NICHE; NULL unless the model has niches */

    /* Derived. */
    uint32_t confined; /* a bit for each type that keeps to its soil */
    uint16_t *soil;    /* a bit for each confined type that may grow on the cell */
    sk_plant_plot plots[SK_MOST_PLANTS];
    uint16_t *plotted; /* on an island with elevations: `soil` before the belts are cut from it */
    sk_plant_belt belts[SK_MOST_PLANTS];
    uint8_t *cues; /* see cues.h; NULL unless the model has some */
    sk_rule rules[SK_MOST_PLANTS];
    const char *rule_texts[SK_MOST_PLANTS]; /* from which those were made */
} sk_plants;

typedef struct sk_island sk_island;

/* Gives a new island its first plants, as if they had grown uneaten for a while. */
void sk_plants_found(sk_island *island);

void sk_plants_grow(sk_island *island);

/* What the island's settings ask of its plants in this tick. */
typedef struct {
    uint32_t respawning; /* a bit for each type */
    /* By a cell's plant bits: the age up to which nothing can happen to it. */
    int64_t quiet_until[SK_PLANT + 1];
} sk_chores;

/* The steps of sk_plants_grow, in order, for a tiled island. Threads may do different parts of one
 * step at once, each on its own copy of the island. So ripening, which feels the neighbours, is a
 * step of its own there, and the seeds that fall in the sweep wait in island->seeds to be sown. */
sk_chores sk_plants_plan(sk_island *island);
void sk_plants_ripen(sk_island *island, uint32_t part, uint32_t parts);
void sk_plants_sweep(sk_island *island, const sk_chores *due, uint32_t part, uint32_t parts);
void sk_plants_sow(sk_island *island, sk_buffer *seeds);
void sk_plants_sprout(sk_island *island, uint32_t part, uint32_t parts);

/* Reading needs the grid first. */
void sk_plants_visit(sk_island *island, sk_codec *codec);
void sk_plants_free(sk_plants *plants);

/* What eating the plant on this cell would give, if its rule held. There must be one. */
int32_t sk_plant_energy(const sk_island *island, uint32_t cell);

/* Puts a new plant on a land cell that has none. */
void sk_plant_add(sk_island *island, uint32_t cell, int type);

/* Takes away the plant on this cell. */
void sk_plant_remove(sk_island *island, uint32_t cell);

#endif
