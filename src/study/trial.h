/* One trial of an assay: a sample of creatures, on a fresh island where nothing breeds. */
#ifndef SK_STUDY_TRIAL_H
#define SK_STUDY_TRIAL_H

#include "sim/sim.h"
#include "skerry/skerry.h"

/* Defaults of the options. */
enum { SK_USUAL_DURATION = 200, SK_KNOCKOUT_REPEATS = 10 };

/* For each species that --with adds: where they are drawn from, and how many. */
typedef struct {
    const sk_population *from; /* NULL if the species is not added */
    uint32_t count;            /* 0 for as dense as they are there */
} sk_company;

/* For a knockout: the one creature whose copies are tried, and its genome as it is to be. */
typedef struct {
    uint32_t slot;
    const void *mind;
} sk_subject;

typedef struct {
    const sk_assay_options *options; /* with the defaults filled in */
    const sk_population *source;
    const sk_deme *host; /* gives the habitat, the species' settings, the date and any prey */
    uint32_t repeat;
    bool own_terrain;          /* the habitat's, in place of the host's */
    const sk_company *company; /* by species */
    const sk_subject *subject; /* NULL for a sample of the source */
} sk_trial;

/* All are int64_t, so they can be handled as one array. */
typedef struct {
    int64_t creatures, survivors, energy_gained, meals, poison_meals;
    int64_t others, killed;
    int64_t fed[SK_MOST_PLANTS], harmed[SK_MOST_PLANTS]; /* meals of each type */
} sk_outcome;

/* A trial's island, stocked and ready. It needs the source and the host no more. */
typedef struct sk_garden sk_garden;

/* It only reads the trial, so threads may share one. Free the garden whatever the outcome. */
sk_status sk_garden_make(const sk_trial *trial, sk_garden **garden, sk_error *error);
void sk_garden_free(sk_garden *garden);

/* Runs one trial on this thread, unless a stop is requested. */
sk_outcome sk_garden_live(sk_garden *garden);

/* Runs the trials, side by side on the threads. Fails when a stop is requested. */
sk_status sk_gardens_live(sk_garden *const *gardens, size_t count, int threads,
                          sk_outcome *outcomes, sk_error *error);

/* Fills `slots`, in drawn order, with those that may be tried. Returns how many there are. */
uint32_t sk_trial_candidates(const sk_population *from, bool natives, sk_random *random,
                             uint32_t *slots);

/* Fails if a stop has been requested, which cuts trials short. */
sk_status sk_trials_check_stop(sk_error *error);

/* The habitat's name, for people. */
const char *sk_habitat_name(const sk_model *model, int32_t habitat);

#endif
