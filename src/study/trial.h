/* One trial of an assay: a sample of creatures, on a fresh island where nothing breeds. */
#ifndef SK_STUDY_TRIAL_H
#define SK_STUDY_TRIAL_H

#include "sim/sim.h"
#include "skerry/skerry.h"

typedef struct {
    const sk_assay_options *options; /* with the defaults filled in */
    const sk_population *source;
    const sk_deme *host; /* gives the habitat, the species' settings, the date and any prey */
    uint32_t repeat;
    bool own_terrain; /* the habitat's, in place of the host's */
} sk_trial;

/* All are int64_t, so they can be handled as one array. */
typedef struct {
    int64_t creatures, survivors, energy_gained, meals, poison_meals;
} sk_outcome;

/* A trial's island, stocked and ready. It needs the source and the host no more. */
typedef struct sk_garden sk_garden;

/* The sample must fit on the land. Free the garden whatever the outcome. */
sk_status sk_garden_make(const sk_trial *trial, sk_garden **garden, sk_error *error);
void sk_garden_free(sk_garden *garden);

/* Runs the trials, side by side on the threads. Fails when a stop is requested. */
sk_status sk_gardens_live(sk_garden *const *gardens, size_t count, int threads,
                          sk_outcome *outcomes, sk_error *error);

/* The habitat's name, for people. */
const char *sk_habitat_name(const sk_model *model, int32_t habitat);

#endif
