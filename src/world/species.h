/* A species: a kind of mind, its parameters, a diet and a way of breeding. */
#ifndef SK_WORLD_SPECIES_H
#define SK_WORLD_SPECIES_H

#include "world/group.h"
#include "world/incompatibility.h"
#include "world/kind.h"
#include "world/mainland.h"
#include "world/markers.h"
#include "world/mate_choice.h"
#include "world/niche.h"
#include "world/size.h"

enum { SK_MOST_STATISTICS = 128, SK_LARGEST_LITTER = 16 };

enum { SK_CLONAL, SK_SEXUAL };

typedef struct {
    char name[64];
    const char *help;
    const char *unit;
    sk_statistic_type type;
} sk_statistic;

struct sk_species {
    const char *name;
    uint32_t index;
    const sk_kind *kind;
    bool is_foreign; /* its kind is a plugin's, so less is taken on trust */

    const char *kind_name;
    cJSON *founders, *eats, *trait_settings, *mainland_settings; /* as the config gave them */
    cJSON *own_trait_settings;
    int32_t reproduction;
    bool sexes;
    double mutation;
    bool heredity;
    double lifespan_spread;
    bool spoor, wary;
    sk_energy energy;
    sk_feeding feeding;
    sk_size size;
    sk_breeding breeding;
    sk_mating mating;
    sk_incompatibilities incompatibilities;
    sk_learning learning;
    sk_markers markers;
    cJSON *chromosomes, *loci;      /* as the config gave them */
    bool selects;                   /* sk_viability may be below 1 */
    uint32_t plant_diet, prey_diet; /* a bit for each type or species */
    sk_mainland mainland;
    uint32_t trait_count, first_own_trait;
    sk_trait traits[SK_MOST_TRAITS];
    sk_genome genome;
    void *settings; /* the kind's own */

    const sk_group *groups; /* of founders; without heredity, children are drawn from them too */
    uint32_t group_count;
    const struct sk_place_index *groups_by_place;

    /* For the kind's `configure` to set, most of them through sk_species_require. */
    size_t mind_size;        /* a multiple of the alignment that it needs, which is 64 at most */
    size_t scratch_size;     /* for each creature, from `think` to `act`; never stored */
    bool breeds_unprompted;  /* the world calls sk_breed_nearby on whoever is fertile */
    bool conceives;          /* may have embryos; by default, if `breeding` has a gestation */
    uint32_t most_young;     /* that one creature bears in a tick; by default litter_max, or 1 */
    double founder_density;  /* the default, for each land cell; by default 1/8 */
    uint32_t unplaced_count; /* founders of an unplaced species, and its most births in a tick */
    uint32_t statistic_count;
    sk_statistic statistics[SK_MOST_STATISTICS];
};

/* Those of the body. The kind's own fields are a group under its name. */
extern const sk_field sk_species_fields[];

/* Checks the body's settings against each other, then runs the kind's `configure`. Messages start
 * with the path within the species. */
sk_status sk_species_configure(sk_species *species, const sk_model *model, sk_error *error);

/* For `configure`: adds the statistic KIND_NAME. They are numbered from 0 in the order declared.
 * `help` and `unit` must outlive the run. Checkpoints of format 1 hold counters by position, so a
 * kind that they know declares any new statistic after its old ones. */
uint32_t sk_species_declare(sk_species *species, sk_statistic_type type, const char *name,
                            const char *unit, const char *help);

/* The place among `traits` of the one that the config calls by this name, or -1. */
int32_t sk_find_trait(const sk_species *species, const char *name);

/* Likewise for the value of a key that names a trait, such as "feeding.trait". The message for a
 * missing (NULL) or unknown name starts with `key`. */
sk_status sk_resolve_trait(const sk_species *species, const char *name, const char *key,
                           int32_t *trait, sk_error *error);

/* What comes before a trait's name in the output: the kind's name for a kind's trait, or "". */
const char *sk_trait_prefix(const sk_species *species, uint32_t trait);

/* The key that a trait is set under: "traits" or "own_traits". */
const char *sk_trait_group(const sk_species *species, uint32_t trait);

/* An empty pool of the right shape. */
sk_pool sk_species_pool(const sk_species *species, const sk_model *model);

static inline bool sk_species_can(const sk_species *species, unsigned ability)
{
    return species->kind->abilities & ability;
}

#endif
