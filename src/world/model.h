/* What all the islands of a run share. It does not change during the run. */
#ifndef SK_WORLD_MODEL_H
#define SK_WORLD_MODEL_H

#include "base/cpu.h"
#include "world/habitat.h"
#include "world/species.h"

/* Rises whenever a change alters digests. Golden digests in the tests pin it. */
enum { SK_MODEL_VERSION = 2 };

enum { SK_MOST_ISLANDS = 1000000, SK_MOST_LABELS = 64 };

struct sk_model {
    uint64_t seed;
    uint32_t island_count;
    sk_world world;
    sk_habitat *habitats; /* by name */
    uint32_t habitat_count;
    const char *plant_names[SK_MOST_PLANTS]; /* by name */
    uint32_t plant_count;
    const char *cue_names[SK_MOST_CUES]; /* by name */
    uint32_t cue_count;
    uint8_t cues_of[SK_MOST_PLANTS]; /* a bit for each that a type of plant shows */
    sk_species *species;             /* by name */
    const char *species_names[SK_MOST_SPECIES];
    uint32_t species_count;
    const char *label_names[SK_MOST_LABELS]; /* founders descend from the first */
    uint32_t label_count;
    bool has_elevation; /* on some island */
    bool has_sea;       /* its level matters: to elevations, or to the saddle of a route */
    bool has_mainland;  /* for some species */
    bool has_niches;    /* some plant has peaks, or some species `feeding` */
    const struct sk_plugin_use *plugins; /* see kinds/registry.h */
    bool has_teams;                      /* some plant may come to take several `eaters` */
    sk_simd simd;
    sk_arena
        *arena; /* lasts as long as the model, for what a kind works out when first configured */
};

/* SK_NO_HABITAT if none has this name, which may be NULL. */
int32_t sk_find_habitat(const sk_model *model, const char *name);

/* The cues that the rule of a type of plant may name. */
static inline sk_rule_cues sk_model_cues(const sk_model *model, uint32_t type)
{
    return (sk_rule_cues){model->cue_names, model->cue_count, model->cues_of[type]};
}

#endif
